"""Scores of a search: where does each probe's own walker come?"""

from collections.abc import Callable
from functools import cached_property
from math import nan
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from gait_core.errors import GaitError
from gait_core.metrics.labels import label_codes, take_codes
from gait_core.metrics.spaces import row_blocks


class Ranking:
    """Walkers are ranked by their nearest template, and a tie counts against the probe."""

    def __init__(
        self, ranks: np.ndarray, walker_count: int, precisions: Callable[[], list[float]]
    ) -> None:
        self.ranks = ranks  # of each probe's own walker, from 1; 0 where it has no possible match
        self.walker_count = walker_count
        self._average_precisions = precisions

    @property
    def unmatched_probes(self) -> int:
        """Probes whose walker has no other take in the gallery. No score includes them."""
        return int((self.ranks == 0).sum())

    @cached_property
    def cmc(self) -> np.ndarray:
        """The share of probes matched within rank 1, 2, ... walker_count."""
        hits = np.bincount(self.ranks, minlength=self.walker_count + 1)[1:].cumsum()
        return hits / hits[-1] if hits[-1] else np.full(self.walker_count, nan)

    def rank(self, k: int) -> float:
        return float(self.cmc[min(k, self.walker_count) - 1])

    @property
    def rank1(self) -> float:
        return self.rank(1)

    @property
    def rank5(self) -> float:
        return self.rank(5)

    @cached_property
    def mean_ap(self) -> float:
        """Mean over probes of average precision. It sorts every row, so it waits to be asked."""
        return float(np.mean(self._average_precisions())) if self.ranks.any() else nan


def average_precisions(distances: np.ndarray, own: np.ndarray, barred: np.ndarray) -> list[float]:
    """Of each row that has a match. `own` marks its walker's columns, `barred` its take's."""
    matches = own & ~barred
    ordered = np.sort(np.where(barred, np.inf, distances), axis=1)
    precisions = []
    for row in np.flatnonzero(matches.any(axis=1)):
        hits = np.sort(distances[row][matches[row]])
        found, seen = hits.searchsorted(hits, "right"), ordered[row].searchsorted(hits, "right")
        precisions.append((found / seen).mean())
    return precisions


def ranking(
    distances: ArrayLike,
    probe_walkers: Any,
    gallery_walkers: Any,
    probe_takes: Any = None,
    gallery_takes: Any = None,
) -> Ranking:
    """Score (probes, gallery) distances. A probe is never matched within its own take."""
    matrix = np.asarray(distances)
    if matrix.shape != (len(probe_walkers), len(gallery_walkers)) or not matrix.size:
        raise GaitError("distances must have a row for each probe and a column for each template")
    if np.isnan(matrix).any():
        raise GaitError("some distances are not numbers")
    size, total = matrix.shape[1], sum(matrix.shape)
    walkers = label_codes([*gallery_walkers, *probe_walkers])
    if (walkers < 0).any():
        raise GaitError("every probe and template needs a walker")
    known = probe_takes is not None and gallery_takes is not None
    takes = take_codes([*gallery_takes, *probe_takes] if known else None, total)
    order = np.argsort(walkers[:size], kind="stable")
    starts = np.flatnonzero(np.diff(walkers[order], prepend=-1))

    def block(rows: slice) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        own = walkers[size:][rows, None] == walkers[order]
        barred = own & (takes[size:][rows, None] == takes[order])
        return matrix[rows].take(order, axis=1), own, barred

    def ranks(values: np.ndarray, own: np.ndarray, barred: np.ndarray) -> np.ndarray:
        nearest = np.minimum.reduceat(np.where(barred, np.inf, values), starts, axis=1)
        match = np.where(own[:, starts], nearest, np.inf).min(axis=1, keepdims=True)
        return (nearest <= match).sum(axis=1) * (own & ~barred).any(axis=1)

    blocks = row_blocks(0, len(matrix), size)
    return Ranking(
        np.concatenate([ranks(*block(rows)) for rows in blocks]),
        len(starts),
        lambda: [value for rows in blocks for value in average_precisions(*block(rows))],
    )
