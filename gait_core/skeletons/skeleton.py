"""A joint layout: names, bones, and where the landmarks lie among the joints."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal, Self

import numpy as np

from gait_core.skeletons.anatomy import BODY_LANDMARKS, SEGMENTS


@dataclass(frozen=True)
class Skeleton:
    joints: tuple[str, ...]
    bones: tuple[tuple[int, int], ...]  # parent and child joint; none in a marker set
    landmarks: Mapping[str, Mapping[str, float]]  # landmark -> joint -> weight, summing to 1

    def locate(
        self, positions: np.ndarray, landmarks: Sequence[str], order: Literal["C", "F"] = "C"
    ) -> np.ndarray:
        """Turn (..., joints, 3) into (..., landmarks, 3), with NaN for those it lacks."""
        located = np.full(
            (*positions.shape[:-2], len(landmarks), 3), np.nan, positions.dtype, order
        )
        for column, landmark in enumerate(landmarks):
            weights = self.landmarks.get(landmark, {})
            if len(weights) == 1:
                located[..., column, :] = positions[..., self.joints.index(min(weights)), :]
            elif weights:
                located[..., column, :] = sum(
                    weight * positions[..., self.joints.index(joint), :]
                    for joint, weight in weights.items()
                )
        return located

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        bones = tuple((parent, child) for parent, child in data["bones"])
        return cls(tuple(data["joints"]), bones, data["landmarks"])


# The layout whose joints are the body landmarks themselves.
BODY = Skeleton(
    joints=BODY_LANDMARKS,
    bones=tuple((BODY_LANDMARKS.index(a), BODY_LANDMARKS.index(b)) for a, b in SEGMENTS),
    landmarks={name: {name: 1.0} for name in BODY_LANDMARKS},
)
