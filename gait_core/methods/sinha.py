"""Areas and distances between body parts, after Sinha, Chakravarty and Bhowmick."""

import numpy as np

from gait_core.methods.ball import Ball
from gait_core.methods.body import Body, each_side, norm
from gait_core.methods.geometric import GeometricMethod, summarise
from gait_core.methods.preis import Preis

_UPPER = ("neck", "left_shoulder", "left_hip", "pelvis", "right_hip", "right_shoulder")
_LOWER = ("pelvis", "left_hip", "left_knee", "left_ankle", "right_ankle", "right_knee", "right_hip")
_LIMBS = each_side(("shoulder", "elbow", "wrist"), ("hip", "knee", "ankle"))


class Sinha(GeometricMethod):
    """All of Ball and Preis, two body areas, and the reach from the upper body to each limb."""

    title = "Sinha"
    landmarks = tuple(dict.fromkeys((*Preis.landmarks, *Ball.landmarks)))

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        centre = body.centroid(*_UPPER)
        reaches = [norm(body.centroid(*limb) - centre) for limb in _LIMBS]
        return [
            *Ball.measure(body),
            *Preis.measure(body),
            *summarise([body.area(*_UPPER), body.area(*_LOWER)], "mean"),
            *summarise(reaches, "mean", "std", "max"),
        ]
