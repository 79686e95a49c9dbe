"""Foot events, walking told from everything else, and normalised cycles."""

from gait_core.cycles.cycle import CYCLE_FRAMES, Cycle, stack_landmarks

__all__ = ["CYCLE_FRAMES", "Cycle", "stack_landmarks"]
