import json
from dataclasses import asdict, replace
from itertools import pairwise

import numpy as np
import pytest
from scipy.spatial.distance import cdist

import gait_core
from gait_core.errors import GaitError
from gait_core.experiments import Dataset, Evaluation, Request, Upload
from gait_core.experiments.clusterability import k_medoids
from gait_core.experiments.missing_joints import GROUPS, body_parts
from gait_core.experiments.noise import AddNoise
from gait_core.methods import METHODS, Batch
from gait_core.skeletons import BODY
from tests.studies import folder_walks, shuffled, synthetic_walks

WALKS = synthetic_walks()
DATA = Dataset.of(WALKS)
OTHERS = {w: c for w, c in synthetic_walks(16).items() if w.walker not in DATA.labels}


def rows(data=DATA, learning=None, uploads=None, **request):
    return Evaluation(Request(**request), data, learning, uploads).rows()


def cycles_of(labels):
    chosen = DATA.rows_of(labels)
    return [DATA.cycles[row] for row in chosen], DATA.walkers[chosen], DATA.takes[chosen]


@pytest.mark.parametrize("all_pairs", [False, True])
def test_a_row_is_what_the_recorded_split_gives_by_hand(all_pairs):
    methods = ["mmc", "ball", "jiang", "ahmed-dtw"]
    for row in rows(methods=methods, learning_walkers=4, all_pairs=all_pairs):
        assert not set(row["learning_labels"]) & set(row["evaluation_labels"])
        model = gait_core.method(row["method"]).fit(*cycles_of(row["learning_labels"]))
        cycles, walkers, takes = cycles_of(row["evaluation_labels"])
        distances, takes = model.distances(cycles, cycles), None if all_pairs else takes
        scores = gait_core.separability(distances, walkers, takes, "precomputed")
        for name in ("roc_auc", "pr_auc", "eer", "rank1", "mean_ap", "genuine_pairs"):
            assert row[name] == pytest.approx(getattr(scores, name), abs=1e-4)


def test_the_suite_gives_the_same_json_whatever_the_order_the_process_or_the_ids():
    request = Request("paper-suite", ["mmc", "preis"], seed=3)
    evaluation = Evaluation(request, DATA)
    cells = [cell for group in evaluation.plan() for cell in group]
    results = [asdict(evaluation.run(cell)) for cell in cells]
    assert json.loads(json.dumps(results, allow_nan=False)) == results
    assert len(cells) == 2 * (1 + 1 + 5 + 22) + 20 + 14
    assert not any(result["row"]["error"] for result in results)

    renumbered = {replace(w, recording=-w.recording): c for w, c in reversed(WALKS.items())}
    saved = Request(**json.loads(json.dumps(asdict(request))))
    for index in np.random.default_rng(0).permutation(len(cells))[:25]:
        fresh = Evaluation(saved, Dataset.of(renumbered))
        assert asdict(fresh.run(json.loads(json.dumps(cells[index])))) == results[index]


def test_seeds_and_repeats_draw_different_splits():
    found = [row for seed in (0, 1) for row in rows(methods=["ali"], repeats=2, seed=seed)]
    assert len({tuple(row["learning_labels"]) for row in found}) == 4


@pytest.mark.parametrize("common_skeleton", [False, True])
def test_walkers_outside_the_learning_side_teach_nothing(common_skeleton):
    request = {"methods": ["mmc", "dikovski"], "learning_walkers": 3, "evaluation_walkers": 5}
    before = rows(**request, common_skeleton=common_skeleton)
    used = before[0]["learning_labels"] + before[0]["evaluation_labels"]
    giants = {
        walk: [c if walk.walker in used else replace(c, positions=3 * c.positions) for c in cycles]
        for walk, cycles in WALKS.items()
    }
    assert rows(Dataset.of(giants), **request, common_skeleton=common_skeleton) == before


def test_the_common_skeleton_takes_away_what_bone_lengths_know():
    own, common = (rows(methods=["bone-lengths"], common_skeleton=on)[0] for on in (False, True))
    assert own["roc_auc"] > 0.95
    assert common["roc_auc"] == pytest.approx(0.5, abs=0.05)


