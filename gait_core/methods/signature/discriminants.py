"""The linear map under which cycles of one class point the same way."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

# Features run from -1 to 1, so these hold for any sensor.
_LEAST_VARIANCE = 0.1**2  # of a feature within a class
_USUAL_VARIANCE = 0.2**2
_LEAST_SHRINKAGE = 1 / 3  # of the within-class covariance towards its diagonal
_CYCLES_TO_TRUST = 150  # with this many, the shrinkage is halfway from all to least
_UNSEEN_RATIO = 0.07  # between- to within-class variance where the learning classes show none
_CROWD_RATIO = 150  # the sum of those ratios that a few different people reach


@dataclass(frozen=True)
class Discriminants:
    projection: np.ndarray  # (features, size - 1)
    # A last, constant coordinate. When the learning cycles are all alike, their mean is a person
    # and not a crowd, and the direction from it would be noise: this makes nearness count instead.
    offset: float

    def templates(self, features: np.ndarray) -> np.ndarray:
        offsets = np.full((len(features), 1), self.offset, np.float32)
        return unit_rows(np.hstack([features @ self.projection, offsets]))


def discriminants(
    features: np.ndarray, classes: np.ndarray, size: int, classes_to_trust: int
) -> Discriminants:
    """Whiten within classes, then even out the directions in which the classes differ.

    Body size would otherwise outweigh everything else in a cosine. With `classes_to_trust`
    classes, their differences count at half their size.
    """
    means = class_means(features, classes)
    within = _within_covariance(features - means[classes], len(features) - len(means))
    means -= means.mean(axis=0)
    ratios, axes = eigh(means.T @ means / len(means), within, check_finite=False)
    ratios = ratios.clip(0)
    trusted = ratios * (len(means) / (len(means) + classes_to_trust)) + _UNSEEN_RATIO
    axes *= np.sqrt(trusted) / (1 + trusted)
    principal = np.linalg.eigh(axes.T @ total_covariance(features) @ axes)[1][:, ::-1]
    offset = np.sqrt(max(_CROWD_RATIO - float(ratios.sum()), 0) * _UNSEEN_RATIO)
    return Discriminants(axes @ principal[:, : size - 1], float(offset))


def total_covariance(features: np.ndarray) -> np.ndarray:
    """Of centred features, with a ridge so that it can be inverted."""
    ridge = _USUAL_VARIANCE * np.eye(features.shape[1], dtype=np.float32)
    return features.T @ features / len(features) + ridge


def class_means(values: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The mean row of each class, for classes numbered from 0."""
    shares = (1 / np.bincount(classes)[classes]).astype(np.float32)
    return csr_array((shares, (classes, np.arange(len(classes))))) @ values


def unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)


def _within_covariance(residuals: np.ndarray, freedom: int) -> np.ndarray:
    scatter = residuals.T @ residuals
    variances = (scatter.diagonal() + 5 * _USUAL_VARIANCE) / (freedom + 5) + _LEAST_VARIANCE
    shrinkage = (_CYCLES_TO_TRUST + freedom * _LEAST_SHRINKAGE) / (_CYCLES_TO_TRUST + freedom)
    return scatter * ((1 - shrinkage) / max(freedom, 1)) + np.diag(shrinkage * variances)
