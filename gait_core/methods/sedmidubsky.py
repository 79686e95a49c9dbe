"""Arm reach under time warping, after Sedmidubsky and others."""

import numpy as np

from gait_core.methods.body import Body, each_side, sided
from gait_core.methods.warping import WarpingMethod


class Sedmidubsky(WarpingMethod):
    """The summed DTW distance of each shoulder-to-hand length."""

    title = "Sedmidubsky"
    landmarks = sided("shoulder", "hand")

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        return [body.length(*arm) for arm in each_side(("shoulder", "hand"))]
