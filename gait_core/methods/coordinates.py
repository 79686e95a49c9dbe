"""The plain sample: every coordinate of every joint in every frame."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

import numpy as np

from gait_core.cycles import Cycle
from gait_core.errors import GaitError
from gait_core.methods.base import Method
from gait_core.methods.batch import Batch
from gait_core.skeletons import LANDMARKS, Skeleton


def require_skeletons(cycles: Batch) -> None:
    if not all(isinstance(cycle, Cycle) for cycle in cycles):
        raise GaitError("this method takes cycles of skeletons")


def layout_runs(cycles: Batch) -> list[tuple[Skeleton, np.ndarray]]:
    """Each run of cycles on one skeleton, with its (cycles, frames, joints, 3) positions."""
    require_skeletons(cycles)
    if len({len(cycle.positions) for cycle in cycles}) > 1:
        raise GaitError("cycles and clips of different lengths cannot be compared")
    return [
        (skeleton, np.array([cycle.positions for cycle in run], np.float32))
        for skeleton, run in groupby(cycles, attrgetter("skeleton"))
    ]


def points_of(cycles: Batch, names: tuple[str, ...], by_landmark: bool) -> np.ndarray:
    """(cycles, frames, names, 3) of those landmarks or joints, with NaN for any that is lacking."""
    parts = []
    for skeleton, positions in cycles.once(layout_runs):
        joints = [_joint_at(skeleton, name) for name in names] if by_landmark else list(names)
        if joints == list(skeleton.joints):
            parts.append(positions)
        elif set(joints) <= set(skeleton.joints):
            parts.append(positions.take([skeleton.joints.index(j) for j in joints], axis=2))
        elif by_landmark:
            parts.append(skeleton.locate(positions, names))
        else:
            own = Skeleton(skeleton.joints, (), {joint: {joint: 1.0} for joint in skeleton.joints})
            parts.append(own.locate(positions, names))
    return parts[0] if len(parts) == 1 else np.concatenate(parts)


def gaps_of(cycles: Batch, names: tuple[str, ...], by_landmark: bool) -> np.ndarray:
    """(cycles, names): true where a cycle lacks that point in any frame."""
    points = cycles.per_cycle(points_of, names, by_landmark)
    return ~np.isfinite(np.einsum("cfjx->cjx", points)).all(axis=2)


def require_points(gaps: np.ndarray, names: Sequence[str]) -> None:
    if gaps.any():
        lacking = ", ".join(np.array(names)[np.any(gaps, axis=0)])
        count = gaps.any(axis=1).sum()
        raise GaitError(f"{count} of {len(gaps)} cycles lack what this method needs: {lacking}")


def shared_points(cycles: Batch) -> tuple[tuple[str, ...], bool]:
    """The points that every cycle has, and whether they are landmarks rather than joints."""
    skeletons = [
        skeleton for skeleton, _ in groupby(cycles, lambda c: getattr(c, "skeleton", None))
    ]
    first = skeletons[0]
    names, by_landmark = LANDMARKS, True
    if first and all(skeleton and skeleton.joints == first.joints for skeleton in skeletons):
        # Where each joint is a landmark, naming them so lets the model serve other layouts too.
        landmarks = {_joint_at(first, name): name for name in reversed(LANDMARKS)}
        by_landmark = set(first.joints) <= set(landmarks) and all(s == first for s in skeletons)
        names = tuple(landmarks[joint] for joint in first.joints) if by_landmark else first.joints
    lacking = cycles.per_cycle(gaps_of, names, by_landmark).any(axis=0)
    if lacking.all():
        raise GaitError("these cycles have no joint in common")
    return tuple(np.array(names)[~lacking].tolist()), by_landmark


def _joint_at(skeleton: Skeleton, landmark: str) -> str:
    """The one joint that is this landmark, or "" where there is none."""
    joints = list(skeleton.landmarks.get(landmark, ()))
    return joints[0] if len(joints) == 1 else ""


class CoordinateMethod(Method):
    """Uses every joint when the learning cycles share a layout, and the common landmarks if not."""

    def _choose_points(self, cycles: Batch) -> None:
        names, self.by_landmark_ = cycles.whole.once(shared_points)
        self.points_, self.frames_ = list(names), len(cycles[0].positions)

    def _samples(self, cycles: Batch) -> np.ndarray:
        self._require_fitted()
        names = tuple(self.points_)
        require_points(cycles.per_cycle(gaps_of, names, self.by_landmark_), names)
        points = cycles.per_cycle(points_of, names, self.by_landmark_)
        if points.shape[1] != self.frames_:
            raise GaitError(f"the model takes {self.frames_} frames, not {points.shape[1]}")
        return points.reshape(len(points), -1)
