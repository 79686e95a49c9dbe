"""Find a live body's cycles as they complete, with the detector that recordings go through."""

from collections import deque
from dataclasses import replace

import numpy as np

from gait_core.cycles.analysis import detect_cycles
from gait_core.cycles.cycle import Cycle
from gait_core.errors import GaitError
from gait_core.sensors.feed import Layout
from gait_core.sensors.tracks import as_motion

WINDOW_S = 4.0  # holds the slowest stride, with enough before it to tell left from right
LEAD_S = 0.3  # before a strike, for it to be found again as the next cycle's start
IDLE_S = 0.2  # between looks at someone who is not in their stride
KEPT_CYCLES = 20


class Follower:
    """One body's last few seconds, and its latest cycles."""

    def __init__(self, body: str, layout: Layout, rows: np.ndarray) -> None:
        self.body, self.layout, self.rows = body, layout, rows
        self.cycles: deque[Cycle] = deque(maxlen=KEPT_CYCLES)
        self.cycle_count = 0
        self.cycle_end_s: float | None = None
        self._next_look_s = -np.inf

    @property
    def time_s(self) -> float:
        return float(self.rows["time_s"][-1])

    def extend(self, rows: np.ndarray) -> None:
        self.rows = np.concatenate([self.rows, rows[rows["time_s"] > self.time_s]])

    def look(self) -> bool:
        """Whether a cycle has ended since the last look."""
        window = round(WINDOW_S * self.layout.fps)
        if self.time_s < self._next_look_s and len(self.rows) < 2 * window:
            return False
        before = self.cycle_count
        self._find_cycles()
        self.rows = self.rows[-window:].copy()
        self._next_look_s = self.time_s + IDLE_S
        if self.cycle_end_s is not None:
            stride_s = self.cycles[-1].duration_s
            if self.time_s < self.cycle_end_s + 2 * stride_s:
                self._next_look_s = self.cycle_end_s + stride_s  # when the next is due
        return self.cycle_count > before

    def _find_cycles(self) -> None:
        try:
            motion = as_motion(self.rows, self.layout, self.body)
        except GaitError:  # its times make no sense
            return
        first_s = float(self.rows["time_s"][0])
        since_s = first_s if self.cycle_end_s is None else self.cycle_end_s - LEAD_S
        skipped = max(0, round((since_s - first_s) * motion.fps))
        confidence = None if motion.confidence is None else motion.confidence[skipped:]
        recent = replace(motion, positions=motion.positions[skipped:], confidence=confidence)
        for cycle in detect_cycles(recent):
            self.cycles.append(cycle)
            self.cycle_count += 1
            self.cycle_end_s = first_s + (skipped + cycle.stop) / motion.fps
