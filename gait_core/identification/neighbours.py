"""Who is near whom, without comparing every pair of a large study."""

from collections.abc import Iterator
from math import isqrt

import numpy as np

from gait_core.identification.geometry import Groups, blocks
from gait_core.methods.signature.discriminants import class_means, unit_rows

_SAMPLE_PER_CELL = 16


def comparisons(
    groups: Groups, rows: np.ndarray, among: np.ndarray, reach: int | None
) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Blocks of some `rows`, some of the sorted `among`, and the squared distances between them.

    With a `reach`, a row meets only those in that many cells around it. No pair comes twice, and
    a group is infinitely far from itself.
    """
    cells = [(rows, among)] if reach is None else _cells(groups.centres, rows, among, reach)
    for visitors, members in cells:
        candidates = groups[members]
        for block in blocks(len(visitors), len(members)):
            queries = visitors[block]
            squares = groups[queries].squared_distances(candidates)
            own = np.minimum(members.searchsorted(queries), len(members) - 1)
            at_home = np.flatnonzero(members[own] == queries)
            squares[at_home, own[at_home]] = np.inf
            yield queries, members, squares


def _cells(
    points: np.ndarray, rows: np.ndarray, among: np.ndarray, reach: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """The visitors and the members of each cell. A cell is a direction from the origin."""

    def cosines(which: np.ndarray) -> Iterator[np.ndarray]:
        return (points[which[block]] @ axes.T for block in blocks(len(which), len(axes)))

    axes = _axes(points, among, 2 * isqrt(len(among)))
    homes = np.concatenate([block.argmax(axis=1) for block in cosines(among)])
    used, homes = np.unique(homes, return_inverse=True)
    axes, reach = axes[used], min(reach, len(used))
    visits = np.concatenate(
        [np.argpartition(block, -reach)[:, -reach:].astype(np.int16) for block in cosines(rows)]
    )
    for visit, home in zip(_places(visits, len(axes)), _places(homes, len(axes)), strict=True):
        yield rows[visit // reach], among[home]


def _axes(points: np.ndarray, rows: np.ndarray, count: int) -> np.ndarray:
    """Up to `count` directions, by two steps of k-means on a sample."""
    sample = points[np.random.default_rng(0).permutation(rows)[: _SAMPLE_PER_CELL * count]]
    axes = unit_rows(sample[:count])
    for _ in range(2):
        codes = np.unique((sample @ axes.T).argmax(axis=1), return_inverse=True)[1]
        axes = unit_rows(class_means(sample, codes))
    return axes


def _places(codes: np.ndarray, count: int) -> list[np.ndarray]:
    """Where each code occurs, in the flattened array."""
    ends = np.bincount(codes.ravel(), minlength=count).cumsum()
    return np.split(np.argsort(codes, axis=None, kind="stable"), ends[:-1])
