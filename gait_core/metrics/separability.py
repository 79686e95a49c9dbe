"""Every score of a set of labelled templates, from one visit to each pair."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gait_core.errors import GaitError
from gait_core.metrics.labels import label_codes, take_codes
from gait_core.metrics.ranking import Ranking, average_precisions
from gait_core.metrics.spaces import (
    EuclideanSpace,
    Metric,
    Space,
    check_samples,
    row_blocks,
    space_of,
)
from gait_core.metrics.verification import Tally, Verification, choose_thresholds

_MAX_GENUINE_HELD = 2**25


@dataclass(frozen=True, eq=False)
class Separability(Verification, Ranking):
    """Scores over pairs and of leave-one-out search, with the two of cluster shape."""

    dbi: float
    silhouette: float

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
    space = space_of(values, order, metric)
    classes = _Classes(space, codes[order], take_codes(takes, len(values))[order])

    within_sums, nearest_own, genuine, complete = classes.within()
    probes = slice(None, None, 1 + len(values) // 64)
    sample = space.between(probes, probes)
    thresholds, edges = choose_thresholds(genuine, sample[np.triu_indices(len(sample), 1)])
    true_accepts = Tally(thresholds, classes.pairs_within)
    for distances in [genuine] if complete else (found for *_, found in classes.own_blocks()):
        true_accepts.add(distances)
    false_accepts = Tally(thresholds, len(values) * (len(values) - 1) // 2 - classes.pairs_within)
    nearest_mean, rivals = classes.across(nearest_own, false_accepts)

    ranks = np.empty_like(rivals)
    ranks[order] = np.where(np.isfinite(nearest_own), rivals + 1, 0)
    return Separability(
        ranks=ranks,
        walker_count=len(classes.sizes),
        _average_precisions=classes.average_precisions,
        thresholds=thresholds,
        edges=edges,
        true_accepts=true_accepts.cumulative(),
        false_accepts=false_accepts.cumulative(),
        dbi=classes.davies_bouldin(within_sums),
        silhouette=_silhouette(within_sums, nearest_mean, classes.sizes[classes.walkers]),
    )


def _silhouette(within_sums: np.ndarray, nearest_mean: np.ndarray, sizes: np.ndarray) -> float:
    own_mean = within_sums / np.maximum(sizes - 1, 1)
    larger = np.maximum(own_mean, nearest_mean)
    counted = (sizes > 1) & (larger > 0)
    return float(((nearest_mean - own_mean)[counted] / larger[counted]).sum() / len(sizes))


class _Classes:
    """Samples sorted by walker, so that each walker's are a run of rows."""

    def __init__(self, space: Space, walkers: np.ndarray, takes: np.ndarray) -> None:
        self.space, self.walkers, self.takes = space, walkers, takes
        self.sizes = np.bincount(walkers)
        self.bounds = np.r_[0, self.sizes.cumsum()]
        self.runs = [slice(start, stop) for start, stop in pairwise(self.bounds.tolist())]
        self.pairs_within = int((self.sizes * (self.sizes - 1) // 2).sum())

    def own_blocks(self) -> Iterator[tuple[slice, np.ndarray, np.ndarray, np.ndarray]]:
        """Rows, their distances to their own walker, which may match, and each such pair once."""
        for run in self.runs:
            for rows in row_blocks(run.start, run.stop, run.stop - run.start):
                block = self.space.between(rows, run)
                np.fill_diagonal(block[:, rows.start - run.start :], 0)
                allowed = self.takes[rows, None] != self.takes[run]
                earlier = np.tri(*block.shape, rows.start - run.start, dtype=bool)
                yield rows, block, allowed, block[allowed & earlier]

    def within(self) -> tuple[np.ndarray, np.ndarray, np.ndarray, bool]:
        """Each sample's summed distance and nearest match; genuine distances, and whether all."""
        sums, nearest = np.empty(len(self.walkers)), np.empty(len(self.walkers), self.space.dtype)
        step = 1 + self.pairs_within // _MAX_GENUINE_HELD
        genuine = []
        for rows, block, allowed, distances in self.own_blocks():
            sums[rows] = block.sum(axis=1)
            nearest[rows] = np.where(allowed, block, np.inf).min(axis=1)
            genuine.append(distances if step == 1 else np.sort(distances)[::step].copy())
        return sums, nearest, np.concatenate(genuine), step == 1

    def across(self, nearest_own: np.ndarray, impostors: Tally) -> tuple[np.ndarray, np.ndarray]:
        """Each sample's least mean distance to another walker, and how many outrank its own."""
        count = len(self.walkers)
        nearest_mean, rivals = np.full(count, np.inf), np.zeros(count, np.intp)
        for walker, run in enumerate(self.runs[:-1]):
            later = slice(run.stop, count)
            starts, sizes = self.bounds[walker + 1 : -1] - run.stop, self.sizes[walker + 1 :]
            sums, nearest = np.zeros(count - run.stop), np.full(count - run.stop, np.inf)
            for rows in row_blocks(run.start, run.stop, count - run.stop):
                block = self.space.between(rows, later)
                impostors.add(block)
                # A block serves both ways: its rows against later walkers, and theirs against it.
                means = np.add.reduceat(block, starts, axis=1) / sizes
                nearest_mean[rows] = np.minimum(nearest_mean[rows], means.min(axis=1))
                closest = np.minimum.reduceat(block, starts, axis=1)
                rivals[rows] += (closest <= nearest_own[rows, None]).sum(axis=1)
                sums += block.sum(axis=0)
                np.minimum(nearest, block.min(axis=0), out=nearest)
            nearest_mean[later] = np.minimum(nearest_mean[later], sums / self.sizes[walker])
            rivals[later] += nearest <= nearest_own[later]
        return nearest_mean, rivals

    def davies_bouldin(self, within_sums: np.ndarray) -> float:
        """About the mean template, or the medoid where distances are not Euclidean."""
        if isinstance(self.space, EuclideanSpace):
            groups = [self.space.points[run] for run in self.runs]
            means = np.array([group.mean(axis=0, dtype=np.float64) for group in groups])
            gaps = (group - mean for group, mean in zip(groups, means, strict=True))
            scatter = np.array([np.sqrt(np.einsum("ij,ij->i", gap, gap)).mean() for gap in gaps])
            space: Space = EuclideanSpace(means)
            centres = np.arange(len(means))
        else:
            space = self.space
            centres = np.array([run.start + within_sums[run].argmin() for run in self.runs])
            scatter = within_sums[centres] / self.sizes
        total = 0.0
        for rows in row_blocks(0, len(centres), len(centres)):
            apart = space.between(centres[rows], centres)
            np.fill_diagonal(apart[:, rows], 0)
            apart[apart == 0] = np.inf  # as scikit-learn does
            total += ((scatter[rows, None] + scatter) / apart).max(axis=1).sum()
        return float(total / len(centres))

    def average_precisions(self) -> list[float]:
        precisions = []
        for rows in row_blocks(0, len(self.walkers), len(self.walkers)):
            own = self.walkers[rows, None] == self.walkers
            barred = own & (self.takes[rows, None] == self.takes)
            precisions += average_precisions(self.space.between(rows, slice(None)), own, barred)
        return precisions
