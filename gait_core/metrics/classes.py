"""Passes over the pairs of samples, a walker at a time."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from gait_core.metrics.ranking import average_precisions
from gait_core.metrics.spaces import Space, row_blocks, space_of
from gait_core.metrics.tallies import Tally

_MAX_GENUINE_HELD = 2**25


class Classes:
    """Samples sorted by walker, so that each walker's are a run of rows.

    Making one measures the pairs within walkers; `count_impostors` measures the rest.
    """

    def __init__(self, space: Space, walkers: np.ndarray, takes: np.ndarray) -> None:
        self.space, self.walkers, self.takes = space, walkers, takes
        self.sizes = np.bincount(walkers)
        self.bounds = np.r_[0, self.sizes.cumsum()]
        self.runs = [slice(start, stop) for start, stop in pairwise(self.bounds.tolist())]
        self.own_sums, self.nearest_own = np.empty((2, len(walkers)))
        self._step = 1 + int((self.sizes**2).sum()) // 2 // _MAX_GENUINE_HELD
        genuine = []
        for rows, block, allowed, distances in self._own_blocks():
            self.own_sums[rows] = block.sum(axis=1)
            self.nearest_own[rows] = np.where(allowed, block, np.inf).min(axis=1)
            genuine.append(
                distances if self._step == 1 else np.sort(distances)[:: self._step].copy()
            )
        self.genuine = np.concatenate(genuine)  # all of them, or an even sample of too many

    def _own_blocks(self) -> Iterator[tuple[slice, np.ndarray, np.ndarray, np.ndarray]]:
        """Rows, their distances to their own walker, which may match, and each such pair once."""
        for run in self.runs:
            for rows in row_blocks(run.start, run.stop, run.stop - run.start):
                block = self.space.between(rows, run)
                np.fill_diagonal(block[:, rows.start - run.start :], 0)
                allowed = self.takes[rows, None] != self.takes[run]
                earlier = np.tri(len(block), block.shape[1], rows.start - run.start, dtype=bool)
                yield rows, block, allowed, block[allowed & earlier]

    def count_genuine(self, tally: Tally) -> None:
        for part in [self.genuine] if self._step == 1 else (b[-1] for b in self._own_blocks()):
            tally.add(part)

    def count_impostors(self, tally: Tally) -> None:
        """Also finds each sample's least mean distance to another walker, and its rivals."""
        from gait_core.metrics.kernels import reduce_columns, reduce_runs

        count = len(self.walkers)
        self.nearest_mean = np.full(count, np.inf)
        self.rivals = np.zeros(count, np.intp)  # walkers as near as its own, or nearer
        for walker, run in enumerate(self.runs[:-1]):
            later, bounds = slice(run.stop, count), self.bounds[walker + 1 :] - run.stop
            sums, nearest = np.zeros(count - run.stop), np.full(count - run.stop, np.inf)
            for rows in row_blocks(run.start, run.stop, count - run.stop):
                block = self.space.between(rows, later)
                tally.add(block)
                # A block serves both ways: its rows against later walkers, and theirs against it.
                findings = self.nearest_mean[rows], self.rivals[rows]
                reduce_runs(block, bounds, self.nearest_own[rows], *findings)
                reduce_columns(block, sums, nearest)
            means = sums / self.sizes[walker]
            self.nearest_mean[later] = np.minimum(self.nearest_mean[later], means)
            self.rivals[later] += nearest <= self.nearest_own[later]

    def silhouette(self) -> float:
        sizes = self.sizes[self.walkers]
        own_mean = self.own_sums / np.maximum(sizes - 1, 1)
        larger = np.maximum(own_mean, self.nearest_mean)
        counted = (sizes > 1) & (larger > 0)
        return float(((self.nearest_mean - own_mean)[counted] / larger[counted]).sum() / len(sizes))

    def davies_bouldin(self) -> float:
        """About the mean template, or the medoid where distances are not Euclidean."""
        if self.space.metric == "euclidean":
            groups = [self.space.points[run] for run in self.runs]
            means = np.array([group.mean(axis=0, dtype=np.float64) for group in groups])
            gaps = (group - mean for group, mean in zip(groups, means, strict=True))
            scatter = np.array([np.sqrt(np.einsum("ij,ij->i", gap, gap)).mean() for gap in gaps])
            centres = np.arange(len(means))
            space = space_of(means, centres, "euclidean")
        else:
            space = self.space
            centres = np.array([run.start + self.own_sums[run].argmin() for run in self.runs])
            scatter = self.own_sums[centres] / self.sizes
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
