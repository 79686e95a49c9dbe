"""Every score of a set of labelled templates, from one visit to each pair."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gait_core.errors import GaitError
from gait_core.metrics.classes import Classes
from gait_core.metrics.labels import label_codes, take_codes
from gait_core.metrics.ranking import Ranking
from gait_core.metrics.spaces import Metric, check_samples, space_of
from gait_core.metrics.tallies import GridTally, SortingTally, Tally
from gait_core.metrics.verification import Verification, histogram_edges

_GRID_FROM = 1000  # templates; fewer are quick to sort
_TOLERANCE = 1e-4


class Separability(Verification, Ranking):
    """Scores over pairs and of leave-one-out search, with the two of cluster shape."""

    def __init__(self, classes: Classes, order: np.ndarray, tally: type[Tally]) -> None:
        some = np.arange(0, len(order), 1 + len(order) // 64)
        others = classes.space.between(some, some)[np.triu_indices(len(some), 1)]
        edges = histogram_edges(classes.genuine, others)
        genuine, impostor = tally(classes.genuine, edges), tally(classes.genuine, edges)
        classes.count_genuine(genuine)
        classes.count_impostors(impostor)
        Verification.__init__(self, genuine, impostor, edges)
        ranks = np.empty_like(order)
        ranks[order] = np.where(np.isfinite(classes.nearest_own), classes.rivals + 1, 0)
        Ranking.__init__(self, ranks, len(classes.sizes), classes.average_precisions)
        self.dbi, self.silhouette = classes.davies_bouldin(), classes.silhouette()

    def curves(self) -> dict[str, dict[str, list[float]]]:
        if not self.defined:
            return {}
        ranks = np.arange(1, self.walker_count + 1)
        cmc = {"rank": ranks.tolist(), "rate": self.cmc.round(5).tolist()}
        return {**super().curves(), "cmc": cmc}

    def __repr__(self) -> str:
        names = ("roc_auc", "pr_auc", "eer", "rank1", "dbi", "silhouette")
        return f"Separability({', '.join(f'{n}={getattr(self, n):.4f}' for n in names)})"


def separability(
    templates: ArrayLike, walkers: Any, takes: Any = None, metric: Metric = "euclidean"
) -> Separability:
    """Score (samples, features) templates against their walkers.

    Two templates of one walker's take are never a pair, or each other's match. `metric` is
    "euclidean", "precomputed" for a matrix of distances, another of SciPy's names, or a function
    from two arrays of templates to their distances.
    """
    values = np.asarray(templates)
    check_samples(values, metric)
    codes = label_codes(walkers, len(values))
    if codes.min() < 0 or codes.max() < 1:
        raise GaitError("scoring needs a walker for every template, and at least two walkers")
    order = np.argsort(codes, kind="stable")
    takes = take_codes(takes, len(values))
    classes = Classes(space_of(values, order, metric), codes[order], takes[order])
    if len(values) >= _GRID_FROM:
        scores = Separability(classes, order, GridTally)
        if scores.error_bound < _TOLERANCE:
            return scores
    return Separability(classes, order, SortingTally)
