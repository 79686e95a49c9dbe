from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import brentq
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn import metrics as reference

from gait_core import separability
from gait_core.errors import GaitError
from gait_core.metrics import (
    chance_clustering,
    classes,
    clustering_scores,
    ranking,
    spaces,
    tallies,
    verification,
)

seeds = st.integers(0, 10_000)
class_sizes = st.lists(st.integers(1, 9), min_size=2, max_size=8).filter(lambda s: max(s) > 3)


def labelled(seed, sizes, features=3, whole=False):
    """Shuffled templates, walkers and takes. Whole numbers give many ties and duplicates."""
    random = np.random.default_rng(seed)
    walkers = np.repeat(np.arange(len(sizes)), sizes)
    takes = np.arange(len(walkers)) // 2 % 3
    templates = random.normal(size=(len(sizes), features))[walkers]
    templates += random.normal(size=templates.shape)
    order = random.permutation(len(walkers))
    return (templates.round() if whole else templates)[order], walkers[order], takes[order]


def pair_scores(distances, walkers, takes=None):
    first, second = np.triu_indices(len(walkers), 1)
    genuine = walkers[first] == walkers[second]
    kept = ~(genuine & (takes[first] == takes[second])) if takes is not None else slice(None)
    truth, score = genuine[kept], -distances[first, second][kept]
    fpr, tpr, _ = reference.roc_curve(truth, score, drop_intermediate=False)
    eer = brentq(lambda x: np.interp(x, fpr + 1e-9 * tpr, tpr) + x - 1, -1, 2)
    areas = reference.auc(fpr, tpr), reference.average_precision_score(truth, score)
    return pytest.approx((*areas, eer), abs=1e-4)


def search_scores(distances, walkers, takes):
    """Each probe's rank and average precision, one probe at a time."""
    ranks, precisions = [], []
    for row, walker, take in zip(distances, walkers, takes, strict=True):
        allowed = (walkers != walker) | (takes != take)
        nearest = {w: row[allowed & (walkers == w)].min() for w in set(walkers[allowed])}
        if walker in nearest:
            ranks.append(sum(value <= nearest[walker] for value in nearest.values()))
            hits = walkers[allowed] == walker
            precisions.append(reference.average_precision_score(hits, -row[allowed]))
    return np.array(ranks), np.mean(precisions)


@given(seeds, class_sizes, st.booleans(), st.booleans())
def test_separability_equals_scikit_learn(seed, sizes, whole, with_takes):
    templates, walkers, takes = labelled(seed, sizes, whole=whole)
    takes = takes if with_takes else None
    scores = separability(templates, walkers, takes)
    expected = pair_scores(cdist(templates, templates), walkers, takes)
    assert (scores.roc_auc, scores.pr_auc, scores.eer) == expected
    assert scores.dbi == pytest.approx(reference.davies_bouldin_score(templates, walkers), abs=1e-4)
    silhouette = reference.silhouette_score(templates, walkers)
    assert scores.silhouette == pytest.approx(silhouette, abs=1e-4)


@given(seeds, class_sizes, st.booleans())
def test_both_rankings_equal_a_search_for_each_probe(seed, sizes, whole):
    templates, walkers, takes = labelled(seed, sizes, whole=whole)
    distances = cdist(templates, templates)
    ranks, mean_ap = search_scores(distances, walkers, takes)
    both = (
        separability(templates, walkers, takes),
        ranking(distances, walkers, walkers, takes, takes),
    )
    for scores in both:
        assert scores.cmc == pytest.approx([(ranks <= k + 1).mean() for k in range(len(sizes))])
        assert scores.rank1 == pytest.approx((ranks == 1).mean())
        assert scores.mean_ap == pytest.approx(mean_ap, abs=1e-4)
        assert scores.unmatched_probes == len(walkers) - len(ranks)


def test_a_probe_of_a_stranger_is_counted_and_not_scored():
    scores = ranking([[1, 2], [1, 2], [0, 0]], ["a", "b", "c"], ["a", "b"])
    assert (scores.rank1, scores.rank(2), scores.mean_ap) == (0.5, 1, 0.75)
    assert scores.unmatched_probes == 1


