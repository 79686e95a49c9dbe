"""The compiled loop of `rendering`."""

import numba
import numpy as np

from gait_core.silhouettes.labels import HEIGHT, WIDTH


@numba.njit(cache=True, fastmath=True)
def draw_capsules(
    labels: np.ndarray,
    columns: np.ndarray,
    rows: np.ndarray,
    ends: np.ndarray,
    radii: np.ndarray,
    values: np.ndarray,
) -> None:
    """Paint each over the last: the pixels within its radius of the line between its ends."""
    for frame in range(len(labels)):
        for capsule in range(len(ends)):
            first, last, radius = ends[capsule, 0], ends[capsule, 1], radii[capsule]
            x, y = columns[frame, first], rows[frame, first]
            dx, dy = columns[frame, last] - x, rows[frame, last] - y
            inverse = 1 / (dx * dx + dy * dy + 1e-9)
            left = max(0, int(x + min(0, dx) - radius))
            right = min(WIDTH, int(x + max(0, dx) + radius) + 1)
            top = max(0, int(y + min(0, dy) - radius))
            for row in range(top, min(HEIGHT, int(y + max(0, dy) + radius) + 1)):
                for column in range(left, right):
                    px, py = column + 0.5 - x, row + 0.5 - y
                    along = min(1.0, max(0.0, (px * dx + py * dy) * inverse))
                    if (px - along * dx) ** 2 + (py - along * dy) ** 2 <= radius * radius:
                        labels[frame, row, column] = values[capsule]
