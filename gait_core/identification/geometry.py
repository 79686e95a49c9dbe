"""Any method's templates as points, and the mean distances between groups of points."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from gait_core.methods import Method
from gait_core.methods.signature.discriminants import class_means
from gait_core.metrics.labels import label_codes
from gait_core.metrics.spaces import BLOCK_SIZE, row_blocks

_REFERENCES = 200


def as_points(model: Method, templates: np.ndarray) -> np.ndarray:
    """Centred float32 points whose Euclidean distances are the method's, or close to them.

    For a method with a distance of its own, that is classical scaling from a few references.
    """
    if model.euclidean:
        return (templates - templates.mean(axis=0)).astype(np.float32, copy=False)
    chosen = np.random.default_rng(0).permutation(len(templates))[:_REFERENCES]
    squares = model.template_distances(templates, templates[chosen]).astype(np.float64) ** 2
    products = (squares[chosen].mean(axis=0) - squares) / 2
    products -= products.mean(axis=1, keepdims=True)
    variances, axes = np.linalg.eigh(products[chosen])
    kept = variances > max(1e-6 * variances[-1], 0)
    return (products @ axes[:, kept] / np.sqrt(variances[kept])).astype(np.float32)


@dataclass
class Groups:
    """Sets of points, each held as all that mean squared distances between them depend on."""

    centres: np.ndarray
    mean_squares: np.ndarray  # of the points' norms

    @classmethod
    def of(cls, points: np.ndarray, labels: np.ndarray | None = None) -> Self:
        """By labels numbered from 0, or else a group for each point."""
        squares = np.einsum("ij,ij->i", points, points)
        if labels is None:
            return cls(points, squares)
        return cls(class_means(points, labels), class_means(squares, labels))

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, rows: slice | np.ndarray) -> Self:
        return type(self)(self.centres[rows], self.mean_squares[rows])

    def squared_distances(self, others: Groups) -> np.ndarray:
        """(these, others): the mean over all pairs of their points."""
        if len(self) <= len(others):  # scale the smaller side
            squares = (-2 * self.centres) @ others.centres.T
        else:
            squares = self.centres @ (-2 * others.centres).T
        squares += others.mean_squares
        squares += self.mean_squares[:, None]
        return squares


def whole_takes(takes: np.ndarray | None, count: int) -> np.ndarray:
    """Takes numbered from 0, where a recording with none is a take of its own."""
    own = -1 - np.arange(count)
    return label_codes(own if takes is None else np.where(takes < 0, own, takes))


def blocks(count: int, width: int) -> list[slice]:
    """Runs of rows that are tall enough for a fast matrix product, and still take little memory."""
    return row_blocks(0, count, min(width, BLOCK_SIZE // 256))
