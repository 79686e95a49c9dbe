"""Distances between samples, a block at a time, so that no full matrix need be held."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from gait_core.errors import GaitError

Metric = str | Callable[[np.ndarray, np.ndarray], np.ndarray]
BLOCK_SIZE = 2**21  # distances
_SINGLE_PRECISION_FROM = 1000  # samples; among fewer, one tie broken by rounding would show
_NARROW = 64  # features


class Space:
    """Samples in a chosen order, under any metric."""

    def __init__(self, points: np.ndarray, metric: Metric) -> None:
        self.points, self.metric = points, metric
        self.measure = metric if callable(metric) else partial(cdist, metric=metric)

    def between(self, rows: slice | np.ndarray, columns: slice | np.ndarray) -> np.ndarray:
        """A new (rows, columns) array."""
        block = self.measure(self.points[rows], self.points[columns])
        if not np.isfinite(block).all():
            raise GaitError("some distances are not finite numbers")
        return np.ascontiguousarray(block, np.promote_types(block.dtype, np.float32))


class EuclideanSpace(Space):
    """Each block is one matrix product, as |a - b|^2 = (-2a, |a|^2, 1) . (b, 1, |b|^2)."""

    def __init__(self, points: np.ndarray) -> None:
        self.points, self.metric = points, "euclidean"
        count, size = points.shape
        # A centre and a scale that round nothing keep whole-number templates exactly tied.
        sample = np.sort(points[:: max(1, count // 31)], axis=0)
        self.scale = 2.0 ** int(np.frexp(float(points.max()) - float(points.min()))[1])
        precision = np.float32 if count >= _SINGLE_PRECISION_FROM else np.float64
        self.terms: np.ndarray = np.ones((count, size + 2), precision)
        np.divide(points - sample[len(sample) // 2], self.scale, out=self.terms[:, :size])
        self.terms[:, -1] = np.einsum("ij,ij->i", self.terms[:, :size], self.terms[:, :size])

    def between(self, rows: slice | np.ndarray, columns: slice | np.ndarray) -> np.ndarray:
        from gait_core.metrics.kernels import take_roots

        terms = self.terms[rows]
        left = -2 * terms
        left[:, -2], left[:, -1] = terms[:, -1], 1
        squares = left @ self.terms[columns].T
        take_roots(squares, terms[:, -1], self.points[rows], self.points[columns], self.scale)
        return squares.astype(np.float32, copy=False)


def space_of(templates: np.ndarray, order: np.ndarray, metric: Metric) -> Space:
    """The samples in `order`. With the metric "precomputed", `templates` holds their distances."""
    if metric in ("seuclidean", "mahalanobis"):  # SciPy would fit these anew on each block
        raise GaitError(f"for {metric} distances, whiten the templates or pass a distance matrix")
    if not callable(metric) and templates.dtype != np.float32:
        templates = templates.astype(np.float64, copy=False)
    if metric == "precomputed":
        return Space(order, lambda rows, columns: templates[rows].take(columns, axis=1))
    # Few and narrow templates are where distances tie, and SciPy's rounding then settles the score.
    small = len(templates) < _SINGLE_PRECISION_FROM and templates.shape[1] <= _NARROW
    if metric == "euclidean" and not small:
        return EuclideanSpace(templates[order])
    return Space(templates[order], metric)


def check_samples(values: np.ndarray, metric: Metric) -> None:
    """Raise GaitError unless these are templates, or under "precomputed" a matrix of distances."""
    if values.ndim != 2 or not values.size or values.dtype.kind not in "biuf":
        raise GaitError("templates must be a table of numbers, with a row for each sample")
    if not np.isfinite([values.min(), values.max()]).all():
        raise GaitError("some templates hold values that are missing or infinite")
    if metric == "precomputed":
        _check_distances(values if values.dtype.kind == "f" else values.astype(np.float64))


def _check_distances(matrix: np.ndarray) -> None:
    if matrix.shape[0] != matrix.shape[1]:
        raise GaitError("a distance matrix must be square")
    tolerance = 1e-3 * matrix.max()
    if matrix.min() < -tolerance or matrix.diagonal().mean() > matrix[0].mean() + tolerance:
        raise GaitError("distances must be 0 or more, and least on the diagonal")
    for rows in row_blocks(0, len(matrix), BLOCK_SIZE // 64):
        if np.abs(matrix[rows, rows.start :] - matrix[rows.start :, rows].T).max() > tolerance:
            raise GaitError("a distance matrix must be symmetric")


def row_blocks(start: int, stop: int, width: int) -> list[slice]:
    """The rows from `start` to `stop`, in runs that fill a block of that width."""
    step = max(1, BLOCK_SIZE // max(1, width))
    return [slice(first, min(first + step, stop)) for first in range(start, stop, step)]
