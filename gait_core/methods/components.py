"""Matching one body component at a time, after Boulgouris and Chi."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from gait_core.cycles import Cycle
from gait_core.errors import GaitError
from gait_core.methods.base import Method
from gait_core.methods.batch import Batch
from gait_core.metrics.labels import label_codes, take_codes
from gait_core.silhouettes import LABELS, SilhouetteCycle, component_groups
from gait_core.silhouettes.matching import PACKED_BYTES, fused_distances, pack_components
from gait_core.silhouettes.rendering import RENDERING_LANDMARKS, as_silhouette_cycle
from gait_core.silhouettes.sequence import SILHOUETTE_CYCLE_FRAMES

_QUANTILES = {"median": 0.5, "min": 0.0, "max": 1.0}
FUSIONS = (*_QUANTILES, "weighted")

# Eight weights are settled long before a large gallery is used up.
_LEARNING_WALKERS, _LEARNING_TAKES = 100, 5
# About what a shift of one pixel does to a limb's distance. Without a floor, a component that
# hardly differs between walkers would outweigh the rest by varying less still.
_VARIANCE_FLOOR = 0.2**2
_CLEAR_CONTRAST = 0.25  # how much further apart walkers must be than the halves of one take


class Components(Method):
    """1 - intersection over union for each component, fused in each frame and then averaged.

    `fusion` is "weighted", "median", "min", "max", or the name of one component to use alone.
    Templates are bit masks: compare and pool them only through this class.
    """

    title = "Body components"
    kinds = ("skeleton", "silhouette")
    landmarks = RENDERING_LANDMARKS
    euclidean = False

    def __init__(self, fusion: str = "weighted") -> None:
        self.fusion = fusion

    def check_parameters(self) -> None:
        choices = [*FUSIONS, *(component_groups(False) | component_groups(True))]
        if self.fusion not in choices:
            raise GaitError(f"fusion must be one of {', '.join(choices)}")

    def fit(
        self, cycles: Sequence[Cycle | SilhouetteCycle], walkers: Any = None, takes: Any = None
    ) -> Self:
        """Weight each component by how well it alone tells these walkers, or takes, apart."""
        self.check_parameters()
        batch = Batch.of(cycles)
        self.merged_ = any(map(has_merged_sides, batch))
        walks, owners = _learning_walks(batch, walkers, takes)
        sample = self.transform(batch.part(np.concatenate(walks)))
        templates = np.split(sample, np.cumsum([len(rows) for rows in walks[:-1]], dtype=int))
        pooled = np.array([self.pool(walk) for walk in templates])
        first, second = np.triu_indices(len(walks), 1)
        distances = self._alone(pooled, pooled)[:, first, second]
        same = owners[first] == owners[second]
        genuine, genuine_variance = _moments(distances[:, same])
        impostor, impostor_variance = _moments(distances[:, ~same])

        variance = genuine_variance + impostor_variance + _VARIANCE_FLOOR
        weights = np.maximum(0, impostor - genuine) / variance
        if not same.any():
            # The halves of one take share their clothes and light, so they are no genuine pair.
            # They still expose a component that is all noise.
            genuine = self._between_halves(templates)
            if not self.merged_:  # or a flickering, half-hidden arm would outweigh steady legs
                weights = impostor / (variance + genuine**2)
            weights *= np.clip((impostor - genuine) / (_CLEAR_CONTRAST * genuine + 1e-9), 0, 1)
        if not weights.any():
            weights = np.ones(len(weights))
        self.weights_ = dict(zip(self._groups(), (weights / weights.sum()).tolist(), strict=True))
        self.midpoints_ = (genuine + impostor) / 2
        return self

    def transform(self, cycles: Sequence[Cycle | SilhouetteCycle]) -> np.ndarray:
        self._require_fitted()
        if not self.merged_ and any(map(has_merged_sides, cycles)):
            raise GaitError("this model tells left from right, which binary masks do not show")
        return Batch.of(cycles).per_cycle(_packed, self.merged_)

    def pool(self, templates: np.ndarray) -> np.ndarray:
        """Each pixel by majority, with neighbouring phases voting too, which removes specks."""
        votes = np.zeros(8 * PACKED_BYTES, np.int32).reshape(SILHOUETTE_CYCLE_FRAMES, -1)
        for template in templates.astype(np.uint8, copy=False):
            votes += np.unpackbits(template).reshape(votes.shape)
        # With sides merged, nothing says which of the two steps a cycle starts on.
        votes += np.roll(votes, len(votes) // 2, axis=0) if self.merged_ else votes
        votes = 2 * votes + np.roll(votes, 1, axis=0) + np.roll(votes, -1, axis=0)
        return np.packbits(votes >= 4 * len(templates))

    def template_distances(self, probes: np.ndarray, gallery: np.ndarray) -> np.ndarray:
        self._require_fitted()
        distances = fused_distances(probes, gallery, *self._rule())[0]
        return np.nan_to_num(distances, copy=False, nan=1)

    def explain(self, probe: np.ndarray, match: np.ndarray) -> dict[str, float]:
        """Each component's weighted margin: above 0 where it is nearer to genuine than impostor."""
        self._require_fitted()
        margins = np.nan_to_num(self.midpoints_ - self._alone(probe[None], match[None])[:, 0, 0])
        return {
            member: float(self.weights_[name] * margin / len(members))
            for (name, members), margin in zip(self._groups().items(), margins, strict=True)
            for member in members
        }

    def _groups(self) -> dict[str, tuple[str, ...]]:
        return component_groups(self.merged_)

    def _selectors(self) -> np.ndarray:
        """(components, 8): each row picks one component's place in a template."""
        return np.eye(len(LABELS))[[LABELS[group[0]] - 1 for group in self._groups().values()]]

    def _alone(self, probes: np.ndarray, gallery: np.ndarray) -> np.ndarray:
        return fused_distances(probes, gallery, self._selectors(), np.empty(0))

    def _between_halves(self, walks: list[np.ndarray]) -> np.ndarray:
        """Each component's mean distance between the odd and the even cycles of a walk."""
        halves = [(walk[::2], walk[1::2]) for walk in walks if len(walk) > 1]
        distances = [self._alone(self.pool(a)[None], self.pool(b)[None]) for a, b in halves]
        return _moments(np.reshape(distances, (-1, len(self._groups()))).T)[0]

    def _rule(self) -> tuple[np.ndarray, np.ndarray]:
        """The weights and quantiles that `fused_distances` takes."""
        if self.fusion in _QUANTILES:
            return np.empty((0, len(LABELS))), np.array([_QUANTILES[self.fusion]])
        if self.fusion not in ("weighted", *self.weights_):
            raise GaitError(f"these cycles have the components {', '.join(self.weights_)}")
        shares = self.weights_ if self.fusion == "weighted" else {self.fusion: 1}
        weights = np.array([[shares.get(name, 0) for name in self._groups()]])
        return weights @ self._selectors(), np.empty(0)


