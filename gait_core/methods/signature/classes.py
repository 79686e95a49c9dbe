"""Which cycles count as one person while learning."""

import numpy as np
from scipy.cluster.hierarchy import fcluster, linkage

from gait_core.methods.signature.discriminants import class_means, discriminants, unit_rows

_MOST_CYCLES = 24_000
_MOST_CLASSES = 2_000
_TAKES_TO_TRUST = 150  # few takes differ as much by chance as by person
_LINK_COSINE = 0.55


def first_classes(walkers: np.ndarray, takes: np.ndarray) -> np.ndarray:
    """A class for each walker, and one for each take whose walker is -1."""
    return np.unique(np.where(walkers < 0, len(takes) + takes, walkers), return_inverse=True)[1]


def bounded_sample(classes: np.ndarray) -> np.ndarray:
    """The rows to learn from: all, or a share of the cycles of some of the classes."""
    random = np.random.default_rng(0)
    rows = np.flatnonzero(random.permutation(classes.max() + 1)[classes] < _MOST_CLASSES)
    return np.sort(random.permutation(rows)[:_MOST_CYCLES])


def link_takes(
    features: np.ndarray, classes: np.ndarray, labelled: np.ndarray, size: int
) -> np.ndarray:
    """Join each unlabelled take to the classes that look like the same person.

    Left apart, one person's takes would teach the model to tell them apart.
    """
    if labelled.all() or not classes.any():
        return classes
    templates = discriminants(features, classes, size, _TAKES_TO_TRUST).templates(features)
    tree = linkage(unit_rows(class_means(templates, classes)), "average", "sqeuclidean")
    groups = fcluster(tree, 2 * (1 - _LINK_COSINE), "distance")[classes]
    joined = np.arange(groups.max() + 1) + len(classes)
    joined[groups[labelled]] = classes[labelled]
    return np.unique(np.where(labelled, classes, joined[groups]), return_inverse=True)[1]
