"""The `signature` method: docs/signature.md describes each step."""

from collections.abc import Sequence
from functools import cached_property
from numbers import Integral
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gait_core.cycles import Cycle
from gait_core.errors import GaitError
from gait_core.methods.base import Method
from gait_core.methods.batch import Batch
from gait_core.methods.coordinates import require_skeletons
from gait_core.methods.signature.discriminants import (
    Discriminants,
    Grouping,
    class_means,
    discriminants,
    total_covariance,
    unit_rows,
)
from gait_core.methods.signature.features import (
    channel_scales,
    column_means,
    describe,
    feature_components,
    other_side,
    seen_from_right,
    view_terms,
)
from gait_core.metrics.labels import joint_codes, label_codes, take_codes
from gait_core.skeletons import COMPONENTS, Skeleton

_MOST_CYCLES = 24_000  # to learn from
_MOST_CLASSES = 2000
_MOST_ANCHORS = 1000
_BATCH = 8192  # cycles transformed at a time, to bound memory


class Signature(Method):
    """Learns from walkers, takes or both. Templates have unit length, and rank as cosine does."""

    title = "Signature"

    def __init__(self, size: int = 192) -> None:
        self.size = size  # numbers in a template

    def check_parameters(self) -> None:
        if not isinstance(self.size, Integral) or not 2 <= self.size <= 256:
            raise GaitError("size must be a whole number from 2 to 256")

    def fit(
        self,
        cycles: Sequence[Cycle],
        walkers: ArrayLike | None = None,
        takes: ArrayLike | None = None,
    ) -> Self:
        self._learn(Batch.of(cycles), walkers, takes)
        return self

    def fit_transform(
        self,
        cycles: Sequence[Cycle],
        walkers: ArrayLike | None = None,
        takes: ArrayLike | None = None,
    ) -> np.ndarray:
        rows, described = self._learn(batch := Batch.of(cycles), walkers, takes)
        if len(rows) < len(batch):
            return self.transform(batch)
        return self._templates(batch, described[np.argsort(rows)])

    def transform(self, cycles: Sequence[Cycle]) -> np.ndarray:
        self._require_fitted()
        cycles = Batch.of(cycles)
        batches = (cycles[start : start + _BATCH] for start in range(0, len(cycles), _BATCH))
        return np.concatenate(
            [self._templates(one, describe(one, self.centres_, self.spreads_)) for one in batches]
        )

    def pool(self, templates: np.ndarray) -> np.ndarray:
        return unit_rows(templates.mean(axis=0))

    def explain(self, probe: np.ndarray, match: np.ndarray) -> dict[str, float]:
        """How much each body component speaks for (above 0) or against a match of two templates.

        That is its share of a template's variance, less its part of the squared distance. So the
        values sum to 1 less the squared distance.
        """
        self._require_fitted()
        projection, inverse, shares = self._explaining
        gap = probe.astype(np.float64) - match
        by_feature = (inverse @ gap[:-1]) * (projection @ gap[:-1])
        parts = feature_components()[:, self.known_] @ by_feature
        values = shares * (1 - gap[-1] ** 2) - parts
        evidence = dict(zip(COMPONENTS, values.tolist(), strict=True))
        if not self.mirrors_:
            return evidence
        return {name: (evidence[name] + evidence[other_side(name)]) / 2 for name in evidence}

    def knows(self, skeleton: Skeleton) -> bool:
        """Whether it learned from this layout. Walkers on another all look alike to it."""
        return list(skeleton.joints) in self.layouts_

    @cached_property
    def _explaining(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """From features to templates, the likeliest way back, and each component's share."""
        projection = self.projection_[: len(self.covariance_)].astype(np.float64)
        pattern = self.covariance_ @ projection
        shares = feature_components()[:, self.known_] @ (projection * pattern).sum(axis=1)
        inverse = pattern @ np.linalg.pinv(projection.T @ pattern, rtol=1e-13)
        return projection, inverse, shares / shares.sum()

    def _learn(
        self, batch: Batch, walkers: ArrayLike | None, takes: ArrayLike | None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Fit, and return the rows that it learned from, with their descriptions."""
        self.__dict__.pop("_explaining", None)
        self.check_parameters()
        walker_of, take_of = label_codes(walkers, len(batch)), take_codes(takes, len(batch))
        classes = np.where(walker_of < 0, len(batch) + take_of, walker_of)
        rows = _learning_rows(batch, classes)
        classes, labelled = label_codes(classes[rows]), walker_of[rows] >= 0

        sample = [batch[row] for row in rows.tolist()]
        self.centres_, self.spreads_, one_build = channel_scales(sample)
        described = describe(sample, self.centres_, self.spreads_)
        features = self._fit_features(sample, described, classes)
        grouping = Grouping(
            classes,
            joint_codes(classes, take_of[rows]),
            float(labelled.mean()),
            one_build and not labelled.any(),
        )
        fitted = discriminants(features, grouping, self.size)

        # A linear map leaves short clips confused, as it cannot allow for the phase of the stride.
        # Likeness to anchors can; they cost on new walkers, so there is one for each confusion.
        templates = fitted.templates(features)
        nearest = (templates @ unit_rows(class_means(templates, classes)).T).argmax(axis=1)
        confused = min(int((labelled & (nearest != classes)).sum()), _MOST_ANCHORS)
        self.anchor_projection_ = fitted.projection
        self.anchors_ = templates[:confused, :-1].copy()
        likeness = self._likeness(features)
        self.mean_likeness_ = likeness.mean(axis=0)
        if confused:
            features = np.hstack([features, likeness - self.mean_likeness_])
            fitted = discriminants(features, grouping, self.size)
        self.projection_, self.offset_ = fitted.projection, fitted.offset
        return rows, described

    def _templates(self, cycles: Sequence[Cycle], described: np.ndarray) -> np.ndarray:
        features = described.compress(self.known_, axis=1)
        features -= self.mean_ + view_terms(cycles) @ self.view_bias_
        self._fill_missing(features)
        likeness = self._likeness(features) - self.mean_likeness_
        fitted = Discriminants(self.projection_, self.offset_)
        return fitted.templates(np.hstack([features, likeness]))

    def _fit_features(
        self, cycles: list[Cycle], features: np.ndarray, classes: np.ndarray
    ) -> np.ndarray:
        """Learn the sensor's bias, and return centred features without it."""
        self.layouts_ = [list(joints) for joints in sorted({c.skeleton.joints for c in cycles})]
        self.mirrors_ = bool(seen_from_right(cycles).any())
        self.known_ = np.isfinite(features).any(axis=0)
        if not self.known_.any():
            raise GaitError("these cycles have no body segment to measure")
        features = features.compress(self.known_, axis=1)
        mean = column_means(features)
        features = np.nan_to_num(features - mean)

        # Only changes of view within a class count, or walkers would be taken for views.
        views = view_terms(cycles)
        changes = views - class_means(views, classes)[classes]
        ridge = (1 + 0.01 * len(cycles)) * np.eye(views.shape[1], dtype=np.float32)
        self.view_bias_ = np.linalg.solve(changes.T @ changes + ridge, changes.T @ features)
        self.mean_ = mean - views.mean(axis=0) @ self.view_bias_
        features -= (views - views.mean(axis=0)) @ self.view_bias_
        self.covariance_ = total_covariance(features)
        return features

    def _fill_missing(self, features: np.ndarray) -> None:
        """Give the features of missing joints the values that the others predict."""
        missing = np.isnan(features)
        patterns = label_codes([row.tobytes() for row in np.packbits(missing, axis=1)])
        for pattern in np.unique(patterns[missing.any(axis=1)]):
            rows = np.flatnonzero(patterns == pattern)
            absent, present = missing[rows[0]], ~missing[rows[0]]
            known = self.covariance_[present]
            weights = np.linalg.solve(known[:, present], known[:, absent])
            features[np.ix_(rows, absent)] = features[np.ix_(rows, present)] @ weights

    def _likeness(self, features: np.ndarray) -> np.ndarray:
        cosines = unit_rows(features @ self.anchor_projection_) @ self.anchors_.T
        return 5 * np.exp(3 * (cosines - 1))


def _learning_rows(cycles: Batch, classes: np.ndarray) -> np.ndarray:
    """All the cycles, or a share of those of some of the classes, shuffled.

    They are first sorted by their content, so that the order they came in changes nothing.
    """
    require_skeletons(cycles)
    heights = [np.fmax.reduce(cycle.positions[0], axis=None) for cycle in cycles]
    rows = np.random.default_rng(0).permutation(np.argsort(heights))
    return rows[label_codes(classes[rows]) < _MOST_CLASSES][:_MOST_CYCLES]
