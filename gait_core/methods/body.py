"""Lengths, angles and areas of the body, as signals over the cycle.

Cycles run along the last axis, so that every operation works on long contiguous rows: a point is
(3, frames, cycles), a signal is (frames, cycles) and a feature is (cycles,).
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from gait_core.methods.batch import Batch
from gait_core.methods.coordinates import points_of
from gait_core.skeletons import BODY_LANDMARKS, SIDES

LEFT, UP, FORWARD = range(3)


def sided(*parts: str) -> tuple[str, ...]:
    """The left and right landmark of each part."""
    return tuple(f"{side}_{part}" for side in SIDES for part in parts)


def each_side(*chains: Sequence[str]) -> list[tuple[str, ...]]:
    """Each chain of landmarks on the left, then on the right. Central ones stay as they are."""
    return [
        tuple(part if part in BODY_LANDMARKS else f"{side}_{part}" for part in chain)
        for side in SIDES
        for chain in chains
    ]


def dot(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.einsum("x...,x...->...", first, second)


def norm(vector: np.ndarray) -> np.ndarray:
    return np.sqrt(dot(vector, vector))


def cross(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    return np.array(
        [first[a] * second[b] - first[b] * second[a] for a, b in ((1, 2), (2, 0), (0, 1))]
    )


def angle_between(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """In radians, from 0 to pi."""
    return np.arctan2(norm(cross(first, second)), dot(first, second))


class Body:
    """The landmarks of a batch of cycles. Get it by `cycles.once(Body)`."""

    def __init__(self, cycles: Batch) -> None:
        points = cycles.per_cycle(points_of, BODY_LANDMARKS, True)
        self._points = np.empty((*points.shape[2:], points.shape[1], len(points)), np.float32)
        for start in range(0, len(points), 64):  # a piece at a time stays in the cache
            self._points[..., start : start + 64] = points[start : start + 64].transpose(2, 3, 1, 0)
        self._lengths: dict[tuple[str, str], np.ndarray] = {}
        self.duration_s = np.array([cycle.duration_s for cycle in cycles], np.float32)

    def __getitem__(self, landmark: str) -> np.ndarray:
        return self._points[BODY_LANDMARKS.index(landmark)]

    def vector(self, start: str, end: str) -> np.ndarray:
        return self[end] - self[start]

    def length(self, *chain: str) -> np.ndarray:
        """Along a chain of landmarks."""
        for link in pairwise(chain):
            if link not in self._lengths:
                self._lengths[link] = norm(self.vector(*link))
        return np.sum([self._lengths[link] for link in pairwise(chain)], axis=0)

    def angle(self, first: str, vertex: str, last: str) -> np.ndarray:
        return angle_between(self.vector(vertex, first), self.vector(vertex, last))

    def swing(self, start: str, end: str) -> np.ndarray:
        """A segment's angle from straight down, seen from the side; forward is positive."""
        vector = self.vector(start, end)
        return np.arctan2(vector[FORWARD], -vector[UP])

    def splay(self, start: str, end: str) -> np.ndarray:
        """A segment's angle out of the sagittal plane; left is positive."""
        vector = self.vector(start, end)
        return np.arctan2(vector[LEFT], norm(vector[UP:]))

    def area(self, *corners: str) -> np.ndarray:
        """Of a polygon: the length of its vector area."""
        spokes = [self.vector(corners[0], corner) for corner in corners[1:]]
        return norm(np.sum([cross(*pair) for pair in pairwise(spokes)], axis=0)) / 2

    def centroid(self, *landmarks: str) -> np.ndarray:
        return np.mean([self[landmark] for landmark in landmarks], axis=0)

    def pose_signals(self, segments: Sequence[Sequence[str]]) -> list[np.ndarray]:
        """Both direction angles of each segment, then the height and the ankle gap."""
        angles = [angle(*segment) for segment in segments for angle in (self.swing, self.splay)]
        return [*angles, self.height_m, self.ankle_gap_m]

    @cached_property
    def leg_m(self) -> np.ndarray:
        return np.mean([self.length(*leg) for leg in each_side(("hip", "knee", "ankle"))], axis=0)

    @cached_property
    def height_m(self) -> np.ndarray:
        """The chain from head to ankle, with the mean of the two legs."""
        return self.length("pelvis", "spine", "neck", "head") + self.leg_m

    @cached_property
    def ankle_gap_m(self) -> np.ndarray:
        return self.length("left_ankle", "right_ankle")

    @cached_property
    def step_m(self) -> np.ndarray:
        return self.ankle_gap_m.max(axis=0)

    @cached_property
    def speed_m_s(self) -> np.ndarray:
        return 2 * self.step_m / self.duration_s


LIMB_SEGMENTS = each_side(
    ("shoulder", "elbow"), ("elbow", "wrist"), ("hip", "knee"), ("knee", "ankle")
)
HEIGHT_LANDMARKS = ("pelvis", "spine", "neck", "head", *sided("hip", "knee", "ankle"))
