"""What the methods that compare signals by dynamic time warping share."""

from typing import ClassVar

import numpy as np

from gait_core.cycles import CYCLE_FRAMES
from gait_core.methods.geometric import BodyMethod


class WarpingMethod(BodyMethod):
    """A template is its signals, one after another."""

    euclidean = False
    jointly: ClassVar[bool] = False  # one warp over all signals, rather than the sum of one each

    def template_distances(self, probes: np.ndarray, gallery: np.ndarray) -> np.ndarray:
        from gait_core.signals.dtw import dtw_distances  # numba is slow to import

        first, second = (side.reshape(len(side), -1, CYCLE_FRAMES) for side in (probes, gallery))
        if self.jointly:
            return dtw_distances(first.transpose(0, 2, 1), second.transpose(0, 2, 1))
        total = np.zeros((len(first), len(second)), np.float32)
        for signal in range(first.shape[1]):
            total += dtw_distances(first[:, signal], second[:, signal])
        return total
