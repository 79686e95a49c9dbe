"""Joint angles to positions, for BVH and AMC alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

_CHUNK_FRAMES = 2048


@dataclass
class Link:
    """A joint of a hierarchy. Axes are 0, 1, 2; columns index a frame's channels."""

    name: str
    parent: int  # earlier in the list, or -1
    offset: Sequence[float] = (0.0, 0.0, 0.0)  # from the parent, along the parent's axes
    moves: dict[int, int] = field(default_factory=dict)  # axis -> column that replaces the offset
    axes: np.ndarray | None = None  # (3, 3), its own at rest, in the parent's
    turns: list[tuple[int, int]] = field(default_factory=list)  # (axis, column), outermost first
    tip: Sequence[float] = (0.0, 0.0, 0.0)  # a last step, along its own axes


def positions_of(
    links: Sequence[Link], channels: np.ndarray, radians_per_unit: float
) -> np.ndarray:
    """(frames, links, 3) from (frames, channels)."""
    from gait_core.formats.pose import pose

    layout = np.array(
        [
            [link.parent, link.axes is not None, *(link.moves.get(axis, -1) for axis in range(3))]
            for link in links
        ]
    )
    turns = np.array([[*link.turns, *[(-1, -1)] * 3][:3] for link in links])
    steps = np.array([(link.offset, link.tip) for link in links], float)
    axes = np.tile(np.eye(3), (len(links), 1, 1))
    for index, link in enumerate(links):
        if link.axes is not None:
            axes[index] = link.axes
    positions = np.empty((len(channels), len(links), 3), np.float32)
    for start in range(0, len(channels), _CHUNK_FRAMES):
        part = slice(start, start + _CHUNK_FRAMES)
        chunk = np.ascontiguousarray(channels[part])
        angles = (chunk * radians_per_unit).astype(np.float32)  # NumPy's sine is fastest in these
        pose(layout, turns, steps, axes, chunk, np.sin(angles), np.cos(angles), positions[part])
    return positions
