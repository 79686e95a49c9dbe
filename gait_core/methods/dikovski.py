"""Body measures and joint angles, after Dikovski, Madjarov and Gjorgjevikj."""

import numpy as np

from gait_core.methods.body import Body, angle_between, each_side, sided
from gait_core.methods.geometric import GeometricMethod, summarise
from gait_core.skeletons import BODY_LANDMARKS, SEGMENTS

_CORNERS = [
    *each_side(
        ("neck", "shoulder", "elbow"),
        ("shoulder", "elbow", "wrist"),
        ("pelvis", "hip", "knee"),
        ("hip", "knee", "ankle"),
    ),
    ("spine", "neck", "head"),
]


class Dikovski(GeometricMethod):
    """Step, height and segment lengths, and five statistics of ten angles."""

    title = "Dikovski"
    landmarks = BODY_LANDMARKS

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        lengths = [body.height_m, *(body.length(*segment) for segment in SEGMENTS)]
        twist = angle_between(body.vector(*sided("shoulder")), body.vector(*sided("hip")))
        angles = [*(body.angle(*corner) for corner in _CORNERS), twist]
        movement = summarise(angles, "mean", "std", "min", "max", "change")
        return [body.step_m, *summarise(lengths, "mean"), *movement]
