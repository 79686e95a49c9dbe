"""The sample that every skeleton method takes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from gait_core.skeletons import BODY_LANDMARKS, Skeleton

CYCLE_FRAMES = 32


@dataclass(frozen=True, eq=False)
class Cycle:
    """One stride, or a short clip, relative to the pelvis: X left, Y up, Z forward."""

    start: int  # first frame in the recording
    stop: int  # one past the last
    side: str | None  # the foot whose strikes bound it; None for a clip
    duration_s: float
    # (frames, joints, 3), float32. A stride has CYCLE_FRAMES and is rolled to begin at the left
    # strike, whichever foot bounds it. A clip keeps its own frames.
    positions: np.ndarray
    skeleton: Skeleton
    view: np.ndarray | None = None  # (3,) from the pelvis to the sensor, where there is one


def stack_landmarks(
    cycles: Sequence[Cycle], landmarks: Sequence[str] = BODY_LANDMARKS
) -> np.ndarray:
    """(cycles, frames, landmarks, 3), with NaN where a skeleton lacks a landmark."""
    return np.concatenate(
        [
            skeleton.locate(np.stack([cycle.positions for cycle in run]), landmarks)
            for skeleton, run in groupby(cycles, key=lambda cycle: cycle.skeleton)
        ]
    )
