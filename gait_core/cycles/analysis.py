"""From a recording to its foot events and walking cycles."""

from collections import Counter
from collections.abc import Container
from dataclasses import dataclass, field
from math import isnan
from operator import attrgetter

import numpy as np

from gait_core.cycles.cycle import Cycle
from gait_core.cycles.legs import LEG_LANDMARKS, Legs, follow_legs
from gait_core.cycles.normalisation import normalise_strides
from gait_core.cycles.steps import Steps, find_steps
from gait_core.cycles.walking import Fault, judge_strides
from gait_core.motion import Motion, Note
from gait_core.skeletons import SIDES

_HUMAN_STRIDE = (2.5, 9.0)  # in units of `Legs.pendulum_s`
_NOT_FORWARD_STEPS = {Fault.TURN, Fault.SHORT, Fault.RHYTHM, Fault.SIDEWAYS, Fault.BACKWARDS}


@dataclass(frozen=True)
class FootEvent:
    kind: str  # "strike" or "off"
    side: str
    time_s: float  # from the first frame


@dataclass(frozen=True)
class RejectedCycle:
    start: int
    stop: int
    side: str
    reason: str


@dataclass(frozen=True)
class GaitAnalysis:
    """Each list is in order of time. No two of `cycles` and `rejected` overlap."""

    events: list[FootEvent] = field(default_factory=list)
    cycles: list[Cycle] = field(default_factory=list)
    rejected: list[RejectedCycle] = field(default_factory=list)
    reason: str = ""  # why there are no cycles
    notes: tuple[Note, ...] = ()
    legs: Legs | None = None


def foot_events(motion: Motion) -> list[FootEvent]:
    return analyse_gait(motion).events


def detect_cycles(motion: Motion) -> list[Cycle]:
    return analyse_gait(motion).cycles


def analyse_gait(motion: Motion) -> GaitAnalysis:
    """Any motion has an answer: finding no cycles is an outcome, with its reason."""
    if (legs := follow_legs(motion)) is None:
        return GaitAnalysis(reason=_why_no_legs(motion))
    steps = find_steps(motion, legs)
    struck = np.flatnonzero(np.isfinite(steps.strikes))
    if len(struck) < 2:
        return GaitAnalysis(reason="The feet do not step past each other.", legs=legs)
    if len(struck) < 3:
        reason = "There is no whole stride, from a foot's strike to its next."
        return GaitAnalysis(_events(steps, motion.fps), reason=reason, legs=legs)

    candidates = struck[np.arange(len(struck) - 2)[:, None] + np.arange(3)]
    strikes = steps.strikes[candidates]
    sides = steps.sides[struck[:-2]]
    faults = judge_strides(legs, strikes, sides)
    kept = _without_overlap([index for index, fault in enumerate(faults) if not fault])
    covered = {index + shift for index in kept for shift in (-1, 0, 1)}
    rejected = [
        RejectedCycle(round(strikes[i, 0]), round(strikes[i, 2]), SIDES[sides[i]], str(faults[i]))
        for i in _without_overlap([i for i in range(len(faults)) if i not in covered])
    ]
    stepping = candidates[[fault not in _NOT_FORWARD_STEPS for fault in faults]].ravel().tolist()
    doubted = set(struck.tolist()).difference(stepping) if stepping else range(len(steps.sides))
    timed = [fault in (None, Fault.QUICK, Fault.SLOW) for fault in faults]
    return GaitAnalysis(
        events=_events(steps, motion.fps, doubted),
        cycles=normalise_strides(motion, legs, strikes[kept], sides[kept]) if kept else [],
        rejected=rejected,
        reason="" if kept else str(Counter(faults).most_common(1)[0][0]),
        notes=_doubt_rate(legs, strikes[timed]),
        legs=legs,
    )


def _without_overlap(candidates: list[int]) -> list[int]:
    """Neighbours share a step. Taking the earliest keeps the most, and never looks ahead."""
    kept: list[int] = []
    for candidate in candidates:
        if not kept or candidate > kept[-1] + 1:
            kept.append(candidate)
    return kept


def _events(steps: Steps, fps: float, doubted: Container[int] = ()) -> list[FootEvent]:
    rows = zip(steps.sides.tolist(), steps.strikes.tolist(), steps.offs.tolist(), strict=True)
    events = [
        FootEvent(kind, SIDES[foot], frame / fps)
        for step, (side, strike, off) in enumerate(rows)
        if step not in doubted
        for kind, foot, frame in (("strike", side, strike), ("off", 1 - side, off))
        if not isnan(frame)
    ]
    return sorted(events, key=attrgetter("time_s"))


def _why_no_legs(motion: Motion) -> str:
    if unmapped := [name for name in LEG_LANDMARKS if name not in motion.skeleton.landmarks]:
        return f"No joint is mapped to: {', '.join(unmapped).replace('_', ' ')}."
    return "The pelvis and both legs are never seen together."


def _doubt_rate(legs: Legs, strikes: np.ndarray) -> tuple[Note, ...]:
    if not len(strikes):
        return ()
    stride_s = np.sort(strikes[:, 2] - strikes[:, 0])[len(strikes) // 2] / legs.fps
    if _HUMAN_STRIDE[0] < stride_s / legs.pendulum_s < _HUMAN_STRIDE[1]:
        return ()
    text = (
        f"At {legs.fps:g} Hz this walk has {120 / stride_s:.0f} steps a minute, which is unlikely "
        "for legs of this length. Check the frame rate."
    )
    return (Note("fps", text, "warning"),)
