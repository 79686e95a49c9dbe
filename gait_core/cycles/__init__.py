"""Foot events, walking told from everything else, and normalised cycles."""

from gait_core.cycles.analysis import (
    FootEvent,
    GaitAnalysis,
    RejectedCycle,
    analyse_gait,
    detect_cycles,
    foot_events,
)
from gait_core.cycles.angles import AngleCurve, angle_curves, joint_angles, missing_curves
from gait_core.cycles.clips import cut_clips
from gait_core.cycles.common import common_skeleton
from gait_core.cycles.cycle import CYCLE_FRAMES, Cycle, stack_landmarks
from gait_core.cycles.exemplar import EXEMPLAR_THRESHOLD, exemplar_distances, filter_by_exemplar
from gait_core.cycles.parameters import GaitParameter, gait_parameters
from gait_core.cycles.same_walk import same_walks, walk_fingerprint
from gait_core.cycles.storage import cycles_from_arrays, cycles_to_arrays

__all__ = [
    "CYCLE_FRAMES",
    "EXEMPLAR_THRESHOLD",
    "AngleCurve",
    "Cycle",
    "FootEvent",
    "GaitAnalysis",
    "GaitParameter",
    "RejectedCycle",
    "analyse_gait",
    "angle_curves",
    "common_skeleton",
    "cut_clips",
    "cycles_from_arrays",
    "cycles_to_arrays",
    "detect_cycles",
    "exemplar_distances",
    "filter_by_exemplar",
    "foot_events",
    "gait_parameters",
    "joint_angles",
    "missing_curves",
    "same_walks",
    "stack_landmarks",
    "walk_fingerprint",
]
