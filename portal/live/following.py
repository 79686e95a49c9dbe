"""Find each body's cycles as they complete, and match them, with the code that imports use."""

from collections import deque
from collections.abc import Container, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.sensors.feed import MOST_BODIES, Frame, Layout
from gait_core.sensors.tracks import as_motion, rows_by_body, visits
from portal.capture.chunks import read_rows
from portal.capture.models import Track
from portal.studies.models import Study

WINDOW_S = 4.0  # holds the slowest stride, with enough before it to tell left from right
LEAD_S = 0.3  # before a strike, for it to be found again as the next cycle's start
SOONEST_SHARE = 0.85  # of the last stride's time, before which the next is not looked for
IDLE_S = 0.2  # between looks at someone who is not in their stride
MATCHED_CYCLES = 20
MOST_FOLLOWED = 2 * MOST_BODIES  # some have left, and are not yet missed
SHOWN = ("recording", "walker", "walker_label", "cluster", "cluster_name", "distance", "accepted")


class Follower:
    """One body's last few seconds, and its cycles so far."""

    def __init__(self, body: str, layout: Layout, rows: np.ndarray) -> None:
        self.body, self.layout, self.rows = body, layout, rows
        self.cycles: deque[Any] = deque(maxlen=MATCHED_CYCLES)
        self.cycle_count = 0
        self.cycle_end_s: float | None = None
        self.matches: list[dict[str, Any]] = []
        self._next_look_s = -np.inf

    @property
    def time_s(self) -> float:
        return float(self.rows["time_s"][-1])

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
                self._next_look_s = self.cycle_end_s + SOONEST_SHARE * stride_s
        return self.cycle_count > before

    def _find_cycles(self) -> None:
        from gait_core.cycles import detect_cycles  # SciPy is slow to import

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


class Scene:
    """All whom one sensor sees. Where a stream is resumed, it begins with their stored frames."""

    def __init__(self, study: Study, layout: Layout, tracks: Mapping[str, Track]) -> None:
        self.study, self.layout, self._revision = study, layout, study.revision
        self._followers = {
            body: Follower(body, layout, read_rows(study, track, layout))
            for body, track in tracks.items()
        }

    def follow(self, frames: Sequence[Frame], barred: Container[str]) -> dict[str, Any]:
        """For each body in view, its cycles and matches."""
        for body, rows in rows_by_body(frames, self.layout).items():
            if (known := self._followers.get(body)) and (
                rows["time_s"][0] - known.time_s <= self.layout.absence_s
            ):
                known.rows = np.concatenate([known.rows, rows[rows["time_s"] > known.time_s]])
            else:
                self._followers[body] = Follower(body, self.layout, visits(rows, self.layout)[-1])
        # A stored chunk brings the study's revision. No erased label may stay on show.
        is_revised, self._revision = self._revision != self.study.revision, self.study.revision
        for body, follower in list(self._followers.items()):
            has_left = frames and frames[-1].time_s - follower.time_s > self.layout.absence_s
            if has_left or body in barred or len(self._followers) > MOST_FOLLOWED:
                del self._followers[body]
            elif follower.look() or (is_revised and follower.matches):
                follower.matches = self._matches(follower)
        return {
            body: {
                "cycles": one.cycle_count,
                "cycle_end_s": one.cycle_end_s,
                "matches": one.matches,
            }
            for body, one in self._followers.items()
        }

    def _matches(self, follower: Follower) -> list[dict[str, Any]]:
        from portal.identification.searching import match_cycles  # and so is scikit-learn

        try:
            matches = match_cycles(self.study, list(follower.cycles))
        except GaitError:  # the study's model needs joints that this sensor lacks
            return []
        return [{name: getattr(match, name) for name in SHOWN} for match in matches]
