"""Scores over pairs: genuine ones share a walker, impostor ones do not."""

from dataclasses import dataclass
from functools import cached_property
from math import nan

import numpy as np
from numpy.typing import ArrayLike

MAX_THRESHOLDS = 2**18
_HISTOGRAM_BINS = 60
_CURVE_POINTS = 100
_BATCH_SIZE = 2**24


class Tally:
    """Counts distances below, at and between sorted thresholds, in bounded memory."""

    def __init__(self, thresholds: np.ndarray, expected: int) -> None:
        self.thresholds = thresholds
        self._batch = np.empty(min(max(expected, 1), _BATCH_SIZE), thresholds.dtype)
        self._held = 0
        self._counts = np.zeros(2 * len(thresholds) + 2, np.int64)

    def add(self, distances: np.ndarray) -> None:
        rest = distances.ravel()
        while len(rest):
            if self._held == len(self._batch):
                self._count_batch()
            part, rest = np.split(rest, [len(self._batch) - self._held])
            self._batch[self._held : self._held + len(part)] = part
            self._held += len(part)

    def cumulative(self) -> np.ndarray:
        """0; then for each threshold the number below it and the number up to it; then all."""
        self._count_batch()
        return self._counts

    def _count_batch(self) -> None:
        batch, self._held = self._batch[: self._held], 0
        batch.sort()
        self._counts[1:-1:2] += batch.searchsorted(self.thresholds, "left")
        self._counts[2:-1:2] += batch.searchsorted(self.thresholds, "right")
        self._counts[-1] += len(batch)


def choose_thresholds(genuine: np.ndarray, others: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Thresholds, and the histogram edges among them, from samples of the distances.

    ROC and PR turn only at genuine distances, so counting at those is exact.
    """
    ordered = np.sort(genuine)
    spread = [np.quantile(part, [0.001, 0.995]) for part in (ordered[::8], others) if part.size]
    edges = np.linspace(np.min(spread), np.max(spread), _HISTOGRAM_BINS + 1).astype(ordered.dtype)
    kept = ordered[:: max(1, -(-len(ordered) // MAX_THRESHOLDS))]
    return np.unique(np.concatenate([kept, ordered[-1:], edges])), edges


@dataclass(frozen=True, eq=False)
class Verification:
    """Scores are NaN where there is no genuine pair or no impostor pair."""

    thresholds: np.ndarray
    edges: np.ndarray
    true_accepts: np.ndarray  # as `Tally.cumulative`
    false_accepts: np.ndarray

    @property
    def genuine_pairs(self) -> int:
        return int(self.true_accepts[-1])

    @property
    def impostor_pairs(self) -> int:
        return int(self.false_accepts[-1])

    @property
    def defined(self) -> bool:
        return self.genuine_pairs > 0 and self.impostor_pairs > 0

    @cached_property
    def _recall(self) -> np.ndarray:
        return self.true_accepts / self.genuine_pairs

    @cached_property
    def _fallout(self) -> np.ndarray:
        return self.false_accepts / self.impostor_pairs

    @cached_property
    def _precision(self) -> np.ndarray:
        return self.true_accepts / np.maximum(self.true_accepts + self.false_accepts, 1)

    @property
    def roc_auc(self) -> float:
        return float(np.trapezoid(self._recall, self._fallout)) if self.defined else nan

    @property
    def pr_auc(self) -> float:
        """Average precision, as scikit-learn defines it."""
        return float((np.diff(self._recall) * self._precision[1:]).sum()) if self.defined else nan

    @property
    def eer(self) -> float:
        """Where the ROC curve, drawn with straight lines, has as many misses as false accepts."""
        if not self.defined:
            return nan
        return float(np.interp(1, self._recall + self._fallout, self._fallout))

    def curves(self) -> dict[str, dict[str, list[float]]]:
        """ROC, PR and the two distance histograms, in few enough points for a chart."""
        if not self.defined:
            return {}
        travelled = self._recall + self._fallout
        # Even steps along the curve, and finer ones where false accepts are rare.
        marks = np.r_[np.linspace(0, 2, _CURVE_POINTS), np.geomspace(1e-4, 0.5, _CURVE_POINTS // 2)]
        points = np.unique(travelled.searchsorted(marks))
        recalled = points[self._recall[points] > 0]
        inner = 2 * self.thresholds.searchsorted(self.edges[1:-1]) + 1
        bounds = np.r_[0, inner, -1]  # the outer bars take in the tails
        curves = {
            "roc": {"fpr": self._fallout[points], "tpr": self._recall[points]},
            "pr": {"recall": self._recall[recalled], "precision": self._precision[recalled]},
            "histogram": {
                "edges": self.edges,
                "genuine": np.diff(self._recall[bounds]),
                "impostor": np.diff(self._fallout[bounds]),
            },
        }
        return {
            name: {axis: [float(f"{v:.5g}") for v in values] for axis, values in curve.items()}
            for name, curve in curves.items()
        }


def verification(genuine: ArrayLike, impostor: ArrayLike) -> Verification:
    """Score two lists of distances."""
    sides = [np.asarray(side, np.float64).ravel() for side in (genuine, impostor)]
    thresholds, edges = choose_thresholds(sides[0], sides[1][:: 1 + len(sides[1]) // 4096])
    tallies = [Tally(thresholds, len(side)) for side in sides]
    for tally, side in zip(tallies, sides, strict=True):
        tally.add(side)
    return Verification(thresholds, edges, *(tally.cumulative() for tally in tallies))
