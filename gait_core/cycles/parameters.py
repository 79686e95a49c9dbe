"""The numbers that describe a walk."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gait_core.cycles.analysis import FootEvent
from gait_core.cycles.legs import on_floor
from gait_core.cycles.timing import Span, Timing, time_cycles
from gait_core.motion import Motion
from gait_core.signals.resampling import sample_at

_TITLES_AND_UNITS = {
    "cadence": ("Cadence", "steps/min"),
    "stride_time": ("Stride time", "s"),
    "stride_length": ("Stride length", "m"),
    "speed": ("Speed", "m/s"),
    "stance_share": ("Stance share", "%"),
    "symmetry": ("Step time symmetry", "%"),
}
_FOOT_FLAT = np.array([0.13, 0.35])  # shares of the stride
# The standing ankle's way over the floor, as a share of its way under the pelvis. A moving floor
# carries it backwards. A depth sensor lets it creep forwards, which leaves the pelvis's way right.
_MOST_SLIP, _MOST_CREEP = 0.2, 0.45
_MOVING_FLOOR = (
    "The standing foot does not stay in place, as with a treadmill, a camera that follows "
    "or shaky tracking."
)


@dataclass(frozen=True)
class GaitParameter:
    name: str
    title: str
    unit: str
    value: float | None
    reason: str = ""  # why there is no value


def gait_parameters(
    motion: Motion, cycles: Sequence[Span], events: Sequence[FootEvent]
) -> list[GaitParameter]:
    """Means over these cycles. Every parameter is listed, with a value or a reason."""
    timing = time_cycles(cycles, events, motion.fps)
    if len(timing.start):
        found = _measure(motion, timing)
    else:
        found = dict.fromkeys(_TITLES_AND_UNITS, "There is no walking cycle.")
    return [
        GaitParameter(name, title, unit, None, value)
        if isinstance(value := found[name], str)
        else GaitParameter(name, title, unit, float(value))
        for name, (title, unit) in _TITLES_AND_UNITS.items()
    ]


def _measure(motion: Motion, timing: Timing) -> dict[str, float | str]:
    stride_s = timing.length.mean() / motion.fps
    steps = timing.since_strike(timing.strikes[::-1]).mean(axis=1)
    stances = timing.since_strike(timing.offs)
    stances = stances[np.isfinite(stances)]
    stride_m = _stride_m(motion, timing)
    return {
        "cadence": 120 / stride_s,
        "stride_time": stride_s,
        "stride_length": _MOVING_FLOOR if stride_m is None else stride_m,
        "speed": _MOVING_FLOOR if stride_m is None else stride_m / stride_s,
        "stance_share": 100 * stances.mean() if len(stances) else "No foot off was found.",
        "symmetry": 100 * steps.min() / steps.max(),
    }


def _stride_m(motion: Motion, timing: Timing) -> float | None:
    """How far the pelvis travels in a cycle, where the floor stands still."""
    pelvis = on_floor(motion.landmark("pelvis").T)
    ankles = on_floor(motion.landmarks(("left_ankle", "right_ankle")).T)
    flat = timing.frames_at(_FOOT_FLAT)
    slip = np.diff([sample_at(ankle, frames) for ankle, frames in zip(ankles, flat, strict=True)])
    passed = np.diff(sample_at(pelvis, flat)) - slip
    crept = np.nansum(slip * passed.conj()).real / np.nansum(np.abs(passed) ** 2)
    if not -_MOST_SLIP < crept < _MOST_CREEP:
        return None
    # Step by step: a whole stride would cut the corner of a curve, and less would add the sway.
    strikes = np.array([timing.start, timing.strikes.max(axis=0), timing.start + timing.length]).T
    return float(np.nanmean(np.abs(np.diff(sample_at(pelvis, strikes))).sum(axis=1)))
