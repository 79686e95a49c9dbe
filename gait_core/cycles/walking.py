"""Walking told from everything else, one candidate stride at a time."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from gait_core.cycles.legs import Legs, on_floor

_SAMPLES = 16  # to a step
_THROUGH_STEP = (np.arange(_SAMPLES) + 0.5) / _SAMPLES
_PHASE = np.pi * np.concatenate([_THROUGH_STEP, 1 + _THROUGH_STEP])
_WAVE = np.exp(1j * _PHASE) / _SAMPLES
_SWING = np.sin(_PHASE + 0.5) / _SAMPLES  # highest as the trailing leg comes through
_MID_STANCE = np.flatnonzero(np.abs(_PHASE % np.pi / np.pi - 0.375) < 0.125)
_SMOOTH_RHYTHM = 0.93  # leaves no room for a pause


class Fault(StrEnum):
    MISSING = "A leg is missing for part of the stride."
    TURN = "The person turns sharply."
    SHORT = "The steps are too short for walking."
    RHYTHM = "The legs do not swing in a walking rhythm."
    CLIMB = "The person climbs or descends."
    SIDEWAYS = "The steps go sideways."
    BACKWARDS = "The steps go backwards."
    RUN = "The person runs or jumps."
    UNSTEADY = "The person starts, stops or kicks."
    QUICK = "The stride is too quick for walking."
    SLOW = "The stride is too slow for walking, or holds a pause."


@dataclass(frozen=True, eq=False)
class _Strides:
    """One value a candidate. Lengths are in leg lengths."""

    lost_frames: np.ndarray
    duration_s: np.ndarray
    balance: np.ndarray  # the shorter step's share of the time
    step: np.ndarray  # the amplitude of the gap between the ankles
    rhythm: np.ndarray  # the share of that gap's variance that one sine wave holds
    change: np.ndarray  # of that gap from the first strike to the last, over `step`
    landing_height: np.ndarray  # the most that a striking ankle is above the other
    turn_deg: np.ndarray  # of the foot swing
    body_turn_deg: np.ndarray
    askew_deg: np.ndarray  # between the foot swing and where the knees point
    swing_bend: np.ndarray  # how much more a knee bends going forward than going back
    stance_bend_deg: np.ndarray
    vault: np.ndarray  # how much higher the pelvis is with the feet together than apart
    kick: np.ndarray  # the height of the trailing ankle over the striking one
    rise: np.ndarray
    travel: np.ndarray  # forward + i left


def judge_strides(legs: Legs, strikes: np.ndarray, sides: np.ndarray) -> list[Fault | None]:
    """The first fault of each candidate, given as (strides, 3) frames of its strikes."""
    strides = _measure(legs, strikes, sides)
    forward, aside = strides.travel.real, np.abs(strides.travel.imag)
    veers = strides.turn_deg > 85
    faults = {
        Fault.MISSING: strides.lost_frames > 0,
        Fault.TURN: veers & (strides.body_turn_deg > 45),
        Fault.SHORT: (strides.step < 0.2) & ~_is_shuffling(strides),
        Fault.RHYTHM: veers | (strides.rhythm < 0.85) | (strides.balance < 0.32),
        Fault.CLIMB: np.abs(strides.rise) > 0.28,
        # Travel counts only where it is clear: on a treadmill there is none.
        Fault.SIDEWAYS: (strides.askew_deg > 60) | (aside > np.maximum(0.6, forward)),
        Fault.BACKWARDS: np.where(np.abs(forward) > 0.8, forward, strides.swing_bend) < 0,
        Fault.RUN: _is_running(strides, legs),
        Fault.UNSTEADY: (strides.change > 0.6) | (strides.landing_height > 0.25),
        Fault.QUICK: strides.duration_s < 0.4,
        Fault.SLOW: strides.duration_s > np.where(strides.rhythm > _SMOOTH_RHYTHM, 5, 3),
        None: np.ones(len(strikes), bool),
    }
    names = list(faults)
    return [names[first] for first in np.array(list(faults.values())).argmax(axis=0).tolist()]


def _is_shuffling(strides: _Strides) -> np.ndarray:
    """Short steps are walking where several in a row keep their beat and gain ground."""
    gains = (strides.rhythm > _SMOOTH_RHYTHM) & (strides.travel.real > 1.5 * strides.step)
    three = np.ones(3, int)
    return np.convolve(np.convolve(gains, three) == 3, three, "valid") > 0


def _is_running(strides: _Strides, legs: Legs) -> np.ndarray:
    """Four signs vote, so that no crouch, wrong frame rate or shaky sensor decides alone."""
    signs = [
        -strides.vault / 0.01,
        (strides.stance_bend_deg - 35) / 10,
        (strides.kick - 0.12) / 0.1,
        3 - strides.duration_s / legs.pendulum_s,
    ]
    votes = np.clip(signs, -1.5, 1.5).sum(axis=0)
    # A stride into or out of a run shares a step with it, so fewer signs will do.
    runs = np.concatenate([[False], (votes > 1) & (strides.rhythm > 0.9), [False]])
    return votes > np.where(runs[:-2] | runs[2:], -2.5, 0)


def _measure(legs: Legs, strikes: np.ndarray, sides: np.ndarray) -> _Strides:
    steps = strikes[:, 1:] - strikes[:, :-1]
    duration = strikes[:, 2] - strikes[:, 0]
    times = strikes[:, :2, None] + steps[:, :, None] * _THROUGH_STEP
    frames = (times + 0.5).astype(np.intp).reshape(len(strikes), -1)
    first, middle, last = (strikes.T + 0.5).astype(np.intp)
    lead = 1 - 2 * sides

    gap = legs.gap[frames]
    gap -= gap.mean(axis=1, keepdims=True)
    step = np.abs(gap @ _WAVE)
    variance = (gap * gap).mean(axis=1, keepdims=True) + 1e-9
    moved = (legs.pelvis[last] - legs.pelvis[first]).T / legs.length_m
    height = legs.pelvis[frames, 1] / legs.length_m - moved[1, :, None] * _PHASE / (2 * np.pi)
    knees = legs.knee_bend[:, frames]
    unturn = legs.heading[frames].conj()
    lifts = lead * np.array([legs.lift[first], -legs.lift[middle], legs.lift[last]])
    lost = np.cumsum(~legs.seen)
    return _Strides(
        lost_frames=lost[last] - lost[first],
        duration_s=duration / legs.fps,
        balance=steps.min(axis=1) / np.maximum(duration, 1e-9),
        step=step,
        rhythm=step * step / (2 * variance[:, 0]),
        change=np.abs(legs.gap[last] - legs.gap[first]) / (step + 1e-9),
        landing_height=lifts.max(axis=0),
        turn_deg=np.abs(np.angle(unturn / unturn[:, :1], deg=True)).max(axis=1),
        body_turn_deg=np.abs(np.angle(legs.facing[last] * legs.facing[first].conj(), deg=True)),
        askew_deg=np.abs(np.angle((legs.facing[frames] * unturn).sum(axis=1), deg=True)),
        swing_bend=lead * ((knees[1] - knees[0]) @ _SWING),
        stance_bend_deg=np.degrees(knees[:, :, _MID_STANCE].min(axis=0).mean(axis=1)),
        vault=(height * (1 - gap * gap / variance)).sum(axis=1) / _SAMPLES,
        kick=-(lifts[1] + lifts[2]) / 2,
        rise=moved[1],
        travel=on_floor(moved) * unturn.mean(axis=1),
    )