def has_merged_sides(cycle: Cycle | SilhouetteCycle) -> bool:
    return isinstance(cycle, SilhouetteCycle) and cycle.side is None


def _packed(cycles: Batch, merged: bool) -> np.ndarray:
    templates = np.empty((len(cycles), PACKED_BYTES), np.uint8)
    for template, cycle in zip(templates, cycles, strict=True):
        template[:] = pack_components(as_silhouette_cycle(cycle).labels, merged)
    return templates


def _learning_walks(cycles: Batch, walkers: Any, takes: Any) -> tuple[list[np.ndarray], np.ndarray]:
    """The rows of each walk to learn from, and whose it is, whatever order the cycles came in."""
    walkers, takes = label_codes(walkers, len(cycles)), take_codes(takes, len(cycles))
    classes = walkers if walkers.max() > 0 else takes
    rows: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for row in sorted(range(len(cycles)), key=lambda i: (cycles[i].start, cycles[i].duration_s)):
        if classes[row] >= 0:
            rows[classes[row]][takes[row]].append(row)
    walks, owners = [], []
    for owner, by_take in enumerate(list(rows.values())[:_LEARNING_WALKERS]):
        own = [np.array(take) for take in by_take.values()][:_LEARNING_TAKES]
        walks += own
        owners += [owner] * len(own)
    return walks, np.array(owners)


def _moments(distances: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance of each row, leaving out NaN; 0 where there is nothing."""
    known = np.isfinite(distances)
    counts = np.maximum(1, known.sum(axis=1))
    mean = np.nansum(distances, axis=1, dtype=float) / counts
    return mean, np.nansum((distances - mean[:, None]) ** 2, axis=1) / counts
