"""Joint angles to positions, for BVH and AMC alike."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numba import njit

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
        _pose(layout, turns, steps, axes, chunk, np.sin(angles), np.cos(angles), positions[part])
    return positions


@njit(cache=True, nogil=True)
def _pose(
    layout: np.ndarray,
    turns: np.ndarray,
    steps: np.ndarray,
    axes: np.ndarray,
    channels: np.ndarray,
    sines: np.ndarray,
    cosines: np.ndarray,
    positions: np.ndarray,
) -> None:
    # Each link's axes and place in the world. The spare last one is the world itself, parent -1.
    world = np.zeros((len(layout) + 1, 3, 4))
    world[-1, 0, 0] = world[-1, 1, 1] = world[-1, 2, 2] = 1.0
    for frame in range(len(channels)):
        for link in range(len(layout)):
            parent = layout[link, 0]
            for row in range(3):
                x, y, z = world[parent, row, 0], world[parent, row, 1], world[parent, row, 2]
                place = world[parent, row, 3]
                for axis in range(3):
                    column = layout[link, 2 + axis]
                    step = steps[link, 0, axis] if column < 0 else channels[frame, column]
                    place += world[parent, row, axis] * step
                if layout[link, 1]:
                    x, y, z = (
                        x * axes[link, 0, 0] + y * axes[link, 1, 0] + z * axes[link, 2, 0],
                        x * axes[link, 0, 1] + y * axes[link, 1, 1] + z * axes[link, 2, 1],
                        x * axes[link, 0, 2] + y * axes[link, 1, 2] + z * axes[link, 2, 2],
                    )
                for turn in range(3):
                    axis, column = turns[link, turn, 0], turns[link, turn, 1]
                    x, y, z = _turned(x, y, z, axis, sines[frame, column], cosines[frame, column])
                place += x * steps[link, 1, 0] + y * steps[link, 1, 1] + z * steps[link, 1, 2]
                world[link, row, 0], world[link, row, 1], world[link, row, 2] = x, y, z
                world[link, row, 3] = positions[frame, link, row] = place


@njit(inline="always")
def _turned(
    x: float, y: float, z: float, axis: int, sine: float, cosine: float
) -> tuple[float, float, float]:
    """A row of a matrix, times the rotation about `axis`; -1 is none."""
    if axis == 0:
        return x, y * cosine + z * sine, z * cosine - y * sine
    if axis == 1:
        return x * cosine - z * sine, y, z * cosine + x * sine
    if axis == 2:
        return x * cosine + y * sine, y * cosine - x * sine, z
    return x, y, z
