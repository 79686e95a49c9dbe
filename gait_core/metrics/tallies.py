"""Counting distances in rising bins, in bounded memory."""

import numpy as np

MAX_THRESHOLDS = 2**18
_GRID_BITS = 18
_BATCH_SIZE = 2**24


class SortingTally:
    """Bins at and between the genuine distances. ROC and PR turn only there, so this is exact.

    Past MAX_THRESHOLDS genuine distances, evenly spaced ones stand in for them.
    """

    ties = slice(1, None, 2)  # the bins whose distances are known to be equal

    def __init__(self, genuine: np.ndarray, edges: np.ndarray) -> None:
        ordered = np.sort(genuine)
        kept = ordered[:: max(1, -(-len(ordered) // MAX_THRESHOLDS))]
        self._thresholds = np.unique(np.r_[kept, ordered[-1:], edges.astype(genuine.dtype)])
        self.limits = self._thresholds.repeat(2)  # where each bin but the last ends
        self._waiting: list[np.ndarray] = []
        self._held = 0
        self._counts = np.zeros(len(self.limits) + 2, np.int64)

    def add(self, distances: np.ndarray) -> None:
        self._waiting.append(distances.ravel())
        self._held += distances.size
        if self._held >= _BATCH_SIZE:
            self._count_waiting()

    def cumulative(self) -> np.ndarray:
        """0, then the number of distances up to the end of each bin."""
        if self._waiting:
            self._count_waiting()
        return self._counts

    def _count_waiting(self) -> None:
        batch, self._waiting, self._held = np.concatenate(self._waiting), [], 0
        batch.sort()
        self._counts[1:-1:2] += batch.searchsorted(self._thresholds, "left")
        self._counts[2:-1:2] += batch.searchsorted(self._thresholds, "right")
        self._counts[-1] += len(batch)


class GridTally:
    """Fine bins, evenly spaced in the logarithm: no sorting, but the order within one is lost."""

    ties = slice(0)

    def __init__(self, genuine: np.ndarray, edges: np.ndarray) -> None:
        spanned = np.r_[genuine, edges].astype(np.float32)
        top = spanned.max()
        low, high = _bits(np.array([spanned.min(initial=top, where=spanned > 0), top])).tolist()
        self._shift = max(0, (high - low).bit_length() - _GRID_BITS)
        self._first = max(0, (low >> self._shift) - 1)
        ends = np.arange(self._first + 1, (high >> self._shift) + 2, dtype=np.int32)
        self.limits = (ends << self._shift).view(np.float32)
        self._counts = np.zeros(len(self.limits) + 1, np.int64)

    def add(self, distances: np.ndarray) -> None:
        from gait_core.metrics.kernels import count_on_grid

        count_on_grid(_bits(distances), self._first, self._shift, self._counts)

    def cumulative(self) -> np.ndarray:
        return np.r_[0, self._counts.cumsum()]


Tally = SortingTally | GridTally


def _bits(distances: np.ndarray) -> np.ndarray:
    return distances.astype(np.float32, copy=False).ravel().view(np.int32)
