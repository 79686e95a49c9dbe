"""Static body measures, after Preis and others."""

import numpy as np

from gait_core.methods.body import HEIGHT_LANDMARKS, LIMB_SEGMENTS, Body, sided
from gait_core.methods.geometric import GeometricMethod, summarise


class Preis(GeometricMethod):
    """Eleven lengths, the step and the speed."""

    title = "Preis"
    landmarks = (*HEIGHT_LANDMARKS, *sided("shoulder", "elbow", "wrist"))

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        lengths = [body.height_m, body.leg_m, body.length("pelvis", "spine", "neck")]
        lengths += [body.length(*segment) for segment in LIMB_SEGMENTS]
        return [*summarise(lengths, "mean"), body.step_m, body.speed_m_s]