@pytest.mark.parametrize("name", METHODS)
def test_shuffling_walkers_among_takes_sends_every_method_to_chance(name):
    data = Dataset.of(shuffled(synthetic_walks(20, 4, 3.5)))
    (row,) = rows(data, methods=[name], learning_walkers=5)
    assert row["roc_auc"] == pytest.approx(0.5, abs=0.1)
    assert row["rank1"] < row["chance_rank1"] + 0.12


def test_learning_size_moves_one_walker_at_a_time():
    found = rows(experiment="learning-size", methods=["ali"])
    assert [(r["learning_walkers"], r["evaluation_walkers"]) for r in found] == [
        (size, 12 - size) for size in range(2, 7)
    ]
    for before, after in pairwise(found):
        (moved,) = set(before["evaluation_labels"]) - set(after["evaluation_labels"])
        assert set(after["learning_labels"]) == {*before["learning_labels"], moved}


def test_a_learning_study_leaves_out_anyone_who_may_be_evaluated():
    walk = next(iter(WALKS))
    data = Dataset.of({replace(w, digest=str(w.recording)): c for w, c in WALKS.items()})
    copy = replace(walk, walker="alias", digest=str(walk.recording))
    learning = Dataset.of(OTHERS | {walk: WALKS[walk], copy: WALKS[walk]})
    (row,) = rows(data, learning, methods=["mmc"])
    others = Dataset.of(OTHERS)
    assert (row["learning_labels"], row["evaluation_labels"]) == (others.labels, DATA.labels)
    templates = gait_core.method("mmc").fit(others.cycles, others.walkers).transform(DATA.cycles)
    assert row["eer"] == pytest.approx(
        gait_core.separability(templates, DATA.walkers, DATA.takes).eer
    )


def test_a_method_that_lacks_its_joints_says_so_and_the_others_go_on():
    (complete,) = rows(methods=["mmc"])
    found = rows(experiment="missing-joints", methods=["mmc", "ball"])
    by_cell = {(row["method"], row["excluded_kind"], row["excluded"]): row for row in found}
    assert "left_knee" in by_cell["ball", "group", "legs"]["error"]
    assert by_cell["ball", "group", "legs"]["roc_auc"] is None
    assert by_cell["ball", "group", "arms"]["roc_auc_percent"] == pytest.approx(100)
    legless = by_cell["mmc", "group", "legs"]
    assert legless["dbi"] != complete["dbi"]
    assert legless["dbi_percent"] == pytest.approx(100 * complete["dbi"] / legless["dbi"])
    assert legless["silhouette_percent"] == pytest.approx(
        100 * (legless["silhouette"] + 1) / (complete["silhouette"] + 1)
    )


def test_groups_of_joints_are_the_papers_on_its_own_skeleton(unpacked):
    parts = body_parts(gait_core.read(next(unpacked("cmu-amc").rglob("07_01.amc"))).skeleton)
    expected = {
        "pelvis": "root lhipjoint rhipjoint",
        "left leg": "lfemur ltibia lfoot ltoes",
        "right arm": "rhumerus rradius rwrist rhand rfingers rthumb",
        "torso": "lowerback upperback thorax lowerneck upperneck lclavicle rclavicle",
    }
    for group, names in expected.items():
        assert {joint for joint in parts if parts[joint] in GROUPS[group]} == set(names.split())


def test_noise_has_the_stated_share_and_range():
    cycles, moving = Batch(DATA.cycles), np.s_[:, :, BODY.joints.index("pelvis") + 1 :]
    clean, multiplied, substituted = (
        np.array([cycle.positions for cycle in side])[moving]
        for side in (
            cycles,
            *(AddNoise(k, 30, (0,))(cycles) for k in ("multiplied", "substituted")),
        )
    )
    factors = multiplied[clean != 0] / clean[clean != 0]
    assert np.quantile(factors, [0, 0.25, 1]) == pytest.approx([0.7, 0.85, 1.3], abs=0.01)
    changed = substituted != clean
    assert changed.mean() == pytest.approx(0.3, abs=0.01)
    spans = ((substituted - clean.min(axis=(0, 1))) / np.ptp(clean, axis=(0, 1)))[changed]
    assert np.quantile(spans, [0, 0.25, 1]) == pytest.approx([0, 0.25, 1], abs=0.01)


