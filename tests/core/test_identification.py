import json

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist, pdist
from sklearn.metrics import adjusted_rand_score
from sklearn.preprocessing import normalize

import gait_core
from gait_core.errors import GaitError
from gait_core.identification import (
    Calibration,
    assign,
    calibrate,
    cluster,
    mislabelled,
    search,
    walker_map,
)
from gait_core.identification.linkage import agglomerate
from gait_core.methods import Method

SIGNATURE = gait_core.method("signature")


class CityBlock(Method):
    euclidean = False

    def template_distances(self, probes, gallery):
        return cdist(probes, gallery, "cityblock")


any_model = pytest.mark.parametrize("model", [SIGNATURE, Method(), CityBlock()], ids=str)


def crowd(walkers=12, each=4, noise=0.3, seed=0):
    """Unit templates and their walkers. A walker is the same in every crowd."""
    labels = np.repeat(np.arange(walkers), each)
    people = np.random.default_rng(99).normal(size=(walkers, 64))
    templates = people[labels] + np.random.default_rng(seed).normal(0, noise, (len(labels), 64))
    return normalize(templates).astype(np.float32), labels


@any_model
def test_search_is_exact_and_leaves_out_the_take(model):
    templates, _ = crowd()
    rows, distances = search(model, templates[0], templates, 5, np.arange(48) < 2)
    expected = cdist(templates[:1], templates, "euclidean" if model.euclidean else "cityblock")[0]
    assert rows.tolist() == (np.argsort(expected[2:])[:5] + 2).tolist()
    np.testing.assert_allclose(distances, expected[rows], atol=1e-5)
    assert not len(search(model, templates[0], templates[:1], excluded=np.array([True]))[0])


@pytest.mark.parametrize("rate", [0.0005, 0.01, 0.2])
def test_the_threshold_gives_its_false_match_rate_on_other_walkers(rate):
    templates, walkers = crowd(1600, 2)
    calibration = calibrate(Method(), templates[:2400], walkers[:2400])
    threshold = Calibration.from_json(json.loads(json.dumps(calibration.to_json()))).threshold(rate)
    assert (pdist(templates[2400::2]) <= threshold).mean() == pytest.approx(rate, rel=0.4)
    assert calibration.false_match_rate(threshold) == pytest.approx(rate, rel=0.01)
    assert calibration.genuine.max() < threshold


def test_a_search_accepts_nothing_unless_its_nearest_passes_a_stricter_rate():
    calibration = calibrate(Method(), *crowd(40))
    usual, strict = calibration.threshold(0.01), calibration.threshold(0.002)
    assert calibration.for_search(0.99 * strict).threshold(0.01) == usual
    nearest = (usual + strict) / 2
    doubtful = calibration.for_search(nearest)
    assert doubtful.threshold(0.01) < nearest <= doubtful.threshold(0.05)
    assert 0.01 < doubtful.false_match_rate(nearest) < 0.05


def test_calibration_pairs_neither_one_take_nor_the_unlabelled():
    templates = np.array([[0.0], [1], [3], [10], [50]])
    found = calibrate(Method(), templates, np.array([0, 0, 0, 1, -1]), np.array([7, 7, -1, -1, -1]))
    assert (found.genuine.tolist(), found.impostor.tolist()) == ([2, 3], [7, 9, 10])


def test_with_no_impostors_only_signature_accepts_anything():
    templates, walkers = crowd(1, 3)
    assert calibrate(Method(), templates, walkers).threshold() == 0
    assert pdist(templates).max() < calibrate(SIGNATURE, templates, walkers).threshold() < 1
    with pytest.raises(GaitError, match="false-match rate"):
        calibrate(SIGNATURE, templates, walkers).threshold(0)


def test_one_cycle_is_allowed_further_than_a_whole_walk():
    (templates, walkers), (cycles, _) = crowd(), crowd(noise=1, seed=1)
    whole = calibrate(SIGNATURE, templates, walkers)
    assert calibrate(SIGNATURE, templates, walkers, probes=cycles).threshold() > whole.threshold()


