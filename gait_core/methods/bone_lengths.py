"""The baseline that ignores movement."""

import numpy as np

from gait_core.methods.body import Body
from gait_core.methods.geometric import BodyMethod
from gait_core.skeletons import BODY_LANDMARKS, SEGMENTS


class BoneLengths(BodyMethod):
    """The median length of each of the 19 segments, in metres."""

    title = "Bone lengths"
    landmarks = BODY_LANDMARKS

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        return [np.median(body.length(*segment), axis=0) for segment in SEGMENTS]