@given(seeds, class_sizes)
def test_other_metrics_take_medoids_for_centroids(seed, sizes):
    templates, walkers, _ = labelled(seed, [3 if size == 2 else size for size in sizes])
    distances = squareform(pdist(templates, "minkowski", p=3))
    members = [np.flatnonzero(walkers == walker) for walker in range(len(sizes))]
    medoids = [rows[distances[np.ix_(rows, rows)].sum(axis=1).argmin()] for rows in members]
    scatter = {m: distances[m, rows].mean() for m, rows in zip(medoids, members, strict=True)}
    worst = [
        max((scatter[a] + scatter[b]) / distances[a, b] for b in medoids if b != a) for a in medoids
    ]
    silhouette = reference.silhouette_score(distances, walkers, metric="precomputed")
    for scores in (
        separability(distances, walkers, metric="precomputed"),
        separability(templates, walkers, metric=lambda a, b: cdist(a, b, "minkowski", p=3)),
    ):
        assert (scores.roc_auc, scores.pr_auc, scores.eer) == pair_scores(distances, walkers)
        assert (scores.dbi, scores.silhouette) == pytest.approx((np.mean(worst), silhouette))


AWKWARD = {
    "plain": lambda t: t,
    "tied": np.round,
    "far from the origin": lambda t: t + 1e7,
    "tiny": lambda t: t * 1e-25,
    "one outlier": lambda t: np.vstack([t[:1] * 1e6, t[1:]]),
    "two distant crowds": lambda t: t + 1e3 * (np.arange(len(t)) % 2)[:, None],
    "duplicates": lambda t: np.vstack([t[:500], t[: len(t) - 500]]),
}


@pytest.mark.parametrize("change", AWKWARD.values(), ids=AWKWARD)
def test_the_fast_path_for_many_templates_keeps_within_tolerance(change):
    templates, walkers, takes = labelled(0, [1, 2, 300, *range(10, 40)], features=6)
    templates = change(templates)
    distances = squareform(pdist(templates))
    scores = separability(templates, walkers, takes)
    assert (scores.roc_auc, scores.pr_auc, scores.eer) == pair_scores(distances, walkers, takes)
    assert scores.error_bound < 1e-4
    silhouette = reference.silhouette_score(distances, walkers, metric="precomputed")
    assert scores.silhouette == pytest.approx(silhouette, abs=1e-4)


def test_distances_that_differ_only_in_their_last_digits_are_still_told_apart():
    templates, walkers, _ = labelled(0, [50] * 21)
    distances = squareform(1 + 1e-9 * pdist(templates))
    scores = separability(distances, walkers, metric="precomputed")
    assert (scores.roc_auc, scores.pr_auc, scores.eer) == pair_scores(distances, walkers)


@pytest.mark.parametrize("sizes", [[90, 60, 1], [500, 510]], ids=["sorted", "on a grid"])
def test_in_little_memory_the_error_is_within_the_stated_bound(monkeypatch, sizes):
    templates, walkers, takes = labelled(1, sizes)
    exact = verification(*split_pairs(templates, walkers, takes))
    monkeypatch.setattr(spaces, "BLOCK_SIZE", 5000)
    monkeypatch.setattr(classes, "_MAX_GENUINE_HELD", 2000)
    monkeypatch.setattr(tallies, "MAX_THRESHOLDS", 200)
    monkeypatch.setattr(tallies, "_BATCH_SIZE", 3000)
    scores = separability(templates, walkers, takes)
    assert scores.genuine_pairs == exact.genuine_pairs
    assert scores.silhouette == pytest.approx(
        reference.silhouette_score(templates, walkers), abs=1e-5
    )
    for name in ("roc_auc", "pr_auc", "eer"):
        assert abs(getattr(scores, name) - getattr(exact, name)) <= scores.error_bound < 0.02


def split_pairs(templates, walkers, takes):
    distances, genuine = pdist(templates), pdist(walkers[:, None]) == 0
    return distances[genuine & (pdist(takes[:, None]) > 0)], distances[~genuine]