@given(st.integers(2, 80), st.integers(0, 1000), st.floats(0.5, 4))
def test_agglomeration_is_scipys_average_linkage(count, seed, height):
    points = np.random.default_rng(seed).normal(size=(count, 3))
    tree = agglomerate(points, np.arange(count), np.zeros(count, bool), height)
    expected = fcluster(linkage(points, "average", "sqeuclidean"), height**2, "distance")
    assert adjusted_rand_score(tree.cut(height), expected) == 1


@any_model
def test_clusters_find_the_walkers_and_new_recordings_join_them(model):
    templates, walkers = crowd()
    found = cluster(model, templates)
    assert found.labels.tolist() == walkers.tolist()
    new, _ = crowd(14, 1, seed=1)
    assert assign(model, new, templates, found.labels, found.cut).tolist() == [*range(12), -1, -1]


def test_a_large_study_searched_by_cells_gives_the_same_clusters_and_a_true_map(monkeypatch):
    templates, walkers = crowd(600, noise=0.5)
    groups = np.full(len(walkers), -1)
    groups[:2] = 0, 1
    exact = cluster(SIGNATURE, templates, groups=groups).labels
    monkeypatch.setattr("gait_core.identification.linkage._EXACT_PAIRS", 10_000)
    labels = cluster(SIGNATURE, templates, groups=groups).labels
    assert labels[0] != labels[1]
    assert adjusted_rand_score(labels, exact) > 0.99
    places = walker_map(SIGNATURE, templates)
    assert (walkers[KDTree(places).query(places, 2)[1][:, 1]] == walkers).mean() > 0.8


def test_signature_clusters_may_be_everyone_or_no_two():
    assert cluster(SIGNATURE, crowd(1, 8)[0]).labels.max() == 0
    assert cluster(SIGNATURE, crowd(20, 1)[0]).labels.max() == 19


def test_walkers_are_found_although_a_foreign_sensor_makes_them_all_alike():
    templates, walkers = crowd()
    assert cluster(SIGNATURE, normalize(templates + 0.5)).labels.tolist() == walkers.tolist()


def test_clusters_keep_takes_whole_and_a_persons_decisions_above_all():
    templates, _ = crowd()
    takes, groups = np.full((2, 48), -1)
    takes[[0, 1]], groups[[0, 1]] = 3, [0, 1]  # a split through a take
    groups[4:12] = 2  # a merge of two walkers
    takes[[12, 20]] = 4
    labels = cluster(SIGNATURE, templates, takes, groups).labels
    assert labels[0] != labels[1]
    assert {labels[2], labels[3]} <= {labels[0], labels[1]}
    assert len(set(labels[4:12])) == 1
    assert labels[12] == labels[20]


@any_model
@pytest.mark.parametrize("count", [0, 1, 2, 3, 30])
def test_few_or_identical_recordings_break_nothing(model, count):
    templates = np.repeat(crowd(1, 1)[0], count, axis=0)
    labels = cluster(model, templates).labels
    assert labels.tolist() == [0] * count
    assert np.isfinite(walker_map(model, templates)).all()
    assert mislabelled(model, templates, np.arange(count) % 2) == []


@any_model
def test_the_map_keeps_a_walkers_recordings_together(model):
    templates, walkers = crowd(40)
    places = walker_map(model, templates)
    assert np.abs(places).max() <= 1.001
    nearest = np.argsort(cdist(places, places), axis=1)[:, 1]
    assert (walkers[nearest] == walkers).mean() > 0.95


@any_model
def test_a_wrong_label_is_found_even_when_its_whole_take_bears_it(model):
    templates, walkers = crowd()
    takes = np.arange(48)
    walkers[[0, 1]], takes[[0, 1]], walkers[47] = 5, 0, -1
    suspects = mislabelled(model, templates, walkers, takes)
    assert sorted((suspect.row, suspect.walker) for suspect in suspects) == [(0, 0), (1, 0)]
