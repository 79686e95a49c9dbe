"""How well clusters agree with walkers."""

from dataclasses import astuple, dataclass
from math import sqrt
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.metrics.labels import joint_codes, label_codes, take_codes


@dataclass(frozen=True)
class ClusteringScores:
    purity: float
    rand_index: float
    f_measure: float
    jaccard: float
    fowlkes_mallows: float


def clustering_scores(walkers: Any, clusters: Any, takes: Any = None) -> ClusteringScores:
    """Purity, and four scores over pairs. Two samples of one walker's take are not a pair."""
    truth = label_codes(walkers)
    if not len(truth) or truth.min() < 0:
        raise GaitError("scoring clusters needs a walker for every sample")
    found = take_codes(clusters, len(truth))  # a sample in no cluster stands alone
    both, take = joint_codes(truth, found), joint_codes(truth, take_codes(takes, len(truth)))
    barred, barred_together = _pairs(take), _pairs(joint_codes(take, found))
    hits = _pairs(both) - barred_together
    together, genuine = _pairs(found) - barred_together, _pairs(truth) - barred
    total = len(truth) * (len(truth) - 1) // 2 - barred
    mistakes = together + genuine - 2 * hits
    largest = np.zeros(found.max() + 1, np.intp)
    np.maximum.at(largest, found, np.bincount(both)[both])
    return ClusteringScores(
        purity=float(largest.sum() / len(truth)),
        rand_index=1 - mistakes / total if total else 1.0,
        f_measure=2 * hits / (together + genuine) if hits else 0.0,
        jaccard=hits / (hits + mistakes) if hits else 0.0,
        fowlkes_mallows=hits / sqrt(together * genuine) if hits else 0.0,
    )


def chance_clustering(walkers: Any, clusters: Any, takes: Any = None) -> ClusteringScores:
    """The scores of clusters of these sizes filled at random: a mean over five seeded draws."""
    random, found = np.random.default_rng(0), label_codes(clusters)
    draws = [clustering_scores(walkers, random.permutation(found), takes) for _ in range(5)]
    return ClusteringScores(*np.mean([astuple(draw) for draw in draws], axis=0).tolist())


def _pairs(codes: np.ndarray) -> int:
    sizes = np.bincount(codes)
    return int((sizes * (sizes - 1) // 2).sum())
