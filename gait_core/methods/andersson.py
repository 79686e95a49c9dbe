"""Body measures and the turning points of leg angles, after Andersson and Araujo."""

import numpy as np

from gait_core.methods.body import Body, each_side
from gait_core.methods.geometric import GeometricMethod, summarise
from gait_core.skeletons import BODY_LANDMARKS, SEGMENTS


class Andersson(GeometricMethod):
    """Peaks and valleys of the leg angles, stride measures, and segment lengths."""

    title = "Andersson"
    landmarks = BODY_LANDMARKS

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        turns = []
        for segment in each_side(("hip", "knee"), ("knee", "ankle"), ("ankle", "foot")):
            angle = body.swing(*segment)
            turns += _peaks(angle, 1) + _peaks(angle, -1)
        stride = [body.step_m, 2 * body.step_m, body.duration_s, body.speed_m_s]
        lengths = [*(body.length(*segment) for segment in SEGMENTS), body.height_m]
        return turns + stride + summarise(lengths, "mean", "std")


def _peaks(angle: np.ndarray, sign: int) -> list[np.ndarray]:
    """Mean and spread of the local maxima, or with a sign of -1 minima, round the closed cycle."""
    signal = sign * angle
    peaks = (signal >= np.roll(signal, 1, axis=0)) & (signal >= np.roll(signal, -1, axis=0))
    weights = peaks / np.maximum(peaks.sum(axis=0, dtype=np.float32), 1)
    mean = (weights * angle).sum(axis=0)
    return [mean, np.sqrt((weights * (angle - mean) ** 2).sum(axis=0))]
