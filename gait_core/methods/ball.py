"""Lower limb angles, after Ball and others."""

import numpy as np

from gait_core.methods.body import FORWARD, UP, Body, each_side, sided
from gait_core.methods.geometric import GeometricMethod, summarise


class Ball(GeometricMethod):
    """Statistics of the thigh to vertical, the knee angle and the foot to forward."""

    title = "Ball"
    landmarks = sided("hip", "knee", "ankle", "foot")

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        angles = []
        for hip, knee, ankle, foot in each_side(("hip", "knee", "ankle", "foot")):
            toes = body.vector(ankle, foot)
            pitch = np.arctan2(toes[UP], toes[FORWARD])
            angles += [body.swing(hip, knee), body.angle(hip, knee, ankle), pitch]
        return summarise(angles, "mean", "std", "max")
