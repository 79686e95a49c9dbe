"""Leg angles under time warping, after Jiang and others."""

import numpy as np

from gait_core.methods.body import Body, each_side, sided
from gait_core.methods.warping import WarpingMethod


class Jiang(WarpingMethod):
    """The summed DTW distance of both thighs and shanks to vertical."""

    title = "Jiang"
    landmarks = sided("hip", "knee", "ankle")

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        return [body.swing(*segment) for segment in each_side(("hip", "knee"), ("knee", "ankle"))]
