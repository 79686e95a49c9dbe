"""Scores over pairs: genuine ones share a walker, impostor ones do not."""

from functools import cached_property
from math import nan

import numpy as np
from numpy.typing import ArrayLike

from gait_core.errors import GaitError
from gait_core.metrics.tallies import SortingTally, Tally

_HISTOGRAM_BINS = 60
_CURVE_POINTS = 100


def histogram_edges(genuine: np.ndarray, impostor: np.ndarray) -> np.ndarray:
    """Even steps across all but the tails of two samples of distances."""
    samples = [side[:: 1 + len(side) // 4096] for side in (genuine, impostor) if len(side)]
    spread = [np.quantile(sample, [0.001, 0.995]) for sample in samples]
    return np.linspace(np.min(spread), np.max(spread), _HISTOGRAM_BINS + 1)


class Verification:
    """Scores are NaN where there is no genuine pair or no impostor pair."""

    def __init__(self, genuine: Tally, impostor: Tally, edges: np.ndarray) -> None:
        self._true_accepts, self._false_accepts = genuine.cumulative(), impostor.cumulative()
        self._limits, self._ties, self._edges = genuine.limits, genuine.ties, edges
        self.genuine_pairs = int(self._true_accepts[-1])
        self.impostor_pairs = int(self._false_accepts[-1])

    @property
    def defined(self) -> bool:
        return self.genuine_pairs > 0 and self.impostor_pairs > 0

    @cached_property
    def _recall(self) -> np.ndarray:
        return self._true_accepts / self.genuine_pairs

    @cached_property
    def _fallout(self) -> np.ndarray:
        return self._false_accepts / self.impostor_pairs

    @cached_property
    def _steps(self) -> np.ndarray:
        """The bins that hold a genuine pair: only they add to an area."""
        return np.flatnonzero(self._true_accepts[1:] != self._true_accepts[:-1])

    def _around_steps(self) -> list[np.ndarray]:
        """True accepts before and after each step, then false accepts likewise."""
        sides = self._true_accepts, self._false_accepts
        return [side[self._steps + end].astype(np.float64) for side in sides for end in (0, 1)]

    @cached_property
    def roc_auc(self) -> float:
        if not self.defined:
            return nan
        true_before, true_after, false_before, false_after = self._around_steps()
        beaten = ((true_after - true_before) * (false_before + false_after)).sum() / 2
        return float(1 - beaten / self.genuine_pairs / self.impostor_pairs)

    @cached_property
    def pr_auc(self) -> float:
        """Average precision, as scikit-learn defines it."""
        if not self.defined:
            return nan
        true_before, true_after, _, false_after = self._around_steps()
        precision = true_after / (true_after + false_after)
        return float(((true_after - true_before) * precision).sum() / self.genuine_pairs)

    @cached_property
    def eer(self) -> float:
        """Where the ROC curve, drawn with straight lines, has as many misses as false accepts."""
        if not self.defined:
            return nan
        return float(np.interp(1, self._recall + self._fallout, self._fallout))

    @cached_property
    def error_bound(self) -> float:
        """The most that any order of the distances within their bins could move these scores."""
        if not self.defined:
            return 0.0
        unordered = np.ones(len(self._true_accepts) - 1, bool)
        unordered[self._ties] = False
        true_before, true_after, false_before, false_after = self._around_steps()
        true = (true_after - true_before) * unordered[self._steps] / self.genuine_pairs
        false = (false_after - false_before) / self.impostor_pairs
        precision = true_after / (true_after + false_after)
        best = true_after / (true_after + false_before)
        worst = (true_before + 1) / (true_before + 1 + false_after)
        at_eer = np.argmax(true_after / self.genuine_pairs + false_after / self.impostor_pairs >= 1)
        roc, eer = (true * false).sum() / 2, min(true[at_eer], false[at_eer])
        pr = max((true * (best - precision)).sum(), (true * (precision - worst)).sum())
        return float(max(roc, pr, eer))

    def curves(self) -> dict[str, dict[str, list[float]]]:
        """ROC, PR and the two distance histograms, in few enough points for a chart."""
        if not self.defined:
            return {}
        travelled = self._recall + self._fallout
        # Even steps along the curve, and finer ones where false accepts are rare.
        marks = np.r_[np.linspace(0, 2, _CURVE_POINTS), np.geomspace(1e-4, 0.5, _CURVE_POINTS // 2)]
        points = np.unique(travelled.searchsorted(marks))
        recalled = points[self._recall[points] > 0]
        hits, misses = self._true_accepts[recalled], self._false_accepts[recalled]
        inner = self._limits.searchsorted(self._edges[1:-1].astype(self._limits.dtype)) + 1
        bounds = np.r_[0, inner, -1]  # the outer bars take in the tails
        curves = {
            "roc": {"fpr": self._fallout[points], "tpr": self._recall[points]},
            "pr": {"recall": self._recall[recalled], "precision": hits / (hits + misses)},
            "histogram": {
                "edges": self._edges,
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
    if not any(map(len, sides)) or not all(np.isfinite(side).all() for side in sides):
        raise GaitError("scoring needs distances, and all of them finite")
    edges = histogram_edges(*sides)
    tallies = SortingTally(sides[0], edges), SortingTally(sides[0], edges)
    for tally, side in zip(tallies, sides, strict=True):
        tally.add(side)
    return Verification(*tallies, edges)
