"""The leg signals that heading, events and walking are judged on.

A point or direction on the floor is the complex number z + ix, so multiplying by the conjugate of
the heading gives forward + i left.
"""

from dataclasses import dataclass

import numpy as np

from gait_core.motion import Motion
from gait_core.signals.filters import bridge_gaps, local_mean, smooth
from gait_core.skeletons import SIDES

LEG_LANDMARKS = (
    "pelvis",
    *(f"{side}_{part}" for part in ("hip", "knee", "ankle") for side in SIDES),
)
_SMOOTHING_S = 0.04
_HEADING_REACH_S = 1.0


@dataclass(frozen=True, eq=False)
class Legs:
    """Time is the last axis. Pairs are left, right."""

    fps: float
    length_m: float  # thigh plus shank
    seen: np.ndarray  # whether every leg landmark was there; gaps in the rest are bridged
    pelvis: np.ndarray  # (frames, 3), unlike the rest
    knee_bend: np.ndarray  # a pair, in radians
    facing: np.ndarray  # where the knees point
    heading: np.ndarray  # the axis of the foot swing, on the side of `facing`; of length 1
    ankle_reach: np.ndarray  # a pair: how far each is ahead of the pelvis, in leg lengths
    gap: np.ndarray  # how far the left ankle is ahead of the right, in leg lengths
    lift: np.ndarray  # how far it is above the right, likewise

    @property
    def pendulum_s(self) -> float:
        """The time scale of these legs: an easy stride takes 3.7 of it at any size."""
        return (self.length_m / 9.81) ** 0.5


def on_floor(points: np.ndarray) -> np.ndarray:
    """(3, ...) coordinates as complex numbers."""
    floor = np.empty(points.shape[1:], complex)
    floor.real, floor.imag = points[2], points[0]
    return floor


def follow_legs(motion: Motion) -> Legs | None:
    """None where the legs are never seen whole."""
    points = np.ascontiguousarray(motion.landmarks(LEG_LANDMARKS).T)
    seen = np.isfinite(points).all(axis=(0, 1))
    if not seen.any():
        return None
    if not seen.all():
        points = bridge_gaps(points)
    hips, knees, ankles = points[:, 1:3], points[:, 3:5], points[:, 5:7]
    thighs, shanks = knees - hips, ankles - knees
    thigh_m, shank_m = (np.sqrt((bone * bone).sum(axis=0)) + 1e-6 for bone in (thighs, shanks))
    lengths_m = np.sort((thigh_m + shank_m).sum(axis=0)[seen]) / 2
    length_m = float(lengths_m[len(lengths_m) // 2])
    thighs /= thigh_m
    shanks /= shank_m
    knee_bend = np.arccos((thighs * shanks).sum(axis=0).clip(-1, 1))

    apart = on_floor(ankles[:, 0] - ankles[:, 1]) / length_m
    knees_point = on_floor((thighs - shanks).sum(axis=1))
    hips_point = -1j * on_floor(hips[:, 0] - hips[:, 1]) / length_m
    mean, mean_square, facing = local_mean(
        np.array([apart, apart * apart, knees_point + 0.5 * hips_point]),
        _HEADING_REACH_S * motion.fps,
    )
    # Squaring a direction drops its sign, so the variance points along the swing. The small share
    # of `facing` takes over when the feet are still.
    axis = np.sqrt(mean_square - mean * mean + 0.005 * facing * facing) + 1e-12
    heading = axis / np.copysign(np.abs(axis), (axis * facing.conj()).real)
    pelvis = on_floor(points[:, 0])
    reach = ((on_floor(ankles) - pelvis) * heading.conj()).real / length_m
    gap = smooth(reach[0] - reach[1], _SMOOTHING_S * motion.fps)
    return Legs(
        motion.fps,
        length_m,
        seen,
        points[:, 0].T.copy(),
        knee_bend,
        facing,
        heading,
        reach,
        gap,
        (ankles[1, 0] - ankles[1, 1]) / length_m,
    )
