"""The foot events that fall in each cycle."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from gait_core.cycles.analysis import FootEvent
from gait_core.skeletons import SIDES


class Span(Protocol):
    """A cycle, or a stored record of one."""

    @property
    def start(self) -> int: ...
    @property
    def stop(self) -> int: ...


@dataclass(frozen=True, eq=False)
class Timing:
    """Fractional frames, one column a cycle. Pairs are left, right, and NaN without an event."""

    start: np.ndarray
    length: np.ndarray
    strikes: np.ndarray
    offs: np.ndarray

    def since_strike(self, frames: np.ndarray) -> np.ndarray:
        """The share of the cycle from each side's strike to its frame in this pair."""
        return (frames - self.strikes) / self.length % 1

    def frames_at(self, shares: np.ndarray) -> np.ndarray:
        """(2, cycles, shares) frames from each side's own strike, wrapping within the cycle."""
        start, length = self.start[:, None], self.length[:, None]
        return start + (self.strikes[..., None] - start + shares * length) % length


def time_cycles(cycles: Sequence[Span], events: Sequence[FootEvent], fps: float) -> Timing:
    """Cycles without a strike of each foot are left out."""
    start, stop = np.array([(cycle.start, cycle.stop) for cycle in cycles], float).reshape(-1, 2).T

    def first(kind: str, after: np.ndarray, before: np.ndarray) -> np.ndarray:
        pair = []
        for side in SIDES:
            frames = [e.time_s * fps for e in events if e.kind == kind and e.side == side]
            ordered = np.sort([*frames, np.nan])
            pair.append(ordered[np.searchsorted(ordered[:-1], after)])
        return np.where(np.array(pair) < before, pair, np.nan)

    # A cycle's frames are its strikes, rounded.
    strikes = first("strike", start - 0.501, stop - 0.501)
    start = strikes.min(axis=0)
    stop = np.fmin.reduce([*first("strike", stop - 0.501, stop + 0.501), stop + 0.501])
    whole = np.isfinite(start)
    offs = first("off", start, stop)
    return Timing(start[whole], (stop - start)[whole], strikes[:, whole], offs[:, whole])
