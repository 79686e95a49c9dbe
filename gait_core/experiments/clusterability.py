"""Do a method's templates fall into one cluster a walker?"""

import warnings
from dataclasses import asdict, fields

import numpy as np
from sklearn.cluster import KMeans
from sklearn.exceptions import ConvergenceWarning

from gait_core.experiments.base import PAPER_METHODS, Experiment, Result
from gait_core.experiments.bench import Bench, Cell
from gait_core.metrics import ClusteringScores, chance_clustering, clustering_scores

_STARTS = 3
_MAX_ROUNDS = 100


class Clusterability(Experiment):
    """K-means with K the number of evaluation walkers; K-medoids where there is no mean."""

    title = "Clusterability"
    default_methods = PAPER_METHODS
    scores = tuple(field.name for field in fields(ClusteringScores))
    takes_uploads = True

    def cells(self, bench: Bench) -> list[Cell]:
        return bench.split_cells([*bench.request.methods, *bench.uploads])

    def run(self, bench: Bench, cell: Cell) -> Result:
        samples = bench.samples(cell["method"], bench.split(cell))
        random = np.random.default_rng([bench.request.seed, cell["repeat"]])
        # Cycles arrive sorted by walker, and that must not settle any tie.
        order = random.permutation(len(samples.values))
        count = cell["evaluation_walkers"]
        clusters = np.empty_like(order)
        if samples.metric == "precomputed":
            clusters[order] = k_medoids(samples.values[np.ix_(order, order)], count, random)
        else:
            clusters[order] = k_means(samples.values[order], count, random)
        found = asdict(clustering_scores(samples.walkers, clusters, samples.takes))
        chance = asdict(chance_clustering(samples.walkers, clusters, samples.takes))
        return Result({**found, **{f"chance_{name}": value for name, value in chance.items()}})


def k_means(templates: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    means = KMeans(count, n_init=_STARTS, random_state=random.integers(2**31))
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):  # equal templates
        return means.fit_predict(templates)


def k_medoids(distances: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Alternates as K-means does, and keeps the best of a few starts."""

    def settle() -> np.ndarray:
        medoids = _spread_out(distances, count, random)
        for _ in range(_MAX_ROUNDS):
            clusters, before = distances[medoids].argmin(axis=0), medoids.copy()
            for cluster in np.unique(clusters):
                members = np.flatnonzero(clusters == cluster)
                medoids[cluster] = members[distances[np.ix_(members, members)].sum(axis=1).argmin()]
            if (medoids == before).all():
                break
        return distances[medoids]

    tries = [settle() for _ in range(_STARTS)]
    return min(tries, key=lambda reach: reach.min(axis=0).sum()).argmin(axis=0)


def _spread_out(distances: np.ndarray, count: int, random: np.random.Generator) -> np.ndarray:
    """Greedy k-means++: of a few candidates drawn far from those chosen, take the most useful."""
    chosen = [random.integers(len(distances))]
    nearest = distances[chosen[0]].astype(np.float64) ** 2
    while len(chosen) < count:
        odds = nearest / nearest.sum() if nearest.any() else None
        candidates = random.choice(len(nearest), 2 + int(np.log(count)), p=odds)
        reach = np.minimum(nearest, distances[candidates].astype(np.float64) ** 2)
        best = reach.sum(axis=1).argmin()
        chosen.append(candidates[best])
        nearest = reach[best]
    return np.array(chosen)
