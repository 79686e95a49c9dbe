"""The compiled loop of `kinematics`, apart so that numba loads only when it is needed."""

import numpy as np
from numba import njit


@njit(cache=True, nogil=True)
def pose(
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
