"""Horizontal and vertical distances, after M. Ahmed, Al-Jawad and Sabir."""

import numpy as np

from gait_core.methods.body import FORWARD, UP, Body, sided
from gait_core.methods.geometric import GeometricMethod, summarise

_PAIRED = ("ankle", "knee", "wrist", "shoulder")
_RAISED = ("head", "right_wrist", "right_shoulder", "left_ankle", "right_ankle")


class Ahmed(GeometricMethod):
    """Forward gaps between left and right joints, and heights above the lowest foot."""

    title = "Ahmed"
    landmarks = ("pelvis", "head", *sided(*_PAIRED, "foot"))

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        gaps = [np.abs(body.vector(*sided(part))[FORWARD]) for part in _PAIRED]
        floor = np.min([body[name][UP] for name in sided("ankle", "foot")], axis=0)
        vertical = [body[name][UP] - floor for name in _RAISED]
        vertical.append(body.area("pelvis", *sided("foot")))
        return summarise(gaps, "mean", "std", "skew") + summarise(vertical, "mean", "std")
