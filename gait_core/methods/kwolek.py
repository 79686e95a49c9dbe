"""Bone rotations through the cycle, after Kwolek and others."""

import numpy as np

from gait_core.methods.body import HEIGHT_LANDMARKS, LIMB_SEGMENTS, Body, each_side, sided
from gait_core.methods.geometric import GeometricMethod

_FRAMES = 30


class Kwolek(GeometricMethod):
    """Two angles of each of ten bones, the height and the ankle gap, in 30 frames."""

    title = "Kwolek"
    landmarks = (*HEIGHT_LANDMARKS, *sided("shoulder", "elbow", "wrist", "foot"))

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        signals = body.pose_signals([*LIMB_SEGMENTS, *each_side(("ankle", "foot"))])
        times = np.linspace(0, len(signals[0]) - 1, _FRAMES, dtype=np.float32)
        before = np.minimum(times.astype(int), len(signals[0]) - 2)
        share = (times - before).astype(np.float32)[:, None]
        return [signal[before] * (1 - share) + signal[before + 1] * share for signal in signals]
