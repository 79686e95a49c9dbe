"""Walking told from everything else, one candidate stride at a time."""

import numpy as np

from gait_core.cycles.legs import Legs, on_floor

_SAMPLES = 16  # to a step
_PHASE = (np.arange(2 * _SAMPLES) + 0.5) * np.pi / _SAMPLES


def measure(legs: Legs, strikes: np.ndarray, sides: np.ndarray) -> dict[str, np.ndarray]:
    """What tells walking apart, for (strides, 3) strike frames. Lengths are in leg lengths."""
    step_frames = strikes[:, 1:] - strikes[:, :-1]
    times = strikes[:, :2, None] + step_frames[:, :, None] * (_PHASE[:_SAMPLES] / np.pi)
    frames = times.reshape(len(strikes), -1).round().astype(int).clip(0, len(legs.gap) - 1)
    lead = (1 - 2 * sides)[:, None]
    gap = lead * legs.gap[frames]
    gap -= gap.mean(axis=1, keepdims=True)
    wave = np.abs(gap @ np.exp(1j * _PHASE)) / _SAMPLES
    knees = legs.knee_bend[:, frames]
    heading = legs.heading[frames]
    height = legs.pelvis[frames, 1] / legs.length_m
    rise = height[:, -1] - height[:, 0]
    lost = np.cumsum(~legs.seen)
    travel = on_floor((legs.pelvis[frames[:, -1]] - legs.pelvis[frames[:, 0]]).T)
    travel *= heading.mean(axis=1).conj() / legs.length_m
    facing = (legs.facing[frames] * heading.conj()).mean(axis=1)
    return {
        "lost": lost[frames[:, -1]] - lost[frames[:, 0]],
        "duration_s": step_frames.sum(axis=1) / legs.fps,
        "balance": step_frames.min(axis=1) / step_frames.sum(axis=1),
        "step": wave,
        "rhythm": wave**2 / (2 * (gap * gap).mean(axis=1) + 1e-9),
        "turn_deg": np.degrees(np.abs(np.angle(heading * heading[:, :1].conj())).max(axis=1)),
        "askew_deg": np.degrees(np.abs(np.angle(facing))),
        "swing_deg": np.degrees(lead * (knees[1] - knees[0]) @ np.sin(_PHASE + 0.5)) / _SAMPLES,
        "crouch_deg": np.degrees(knees.min(axis=0)[:, [4, 5, 6, 7, 20, 21, 22, 23]].mean(axis=1)),
        "vault": -(height - rise[:, None] * _PHASE / (2 * np.pi)) @ np.cos(2 * _PHASE) / _SAMPLES,
        "rise": rise,
        "fwd": travel.real,
        "side": np.abs(travel.imag),
    }


TOO_QUICK = "The stride is too quick for walking."
TOO_SLOW = "The stride is too slow for walking, or holds a pause."


def judge_strides(legs: Legs, strikes: np.ndarray, sides: np.ndarray) -> list[str]:
    """Why each candidate is not a walking stride, or "" where it is."""
    m = measure(legs, strikes, sides)
    faults = {
        "A leg is missing for part of the stride.": m["lost"] > 0,
        "The person turns sharply.": m["turn_deg"] > 75,
        "The steps are too short for walking.": m["step"] < 0.2,
        "The legs do not swing in a walking rhythm.": (m["rhythm"] < 0.8) | (m["balance"] < 0.3),
        "The steps go sideways.": m["askew_deg"] > 50,
        "The steps go backwards.": (m["swing_deg"] < 0) | (m["fwd"] < -0.5),
        "The person runs or jumps.": (m["vault"] < -0.008) & (m["crouch_deg"] > 28),
        "The person climbs or descends.": np.abs(m["rise"]) > 0.3,
        TOO_QUICK: m["duration_s"] < 0.4,
        TOO_SLOW: m["duration_s"] > 3,
    }
    reasons = [*faults, ""]
    failed = np.array([*faults.values(), np.ones(len(strikes), bool)])
    return [reasons[first] for first in failed.argmax(axis=0).tolist()]
