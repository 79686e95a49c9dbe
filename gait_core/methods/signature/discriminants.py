"""The linear map under which cycles of one class point the same way."""

from dataclasses import dataclass

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array

# Features run from -1 to 1, so these hold for any sensor.
_LEAST_VARIANCE = 0.1**2  # of a feature within a class
_USUAL_VARIANCE = 0.2**2
_LEAST_SHRINKAGE = 0.25  # of the within-class covariance towards its diagonal
_CYCLES_TO_TRUST = 150  # with this many, the shrinkage is halfway from all to least
_REPEATS_TO_TRUST = 30  # takes after each walker's first; with this many, they get half the stress

# A ratio is the variance between classes over that within, along one axis. Each pair is for
# classes that are takes, then walkers. Takes are trusted far less, since many are one person.
_CLASSES_TO_TRUST = 1300, 12  # with this many, ratios count at half their size
_UNSEEN_RATIO = 0.4, 0.1  # added to each, as new people differ in ways that these did not
_UNSEEN_VARIANCE = 1e-2, 1e-5  # likewise added to each feature's, in choosing the axes to keep
_CROWD_RATIO = 280  # the sum of the ratios that two or three different people reach
_ONE_BUILD_FACTOR = 3  # on that sum where all have one build, as one person can walk in many ways


@dataclass(frozen=True)
class Discriminants:
    projection: np.ndarray  # (features, size - 1)
    # A last, constant coordinate. When the learning cycles are all alike, their mean is a person
    # and not a crowd, and the direction from it would be noise: this makes nearness count instead.
    offset: float

    def templates(self, features: np.ndarray) -> np.ndarray:
        offsets = np.full((len(features), 1), self.offset, np.float32)
        return unit_rows(np.hstack([features @ self.projection, offsets]))


@dataclass(frozen=True)
class Grouping:
    """What is known of the learning cycles. Codes count from 0."""

    classes: np.ndarray  # a cycle's walker, or failing that its take
    takes: np.ndarray
    labelled_share: float
    one_build: bool


def discriminants(features: np.ndarray, grouping: Grouping, size: int) -> Discriminants:
    """Whiten within classes, then even out the axes along which the classes differ.

    Body size would otherwise outweigh everything else in a cosine.
    """
    means = class_means(features, grouping.classes)
    count, labelled_share = len(means), grouping.labelled_share
    residuals = _stress_takes(features - means[grouping.classes], grouping.takes, count)
    within = _within_covariance(residuals, len(features) - count)
    means -= means.mean(axis=0)
    ratios, axes = eigh(means.T @ means / count, within, check_finite=False)
    ratios = ratios.clip(0)

    mix = np.array([1 - labelled_share, labelled_share])
    pairs = _CLASSES_TO_TRUST, _UNSEEN_RATIO, _UNSEEN_VARIANCE
    half_trust, unseen, ridge = np.exp(np.log(pairs) @ mix).tolist()
    trusted = ratios * (count / (count + half_trust)) + unseen
    weights = np.sqrt(trusted) / (1 + trusted)
    axes *= weights
    principal = np.linalg.eigh(axes.T @ total_covariance(features, ridge) @ axes)[1][:, ::-1]
    crowd = _CROWD_RATIO / max(count * labelled_share, 1)  # labelled walkers are known to differ
    crowd *= _ONE_BUILD_FACTOR if grouping.one_build else 1
    shortfall = max(crowd - ratios.sum(), 0) * np.average(weights**2, weights=ratios + 1e-3)
    return Discriminants(axes @ principal[:, : size - 1], float(np.sqrt(shortfall)))


def total_covariance(features: np.ndarray, ridge: float = _LEAST_VARIANCE) -> np.ndarray:
    """Of centred features, with a ridge so that it can be inverted."""
    identity = np.eye(features.shape[1], dtype=np.float32)
    return features.T @ features / len(features) + ridge * identity


def class_means(values: np.ndarray, classes: np.ndarray) -> np.ndarray:
    """The mean row of each class, for classes numbered from 0."""
    shares = (1 / np.bincount(classes)[classes]).astype(np.float32)
    return csr_array((shares, (classes, np.arange(len(classes))))) @ values


def unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.maximum(np.linalg.norm(rows, axis=-1, keepdims=True), 1e-12)


def _stress_takes(residuals: np.ndarray, takes: np.ndarray, class_count: int) -> np.ndarray:
    """Up to double what a whole take shares, as that is what a match must bridge."""
    sizes = np.bincount(takes).astype(np.float32)
    repeats = len(sizes) - class_count
    trust = (1 - 1 / sizes) * (repeats / (repeats + _REPEATS_TO_TRUST))
    return residuals + (class_means(residuals, takes) * trust[:, None])[takes]


def _within_covariance(residuals: np.ndarray, freedom: int) -> np.ndarray:
    scatter = residuals.T @ residuals
    variances = (scatter.diagonal() + 5 * _USUAL_VARIANCE) / (freedom + 5) + _LEAST_VARIANCE
    shrinkage = (_CYCLES_TO_TRUST + freedom * _LEAST_SHRINKAGE) / (_CYCLES_TO_TRUST + freedom)
    return scatter * ((1 - shrinkage) / max(freedom, 1)) + np.diag(shrinkage * variances)
