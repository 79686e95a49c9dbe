"""The whole pose under one time warp, after Krzeszowski and others."""

import numpy as np

from gait_core.methods.body import HEIGHT_LANDMARKS, LIMB_SEGMENTS, Body, sided
from gait_core.methods.warping import WarpingMethod


class Krzeszowski(WarpingMethod):
    """One DTW over two angles of each of eight limb segments, the height and the ankle gap."""

    title = "Krzeszowski"
    landmarks = (*HEIGHT_LANDMARKS, *sided("shoulder", "elbow", "wrist"))
    jointly = True

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        return body.pose_signals(LIMB_SEGMENTS)
