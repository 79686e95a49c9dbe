"""What a distance means: how often one walker, and two, are that near."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf, sqrt
from typing import Any, Self

import numpy as np
from scipy.special import ndtr, ndtri

from gait_core.errors import GaitError
from gait_core.methods import Method
from gait_core.methods.signature import Signature

# The standard deviation of the cosine between a walker whom a signature model never saw and the
# recordings that it was fitted on. Those recordings are far better spread among themselves.
_STRANGER_SPREAD = 0.23
# Each is divided by the root of their number, and the greater is added.
_FEW_RECORDINGS_SPREAD, _FEW_PEOPLE_SPREAD = 0.07, 0.03
_MOST_RECORDINGS = {True: 2000, False: 300}  # by whether the method is Euclidean, and so quick
_TAIL = 8  # standard deviations
_KEPT = 1000  # distances of each kind
_MOST_CHANCES = 5  # any more would turn away too many of those who are in the study


@dataclass(frozen=True, eq=False)
class Calibration:
    """Sorted distances, evenly spaced in rank. Either kind may be empty."""

    genuine: np.ndarray
    impostor: np.ndarray
    stranger_spread: float = 0.0  # 0 where the method has none
    chances: int = 1  # how many a stranger has of being taken for somebody, up to _MOST_CHANCES
    least_rate: float = 0.0  # below this false-match rate, the search has no match

    def for_search(self, nearest_distance: float) -> Self:
        """For one search by somebody who may not be in the study at all.

        Each person is one more chance of a false match. So nothing is accepted unless the nearest
        recording passes at the rate divided by the chances.
        """
        rate = self.chances * self.false_match_rate(nearest_distance)
        return replace(self, least_rate=min(rate, 1.0))

    def threshold(self, false_match_rate: float = 0.01) -> float:
        """Accept distances up to this. It is 0 when nothing tells how far impostors lie."""
        if not 0 < false_match_rate < 1:
            raise GaitError("the false-match rate must be above 0 and below 1")
        if false_match_rate < self.least_rate:
            false_match_rate /= self.chances
        score, limit = ndtri(false_match_rate), inf
        if len(self.impostor):
            limit = float(np.interp(score, *self._impostor_curve))
        if self.stranger_spread:
            limit = min(limit, sqrt(max(2 + 2 * score * self.stranger_spread, 0)))
        return 0.0 if limit == inf else max(limit, 0.0)

    def false_match_rate(self, distance: float) -> float:
        """The share of impostors that are this near or nearer: the inverse of `threshold`."""
        scores = []
        if len(self.impostor):
            scores.append(np.interp(distance, *self._impostor_curve[::-1]))
        if self.stranger_spread:
            scores.append((distance**2 / 2 - 1) / self.stranger_spread)
        return max(float(ndtr(max(scores, default=inf))), self.least_rate)

    def to_json(self) -> dict[str, Any]:
        return {
            "genuine": self.genuine.round(5).tolist(),
            "impostor": self.impostor.round(5).tolist(),
            "stranger_spread": self.stranger_spread,
            "chances": self.chances,
        }

    @classmethod
    def from_json(cls, data: Mapping[str, Any]) -> Self:
        return cls(**{**data, **{name: np.array(data[name]) for name in ("genuine", "impostor")}})

    @cached_property
    def _impostor_curve(self) -> tuple[np.ndarray, np.ndarray]:
        """Rates, as normal scores, and their distances; with normal tails beyond the samples.

        A new impostor falls under the kth of n samples with a chance of k / (n + 1).
        """
        known, count = self.impostor, len(self.impostor)
        scores = ndtri(np.arange(1, count + 1) / (count + 1))
        reach = _TAIL * (known.std() + known.mean() / (4 * count))  # a few samples say little
        return (
            np.concatenate([scores[:1] - _TAIL, scores, scores[-1:] + _TAIL]),
            np.concatenate([known[:1] - reach, known, known[-1:] + reach]),
        )


def calibrate(
    model: Method,
    templates: np.ndarray,
    identities: np.ndarray,
    takes: np.ndarray | None = None,
    probes: np.ndarray | None = None,
) -> Calibration:
    """From walkers or clusters. Recordings of one take are never a pair.

    `probes`, one cycle's template for each recording, calibrates searches by a single cycle.
    """
    people = max(len(np.unique(identities[identities >= 0])), 1)
    spread, chances = 0.0, min(people, _MOST_CHANCES)
    if isinstance(model, Signature):
        recordings = max(len(templates), 1)
        added = max(_FEW_RECORDINGS_SPREAD / sqrt(recordings), _FEW_PEOPLE_SPREAD / sqrt(people))
        spread = _STRANGER_SPREAD + added
        # A model of few people spreads their walks so widely that each is a chance of its own.
        chances = min(recordings, _MOST_CHANCES)
        if probes is not None and len(probes):  # a cycle's noise shrinks all its cosines
            spread *= float(np.einsum("ij,ij->i", probes, templates).mean())
    rows = _whole_identities(identities, _MOST_RECORDINGS[model.euclidean])
    if not len(rows):
        return Calibration(np.empty(0), np.empty(0), spread, chances)
    queries = templates if probes is None else probes
    distances = model.template_distances(queries[rows], templates[rows])
    paired = np.tri(len(rows), k=-1, dtype=bool)
    if takes is not None:
        paired &= (takes[rows, None] != takes[rows]) | (takes[rows] < 0)
    same = identities[rows, None] == identities[rows]
    genuine, impostor = _thinned(distances[paired & same]), _thinned(distances[paired & ~same])
    return Calibration(genuine, impostor, spread, chances)


def _whole_identities(identities: np.ndarray, most: int) -> np.ndarray:
    """Up to `most` labelled rows, an identity at a time so that genuine pairs are among them."""
    rows = np.flatnonzero(identities >= 0)
    if len(rows) <= most:
        return rows
    random = np.random.default_rng(0)
    rows = random.permutation(rows)
    names, codes = np.unique(identities[rows], return_inverse=True)
    codes = random.permutation(len(names))[codes]
    order = np.argsort(codes, kind="stable")
    place_in_identity = np.arange(len(rows)) - codes[order].searchsorted(codes[order])
    return rows[order][place_in_identity < most // min(len(names), 50)][:most]


def _thinned(distances: np.ndarray) -> np.ndarray:
    ordered = np.sort(distances).astype(np.float64)
    if len(ordered) <= _KEPT:
        return ordered
    return ordered[np.arange(1, _KEPT + 1) * len(ordered) // (_KEPT + 1)]
