"""Covariance of the landmark trajectories, after Kumar and Babu."""

from collections.abc import Callable, Sequence
from math import isqrt

import numpy as np

from gait_core.cycles import Cycle
from gait_core.methods.batch import Batch
from gait_core.methods.coordinates import points_of
from gait_core.methods.geometric import BodyMethod
from gait_core.skeletons import BODY_LANDMARKS

_RIDGE_M2 = 1e-4  # a centimetre squared: there are fewer frames than coordinates


class Kumar(BodyMethod):
    """A template is the logarithm of the covariance matrix, packed so as to keep its norm."""

    title = "Kumar"
    landmarks = BODY_LANDMARKS
    euclidean = False

    def __init__(self, exact: bool = False) -> None:
        self.exact = exact  # generalised eigenvalues for each pair, in place of log-Euclidean

    def transform(self, cycles: Sequence[Cycle]) -> np.ndarray:
        return self._checked(cycles).per_cycle(_log_covariances)

    def template_distances(self, probes: np.ndarray, gallery: np.ndarray) -> np.ndarray:
        if not self.exact:
            return super().template_distances(probes, gallery)
        covariances = _apply(np.exp, _unpack(gallery))
        whiteners = _apply(lambda values: np.exp(-values / 2), _unpack(probes))
        spectra = (np.linalg.eigvalsh(whitener @ covariances @ whitener) for whitener in whiteners)
        return np.array([np.linalg.norm(np.log(values), axis=1) for values in spectra])


def _log_covariances(cycles: Batch) -> np.ndarray:
    """log(I + covariance / ridge), by way of the frames' Gram matrix, which is the smaller."""
    points = cycles.per_cycle(points_of, BODY_LANDMARKS, True)
    paths = np.nan_to_num(points.reshape(*points.shape[:2], -1))  # cycles with gaps are refused
    paths = (paths - paths.mean(axis=1, keepdims=True)) / (paths.shape[1] * _RIDGE_M2) ** 0.5
    gram = paths @ paths.mT
    weights = _apply(lambda values: np.log1p(values.clip(1e-6)) / values.clip(1e-6), gram)
    rows, columns, scale = _triangle(paths.shape[2])
    return (paths.mT @ weights @ paths)[:, rows, columns] * scale


def _triangle(size: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rows, columns = np.triu_indices(size)
    return rows, columns, np.where(rows == columns, 1, np.sqrt(2)).astype(np.float32)


def _unpack(templates: np.ndarray) -> np.ndarray:
    size = isqrt(2 * templates.shape[1])
    rows, columns, scale = _triangle(size)
    matrices = np.empty((len(templates), size, size))
    matrices[:, rows, columns] = matrices[:, columns, rows] = templates / scale
    return matrices


def _apply(function: Callable[[np.ndarray], np.ndarray], matrices: np.ndarray) -> np.ndarray:
    """A function of symmetric matrices, through their eigenvalues."""
    values, vectors = np.linalg.eigh(matrices)
    return (vectors * function(values)[:, None]) @ vectors.mT
