"""Average linkage without a distance matrix, so that memory grows only with the points."""

from dataclasses import dataclass

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from gait_core.identification.geometry import Groups, blocks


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
        nearest[stale], squares[stale] = _nearest(groups, stale, active, apart)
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


def _nearest(
    groups: Groups, rows: np.ndarray, among: np.ndarray, apart: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    candidates, barred = groups[among], np.flatnonzero(apart[among])
    nearest, least = np.empty(len(rows), np.intp), np.empty(len(rows), np.float32)
    for block in blocks(len(rows), len(among)):
        squares = groups[rows[block]].squared_distances(candidates)
        each = np.arange(len(squares))
        squares[each, among.searchsorted(rows[block])] = np.inf
        squares[np.ix_(apart[rows[block]], barred)] = np.inf
        columns = squares.argmin(axis=1)
        nearest[block], least[block] = among[columns], squares[each, columns]
    return nearest, least
