"""Foot events, walking told from everything else, and normalised cycles."""

from gait_core.cycles.analysis import (
    FootEvent,
    GaitAnalysis,
    RejectedCycle,
    analyse_gait,
    detect_cycles,
    foot_events,
)
from gait_core.cycles.clips import cut_clips
from gait_core.cycles.cycle import CYCLE_FRAMES, Cycle, stack_landmarks

__all__ = [
    "CYCLE_FRAMES",
    "Cycle",
    "FootEvent",
    "GaitAnalysis",
    "RejectedCycle",
    "analyse_gait",
    "cut_clips",
    "detect_cycles",
    "foot_events",
    "stack_landmarks",
]
