"""Average linkage without a distance matrix, so that memory grows only with the points."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from gait_core.identification.geometry import Groups
from gait_core.identification.neighbours import comparisons

_EXACT_PAIRS, _REACH = 5000**2, 24  # beyond those pairs, the cells that each group searches


@dataclass(frozen=True)
class Tree:
    size: int
    pairs: np.ndarray  # (merges, 2): a starting group from each side of a merge
    heights: np.ndarray  # the root mean squared distance between the two sides

    def cut(self, height: float) -> np.ndarray:
        """The cluster of each starting group."""
        first, second = self.pairs[self.heights <= height].T
        graph = coo_array((np.ones(len(first)), (first, second)), shape=(self.size, self.size))
        return connected_components(graph, directed=False)[1]


def agglomerate(points: np.ndarray, start: np.ndarray, apart: np.ndarray, limit: float) -> Tree:
    """Merge the `start` groups up to a height of `limit`, but never two that are marked `apart`.

    Each round merges all groups that are each other's nearest. A merged group is no nearer to
    another than its nearer half was, so only those that pointed at it need look again.
    """
    groups, sizes, apart = Groups.of(points, start), np.bincount(start), apart.copy()
    count = len(groups)
    nearest, squares = np.zeros(count, np.intp), np.zeros(count, np.float32)
    active = stale = np.arange(count)
    pairs, heights = [np.empty((0, 2), np.intp)], [np.empty(0, np.float32)]
    while len(active) > 1:
        _find_nearest(groups, stale, active, apart, nearest, squares)
        active = active[squares[active] < limit**2]
        if len(active) < 2:
            break
        kept = active[(nearest[nearest[active]] == active) & (active < nearest[active])]
        if not len(kept):  # rounding broke a tie differently from the two sides
            kept = active[[squares[active].argmin()]]
        gone = nearest[kept]
        pairs.append(np.column_stack([kept, gone]))
        heights.append(np.sqrt(squares[kept].clip(0)))

        share = sizes[gone] / (sizes[kept] + sizes[gone])
        groups.centres[kept] += share[:, None] * (groups.centres[gone] - groups.centres[kept])
        groups.mean_squares[kept] += share * (groups.mean_squares[gone] - groups.mean_squares[kept])
        sizes[kept] += sizes[gone]
        apart[kept] |= apart[gone]
        active = active[~np.isin(active, gone)]
        stale = active[np.isin(nearest[active], kept) | ~np.isin(nearest[active], active)]
    return Tree(count, np.concatenate(pairs), np.concatenate(heights))


def _find_nearest(
    groups: Groups,
    rows: np.ndarray,
    among: np.ndarray,
    apart: np.ndarray,
    nearest: np.ndarray,
    least: np.ndarray,
) -> None:
    """Renew `nearest`, and the `least` squared distance, at `rows`."""

    def keep_nearer(these: np.ndarray, others: np.ndarray, squares: np.ndarray) -> None:
        found = squares.min(axis=1)
        nearer = np.flatnonzero(found < least[these])
        nearest[these[nearer]] = others[squares[nearer].argmin(axis=1)]
        least[these[nearer]] = found[nearer]

    least[rows], exact = np.inf, len(rows) * len(among) <= _EXACT_PAIRS
    for queries, members, squares in comparisons(groups, rows, among, None if exact else _REACH):
        squares[np.ix_(apart[queries], apart[members])] = np.inf
        keep_nearer(queries, members, squares)
        if not exact:  # a member's own search may miss this query
            keep_nearer(members, queries, squares.T)