def test_wholly_substituted_data_scores_at_chance():
    found = rows(experiment="noise", methods=["raw"], options={"percents": [0, 100]})
    scores = {(row["noise"], row["noise_percent"]): row["roc_auc"] for row in found}
    assert scores["substituted", 0] == scores["multiplied", 0] > 0.9
    assert scores["substituted", 100] == pytest.approx(0.5, abs=0.05)


def test_distinct_walkers_cluster_by_means_and_by_medoids():
    for row in rows(experiment="clusterability", methods=["bone-lengths", "sedmidubsky"]):
        assert row["f_measure"] > 0.7 > 0.15 > row["chance_f_measure"]
    points = np.repeat([0, 10, 20], 4)[:, None] + np.linspace(0, 1, 12)[:, None]
    clusters = k_medoids(cdist(points, points), 3, np.random.default_rng(0)).reshape(3, 4)
    assert sorted(clusters.tolist()) == [[0] * 4, [1] * 4, [2] * 4]


def test_uploads_are_scored_as_the_built_in_method_that_made_them():
    keys = [(walk.recording, i) for walk in reversed(WALKS) for i in range(walk.cycle_count)]
    cycles = [cycle for walk in reversed(WALKS) for cycle in WALKS[walk]]
    templates = gait_core.method("raw").fit(cycles).transform(cycles)
    uploads = {
        "templates": Upload(templates, keys),
        "distances": Upload(cdist(templates, templates), keys, precomputed=True),
    }
    built_in, *uploaded = rows(methods=["raw"], uploads=uploads)
    assert [row["method"] for row in uploaded] == list(uploads)
    for row in uploaded:
        for name in ("roc_auc", "pr_auc", "eer", "rank1", "silhouette"):
            assert row[name] == pytest.approx(built_in[name], abs=1e-5)
    with pytest.raises(GaitError, match="no row for 1 of"):
        rows(uploads={"short": Upload(templates[1:], keys[1:])})


def unopened(walks, **facts):
    return Dataset(walks, load_cycles=pytest.fail, skeletons=[BODY], **facts)


def test_planning_loads_no_cycles_and_keeps_shared_work_together():
    groups = Evaluation(Request("paper-suite"), unopened(WALKS)).plan()
    assert {len(group) for group in groups if group[0]["experiment"] != "missing-joints"} == {10}


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"experiment": "nope"}, "no experiment"),
        ({"methods": ["nope"]}, "no method"),
        ({"learning_walkers": 9, "evaluation_walkers": 55}, "too few walkers"),
        ({"learning_walkers": 11}, "too few walkers"),
        ({"evaluation_walkers": 12}, "too few walkers"),
        ({"learning_walkers": 1, "methods": ["mmc"]}, "at least 2 learning"),
        ({"evaluation_walkers": 1}, "2 evaluation"),
        ({"repeats": 0}, "repeats"),
        ({"seed": -1}, "seed"),
        ({"parameters": {"mmc": {"variance": None}}}, "a number"),
        ({"parameters": {"mmc": [1]}}, "by method"),
        ({"parameters": {"ali": {}}}, "not being run"),
        ({"options": {"depth": 1}}, "no setting"),
        ({"experiment": "noise", "options": {"percents": [[1]]}}, "whole numbers"),
    ],
)
def test_an_impossible_request_is_refused_with_the_reason(request_, cause):
    with pytest.raises(GaitError, match=cause):
        Evaluation(Request(**request_), unopened(WALKS)).plan()


def test_data_that_cannot_answer_is_refused_with_the_reason():
    one_take_each = unopened([replace(walk, take="only") for walk in WALKS])
    assert Evaluation(Request(all_pairs=True), one_take_each).plan()
    for request, data, cause in [
        (Request(), one_take_each, "two takes"),
        (Request(), unopened([]), "too few walkers"),
        (Request(methods=["mmc"]), unopened(WALKS, kind="silhouette"), "silhouette"),
    ]:
        with pytest.raises(GaitError, match=cause):
            Evaluation(request, data).plan()


def test_mmc_on_real_kinect_walks(unpacked):
    data = Dataset.of(folder_walks(unpacked("kgbd-001-064")))
    found = rows(data, methods=["mmc"], learning_walkers=9, evaluation_walkers=55, repeats=5)
    assert np.mean([row["roc_auc"] for row in found]) >= 0.72
