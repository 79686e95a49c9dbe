"""When and where the strides of one walk fall."""

from dataclasses import dataclass

import numpy as np

UP = np.array([0.0, 1.0, 0.0])


def direction(yaw: np.ndarray, pitch: np.ndarray | float = 0.0) -> np.ndarray:
    """Unit vectors: +Z turned left by `yaw`, then raised by `pitch`, in radians."""
    level = np.cos(pitch)
    return np.stack(
        np.broadcast_arrays(np.sin(yaw) * level, np.sin(pitch), np.cos(yaw) * level), axis=-1
    )


@dataclass(frozen=True)
class Route:
    """A line or an arc from the origin. A phase counts strides; whole ones are left strikes."""

    phases: np.ndarray
    distances_m: np.ndarray  # how far the pelvis has come at each of those phases
    heading: float  # radians
    curve: float  # radians a metre

    def distance_m(self, phase: np.ndarray) -> np.ndarray:
        return np.interp(phase, self.phases, self.distances_m)

    def yaw(self, distance_m: np.ndarray) -> np.ndarray:
        return self.heading + self.curve * distance_m

    def place(self, distance_m: np.ndarray, left_m: np.ndarray | float) -> np.ndarray:
        """The points on the floor that far along the route and that far to its left."""
        chord_m = distance_m * np.sinc(self.curve * distance_m / (2 * np.pi))
        along = chord_m[:, None] * direction(self.yaw(distance_m / 2))
        return along + np.reshape(left_m, (-1, 1)) * direction(self.yaw(distance_m) + np.pi / 2)
