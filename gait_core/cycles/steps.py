"""Foot strikes and offs, from the landmarks alone."""

from dataclasses import dataclass

import numpy as np

from gait_core.cycles.legs import Legs, on_floor
from gait_core.motion import Motion
from gait_core.signals.filters import bridge_gaps, smooth
from gait_core.signals.peaks import alternating_peaks, lowest_frames, windows

_LEAST_GAP = 0.1  # leg lengths by which one ankle must pass the other
_STOPPED = 0.4  # of the floor's speed
_HEEL_FPS = 45  # slower recordings are mostly from video, whose heights are too rough
_LANDED_M_S = 0.06  # a heel goes on sinking this slowly under the body's weight
_LOADING_S = 0.011  # from there to the strike, as labs mark it


@dataclass(frozen=True, eq=False)
class Steps:
    """One entry for each time that a foot gets ahead. Times are fractional frames, or NaN."""

    sides: np.ndarray  # of the leading foot: 0 left, 1 right, in turn
    strikes: np.ndarray  # of the leading foot
    offs: np.ndarray  # of the trailing foot, just after


def find_steps(motion: Motion, legs: Legs) -> Steps:
    widest = alternating_peaks(legs.gap, _LEAST_GAP)
    sides = (legs.gap[widest] < 0).astype(np.intp)
    strikes = _ankle_stops(legs, sides, widest)
    if motion.fps >= _HEEL_FPS and "left_heel" in motion.skeleton.landmarks:
        strikes = _heel_lands(motion, sides, strikes)
    offs = _toes_leave(motion, legs, 1 - sides, widest)
    return Steps(sides, _where_seen(strikes, legs), _where_seen(offs, legs))


def _ankle_stops(legs: Legs, sides: np.ndarray, widest: np.ndarray) -> np.ndarray:
    """When the leading ankle has taken on much of the speed of the floor under the pelvis.

    That speed is read off the standing ankles, so it holds on a treadmill too.
    """
    reach = smooth(legs.ankle_reach, 0.03 * legs.fps)
    frames = windows(widest, -0.3 * legs.fps, 0.3 * legs.fps, len(legs.gap))
    leading, trailing = reach[sides[:, None], frames], reach[1 - sides[:, None], frames]
    third = frames.shape[1] // 3
    floor = np.maximum(trailing[:, 0] - trailing[:, third], leading[:, -1 - third] - leading[:, -1])

    frames, leading = frames[:, third - 1 :], leading[:, third - 1 :]
    short = _STOPPED * floor[:, None] / third - (leading[:, :-1] - leading[:, 1:])
    stopping = (short[:, :-1] > 0) & (short[:, 1:] <= 0)
    rows, at = np.arange(len(widest)), stopping.argmax(axis=1)
    before, after = short[rows, at], short[rows, at + 1]
    stops = frames[rows, at] + 0.5 + before / np.maximum(before - after, 1e-9)
    whole = (frames[:, -1] < len(legs.gap) - 1) & legs.seen[frames[:, -1]]
    stops = np.where(stopping[rows, at], stops, np.where(whole, widest, np.nan))
    # Where the legs come into view already apart, the strike came earlier.
    return np.where((widest > 0) & legs.seen[widest - 1], stops, np.nan)


def _heel_lands(motion: Motion, sides: np.ndarray, stops: np.ndarray) -> np.ndarray:
    """When the heel stops falling, if near the stop. A foot that lands on its toes keeps that."""
    heights = smooth(motion.landmarks(("left_heel", "right_heel"))[..., 1].T, 0.02 * motion.fps)
    centres = (np.fmax(stops, 0) + 0.5).astype(np.intp)
    frames = windows(centres, -0.03 * motion.fps, 0.1 * motion.fps, motion.frame_count)
    sunk_m = _LANDED_M_S * (frames - centres[:, None]) / motion.fps
    landings = lowest_frames(heights[sides[:, None], frames] + sunk_m, frames)
    landings += _LOADING_S * motion.fps
    return np.where(np.isnan(landings + stops), stops, landings)


def _toes_leave(motion: Motion, legs: Legs, sides: np.ndarray, widest: np.ndarray) -> np.ndarray:
    """When the trailing toes, or else that ankle, are farthest behind the pelvis."""
    toes = on_floor((motion.landmarks(("left_foot", "right_foot")) - legs.pelvis[:, None]).T)
    reach = bridge_gaps((toes * legs.heading.conj()).real)
    reach = smooth(np.where(np.isfinite(reach), reach, legs.ankle_reach), 0.02 * legs.fps)
    frames = windows(widest, 0, 0.45 * legs.fps, len(legs.gap))
    return lowest_frames(reach[sides[:, None], frames], frames)


def _where_seen(frames: np.ndarray, legs: Legs) -> np.ndarray:
    inside = (frames >= 0) & (frames <= len(legs.seen) - 1)
    seen = legs.seen[np.where(inside, frames + 0.5, 0).astype(np.intp)]
    return np.where(inside & seen, frames, np.nan)