@pytest.mark.parametrize("sizes", [[20] * 9, [60] * 20])
def test_curves_are_short_and_true(sizes):
    templates, walkers, takes = labelled(2, sizes)
    scores = separability(templates, walkers, takes)
    roc, pr, bars = (scores.curves()[name] for name in ("roc", "pr", "histogram"))
    assert len(roc["fpr"]) <= 150
    assert np.trapezoid(roc["tpr"], roc["fpr"]) == pytest.approx(scores.roc_auc, abs=1e-3)
    assert np.trapezoid(pr["precision"], pr["recall"]) == pytest.approx(scores.pr_auc, abs=0.01)
    edges = [-np.inf, *bars["edges"][1:-1], np.inf]
    for name, side in zip(
        ("genuine", "impostor"), split_pairs(templates, walkers, takes), strict=True
    ):
        assert bars[name] == pytest.approx(np.histogram(side, edges)[0] / len(side), abs=2e-3)


def test_equal_templates_score_at_chance_and_win_no_rank():
    scores = separability(np.ones((6, 2)), list("aabbcc"))
    assert (scores.roc_auc, scores.eer, scores.rank1, scores.silhouette) == (0.5, 0.5, 0, 0)


def test_without_a_genuine_pair_the_pair_scores_are_undefined():
    scores = separability(np.eye(4), list("aabb"), takes=[1, 1, 2, 2])
    assert np.isnan([scores.roc_auc, scores.pr_auc, scores.eer, scores.rank1, scores.mean_ap]).all()
    assert (scores.unmatched_probes, scores.curves()) == (4, {})


@pytest.mark.parametrize(
    ("values", "walkers", "metric", "cause"),
    [
        (np.eye(3), "aaa", "euclidean", "two walkers"),
        (np.eye(3), ["a", "b", None], "euclidean", "walker for every"),
        (np.eye(3), "ab", "euclidean", "2 labels for 3"),
        ([[0], [np.nan]], "ab", "euclidean", "missing"),
        ([1, 2], "ab", "euclidean", "table"),
        (np.ones((2, 3)), "ab", "precomputed", "square"),
        ([[0, 1], [2, 0]], "ab", "precomputed", "symmetric"),
        ([[1, 0.2], [0.2, 1]], "ab", "precomputed", "diagonal"),
    ],
)
def test_bad_input_is_refused_with_its_cause(values, walkers, metric, cause):
    with pytest.raises(GaitError, match=cause):
        separability(values, walkers, metric=metric)


@given(seeds, class_sizes, st.integers(1, 12))
def test_clustering_scores_equal_scikit_learn_and_a_count_of_pairs(seed, sizes, count):
    _, walkers, takes = labelled(seed, sizes)
    clusters = np.random.default_rng(seed).integers(count, size=len(walkers))
    scores = clustering_scores(walkers, clusters)
    table = reference.cluster.contingency_matrix(walkers, clusters)
    assert scores.purity == pytest.approx(table.max(axis=0).sum() / len(walkers))
    assert scores.rand_index == pytest.approx(reference.rand_score(walkers, clusters))
    assert scores.fowlkes_mallows == pytest.approx(
        reference.fowlkes_mallows_score(walkers, clusters)
    )

    pairs = [
        (walkers[a] == walkers[b], clusters[a] == clusters[b])
        for a, b in combinations(range(len(walkers)), 2)
        if (walkers[a], takes[a]) != (walkers[b], takes[b])
    ]
    truth, found = np.transpose(pairs)
    scores = clustering_scores(walkers, clusters, takes)
    assert scores.rand_index == pytest.approx((truth == found).mean())
    assert scores.f_measure == pytest.approx(reference.f1_score(truth, found))
    assert scores.jaccard == pytest.approx(reference.jaccard_score(truth, found))


def test_the_rand_index_is_high_by_chance_among_many_walkers():
    walkers = np.arange(2750) % 55
    chance = chance_clustering(walkers, walkers)
    assert chance.rand_index == pytest.approx(1 - 2 / 55 * 54 / 55, abs=2e-3)
    assert chance.f_measure == pytest.approx(1 / 55, abs=3e-3)


def test_ties_among_rounded_templates_are_settled_as_in_scipy():
    random = np.random.default_rng(0)
    templates, walkers = random.normal(size=(60, 2)).round(1), random.integers(3, size=60)
    genuine, closeness = pdist(walkers[:, None]) == 0, -pdist(templates)
    expected = reference.average_precision_score(genuine, closeness)
    assert separability(templates, walkers).pr_auc == pytest.approx(expected, abs=1e-9)
