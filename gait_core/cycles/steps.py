"""Foot strikes and offs, from the landmarks alone."""

from dataclasses import dataclass

import numpy as np

from gait_core.cycles.legs import Legs, on_floor
from gait_core.motion import Motion
from gait_core.signals.filters import bridge_gaps, smooth
from gait_core.signals.peaks import alternating_peaks, lowest_frames, windows

_LEAST_GAP = 0.1  # leg lengths by which one ankle must pass the other
_STOPPED = 0.7


@dataclass(frozen=True, eq=False)
class Steps:
    """One entry for each time that a foot gets ahead. Times are fractional frames, or NaN."""

    sides: np.ndarray  # of the leading foot: 0 left, 1 right, in turn
    strikes: np.ndarray  # of the leading foot
    offs: np.ndarray  # of the trailing foot, just after


def find_steps(motion: Motion, legs: Legs) -> Steps:
    widest = alternating_peaks(legs.gap, _LEAST_GAP)
    sides = (legs.gap[widest] < 0).astype(int)
    strikes = _foot_stops(legs, sides, widest)
    return Steps(sides, strikes, _toes_leave(motion, legs, 1 - sides, widest))


def _foot_stops(legs: Legs, sides: np.ndarray, widest: np.ndarray) -> np.ndarray:
    """When the leading ankle has taken on most of the floor's speed under the pelvis."""
    reach = smooth(legs.ankle_reach, 0.03 * legs.fps)
    frames = windows(widest, -0.1 * legs.fps, 0.25 * legs.fps, len(legs.gap))
    path = reach[sides[:, None], frames]
    speed = path[:, :-1] - path[:, 1:]  # backwards
    short = _STOPPED * speed.max(axis=1, keepdims=True) - speed
    after = np.maximum((short <= 0).argmax(axis=1), 1)
    rows = np.arange(len(widest))
    early, late = short[rows, after - 1], short[rows, after]
    stops = frames[rows, after] - 0.5 + (early / np.maximum(early - late, 1e-9)).clip(0, 1)
    return np.where((widest > 0) & (widest < len(legs.gap) - 1), stops, np.nan)


def _toes_leave(motion: Motion, legs: Legs, sides: np.ndarray, widest: np.ndarray) -> np.ndarray:
    """When the trailing toes are farthest behind the pelvis; the ankle stands in for them."""
    toes = bridge_gaps(
        on_floor(motion.landmarks(["left_foot", "right_foot"]).T - legs.pelvis.T[:, None])
    )
    reach = (toes * legs.heading.conj()).real
    reach = smooth(np.where(np.isnan(reach), legs.ankle_reach, reach), 0.02 * legs.fps)
    frames = windows(widest, 0, 0.45 * legs.fps, len(legs.gap))
    return lowest_frames(reach[sides[:, None], frames], frames)
