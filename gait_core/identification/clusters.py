"""Walkers found as clusters of recordings, with nobody enrolled."""

from dataclasses import dataclass
from math import inf, isqrt

import numpy as np
from scipy.sparse import csr_array

from gait_core.identification.geometry import Groups, as_points, blocks, whole_takes
from gait_core.identification.linkage import Tree, agglomerate
from gait_core.methods import Method
from gait_core.methods.signature import Signature
from gait_core.methods.signature.discriminants import class_means
from gait_core.metrics.labels import label_codes

_SIGNATURE_LIMIT = 1.0  # a cosine of 0.5, which few strangers reach
_MANY_TAKES = 10
_MOST_SHARED = 0.65  # of the templates' squared length
_CUTS = 24
_SILHOUETTE_SAMPLE, _SILHOUETTE_BLOCK = 1500, 128


@dataclass(frozen=True, eq=False)
class Clusters:
    labels: np.ndarray  # of each recording, from 0 in order of first appearance
    cut: float  # groups were merged up to this root mean squared distance


def cluster(
    model: Method,
    templates: np.ndarray,
    takes: np.ndarray | None = None,
    groups: np.ndarray | None = None,
) -> Clusters:
    """Average linkage, cut where the silhouette is best. A take stays whole.

    `groups` holds a person's decisions, which outrank takes: recordings of one group stay
    together, two groups never join, and -1 is free.
    """
    if not len(templates):
        return Clusters(np.empty(0, np.intp), 0.0)
    groups = np.full(len(templates), -1) if groups is None else groups
    start = _starting_groups(whole_takes(takes, len(templates)), groups)
    apart = np.bincount(start, groups >= 0) > 0
    points, limit = as_points(model, templates), _limit(model, templates, len(apart))
    tree = agglomerate(points, start, apart, limit)
    cut = _best_cut(points, start, tree, limit)
    return Clusters(label_codes(tree.cut(cut)[start]), cut)


def assign(
    model: Method, new: np.ndarray, templates: np.ndarray, labels: np.ndarray, cut: float
) -> np.ndarray:
    """For each new template, the nearest cluster if it lies within the cut, and otherwise -1."""
    found, known = np.full(len(new), -1), labels >= 0
    if not known.any():
        return found
    if not known.all():
        templates, labels = templates[known], labels[known]
    names, codes = np.unique(labels, return_inverse=True)
    clusters = Groups.of(templates, codes) if model.euclidean else None
    for block in blocks(len(new), len(templates)):
        if clusters is None:
            squares = class_means(model.template_distances(templates, new[block]) ** 2, codes).T
        else:
            squares = Groups.of(new[block]).squared_distances(clusters)
        found[block] = np.where(squares.min(axis=1) <= cut**2, names[squares.argmin(axis=1)], -1)
    return found


def _limit(model: Method, templates: np.ndarray, take_count: int) -> float:
    """The distance beyond which two groups are surely different people, where that is known."""
    if not isinstance(model, Signature):
        return inf
    # To a model of another sensor's recordings, everyone looks alike: its scale says nothing.
    shared = np.square(templates[:, :-1].mean(axis=0)).sum()
    return inf if take_count >= _MANY_TAKES and shared > _MOST_SHARED else _SIGNATURE_LIMIT


def _starting_groups(takes: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """The person's groups, each with the free recordings of its takes; then the other takes."""
    count = len(takes)
    group_of_take = np.arange(count)
    decided = groups >= 0
    group_of_take[takes[decided]] = count + groups[decided]
    return label_codes(np.where(decided, count + groups, group_of_take[takes]))


def _best_cut(points: np.ndarray, start: np.ndarray, tree: Tree, limit: float) -> float:
    """The middle of the heights with the best silhouette."""
    if not len(tree.heights):
        return 0.0 if limit == inf else limit
    if limit < inf and len(tree.heights) == tree.size - 1:
        return limit  # all are one walker, which a silhouette cannot say
    top = float(tree.heights.max()) if limit == inf else limit
    cuts = np.linspace(float(tree.heights.min()), top, _CUTS)
    # With no limit, a silhouette is best at setting one outlier against all the rest.
    fewest = max(2, isqrt(tree.size)) if limit == inf else 2
    scores = _silhouettes(points, start, [tree.cut(cut) for cut in cuts], fewest)
    best = cuts[scores == scores.max()]
    return float(best[len(best) // 2]) if scores.max() > -1 else 0.0


def _silhouettes(
    points: np.ndarray, start: np.ndarray, levels: list[np.ndarray], fewest: int
) -> np.ndarray:
    """Of ever coarser clusterings of the `start` groups; -1 for those with too few clusters.

    It is on root mean squared distances, from a sample of the points. A cluster's mean square is
    the mean of its parts', so only those to the starting groups are measured.
    """
    scores, groups = np.full(len(levels), -1.0), Groups.of(points, start)
    levels = [level for level in levels if level.max() + 1 >= fewest]
    parts, steps = start, []
    for labels in (level[start] for level in levels):
        sizes, members = np.bincount(labels), np.unique(parts, return_index=True)[1]
        shares = (np.bincount(parts) / sizes[labels[members]]).astype(np.float32)
        steps.append((labels, sizes, csr_array((shares, (labels[members], parts[members])))))
        parts = labels
    scores[: len(levels)] = 0
    sample = np.random.default_rng(0).permutation(len(points))[:_SILHOUETTE_SAMPLE]
    for rows in np.array_split(sample, -(-len(sample) // _SILHOUETTE_BLOCK)):
        squares = groups.squared_distances(Groups.of(points[rows]))
        for level, (labels, sizes, merging) in enumerate(steps):
            squares = merging @ squares
            scores[level] += _summed_silhouette(squares, labels[rows], sizes) / len(sample)
    return scores


def _summed_silhouette(squares: np.ndarray, labels: np.ndarray, sizes: np.ndarray) -> float:
    """Given the (clusters, points) mean squares. A point alone scores 0."""
    own, size = (labels, np.arange(len(labels))), sizes[labels]
    within, squares[own] = squares[own], np.inf
    outside = np.sqrt(squares.min(axis=0).clip(1e-12))
    squares[own] = within
    inside = np.sqrt(within.clip(0) * size / np.maximum(size - 1, 1))
    return float(((outside - inside) / np.maximum(inside, outside))[size > 1].sum())
