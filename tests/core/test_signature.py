from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

import gait_core
from gait_core.errors import GaitError
from gait_core.experiments import Dataset, Evaluation, Request, Walk
from gait_core.identification import calibrate, cluster
from gait_core.methods import dump_model, load_model
from gait_core.methods.signature import model as signature_module
from gait_core.skeletons import BODY_LANDMARKS, COMPONENTS, Skeleton
from gait_core.synthetic import SyntheticWalker


@cache
def motion(walker, take):
    person = SyntheticWalker.random(walker) if isinstance(walker, int) else walker
    return person.walk(seed=hash((walker, take)) % 2**32, noise_m=0.005)


@cache
def walk(walker, take):
    return gait_core.detect_cycles(motion(walker, take))


def study(walkers, takes=3):
    """Cycles, their walkers and their takes."""
    rows = [
        (cycle, number, f"{number}-{take}")
        for number, walker in enumerate(walkers)
        for take in range(takes)
        for cycle in walk(walker, take)
    ]
    return tuple(map(list, zip(*rows, strict=True)))


def pooled(model, walks):
    return np.array([model.pool(model.transform(cycles)) for cycles in walks])


def lower_body(cycle):
    names = tuple(name for name in BODY_LANDMARKS if name.endswith(("hip", "knee", "ankle")))
    skeleton = Skeleton(names, (), {name: {name: 1.0} for name in names})
    return replace(
        cycle, positions=cycle.skeleton.locate(cycle.positions, names), skeleton=skeleton
    )


@pytest.fixture(scope="module")
def model():
    cycles, _, takes = study(range(10))
    return gait_core.method("signature").fit(cycles, takes=takes)


@pytest.mark.parametrize("labelled", [0, 4, 10])
def test_walkers_takes_or_both_teach_it_to_tell_new_walkers_apart(labelled):
    cycles, walkers, takes = study(range(10))
    walkers = [walker if walker < labelled else None for walker in walkers]
    model = gait_core.method("signature").fit(cycles, walkers, takes)
    cycles, walkers, takes = study(range(10, 16))
    assert gait_core.separability(model.transform(cycles), walkers, takes).eer < 0.02


def test_fit_transform_gives_what_fit_and_then_transform_give():
    cycles, _, takes = study(range(3))
    model = gait_core.method("signature")

    at_once = model.fit_transform(cycles, takes=takes)

    np.testing.assert_allclose(at_once, model.transform(cycles), atol=1e-5)


def test_a_template_is_a_unit_vector_of_its_own_cycle_alone(model):
    cycles = [*walk(0, 0), *map(lower_body, walk(1, 0))]
    templates = model.transform(cycles)
    assert templates.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(templates, axis=1), 1, atol=1e-5)
    alone = [model.transform([cycle])[0] for cycle in cycles]
    np.testing.assert_allclose(templates, alone, atol=1e-4)
    np.testing.assert_array_equal(load_model(dump_model(model)).transform(cycles), templates)


def test_turning_and_moving_a_recording_with_its_sensor_changes_no_template():
    seen = replace(motion(0, 0), sensor_position=np.array([-3.0, 1.0, 3.0]))
    turn, shift = Rotation.from_euler("y", 130, degrees=True).as_matrix(), [4, 0, -7]
    moved = replace(
        seen,
        positions=np.float32(seen.positions @ turn + shift),
        sensor_position=seen.sensor_position @ turn + shift,
    )
    cycles, others = gait_core.detect_cycles(seen), gait_core.detect_cycles(moved)
    model = gait_core.method("signature").fit([*cycles, *walk(1, 0)])
    np.testing.assert_allclose(model.transform(cycles), model.transform(others), atol=2e-3)


def test_a_lower_body_of_another_layout_finds_its_walker_among_whole_bodies(model):
    cycle = walk(0, 0)[0]
    assert model.knows(cycle.skeleton)
    assert not model.knows(lower_body(cycle).skeleton)
    gallery = pooled(model, [walk(walker, 0) for walker in range(10)])
    queries = pooled(model, [list(map(lower_body, walk(walker, 5))) for walker in range(10)])
    assert (model.template_distances(queries, gallery).argmin(axis=1) == range(10)).sum() >= 9


@pytest.mark.parametrize("walkers", [[0], [0, 0, 0], [0, 0, 1], [0, 1, 2]])
def test_a_tiny_unlabelled_study_clusters_and_accepts_sensibly(walkers):
    walks = [walk(walker, take) for take, walker in enumerate(walkers)]
    takes = np.repeat(range(len(walks)), [len(cycles) for cycles in walks])
    model = gait_core.method("signature").fit([c for cycles in walks for c in cycles], takes=takes)
    gallery = pooled(model, walks)
    labels = cluster(model, gallery).labels
    assert labels.tolist() == walkers

    threshold = calibrate(model, gallery, labels).threshold()
    again = model.template_distances(pooled(model, [walk(0, 9)]), gallery)[0]
    assert (again <= threshold).tolist() == [walker == 0 for walker in walkers]
    strangers = pooled(model, [walk(walker, 0) for walker in range(3, 16)])
    assert (model.template_distances(strangers, gallery) <= threshold).mean() < 0.2


@pytest.mark.parametrize(
    ("component", "changes"),
    [
        ("head", lambda k: {"head_tilt_deg": -10 + 10 * k}),
        ("left_arm", lambda k: {"arm_swing_deg": (6 + 8 * k, 16)}),
        ("right_arm", lambda k: {"forearm_m": (0.25, 0.2 + 0.03 * k)}),
        ("torso", lambda k: {"shoulder_width_m": 0.3 + 0.04 * k}),
    ],
)
@pytest.mark.parametrize("labelled", [True, False])
def test_the_one_component_that_differs_leads_the_explanation(component, changes, labelled):
    people = [SyntheticWalker(**changes(k)) for k in range(4)]
    cycles, walkers, takes = study(people)
    model = gait_core.method("signature").fit(cycles, walkers if labelled else None, takes)
    probe, same, other = pooled(model, [walk(people[0], 0), walk(people[0], 1), walk(people[3], 0)])
    in_favour, against = model.explain(probe, same), model.explain(probe, other)
    assert list(against) == list(COMPONENTS)
    assert max(in_favour, key=in_favour.get) == min(against, key=against.get) == component
    assert against[component] < 0 < in_favour[component]
    assert sum(against.values()) == pytest.approx(1 - np.square(probe - other).sum(), abs=1e-4)


def test_a_big_study_is_sampled(monkeypatch):
    monkeypatch.setattr(signature_module, "_MOST_CLASSES", 5)
    monkeypatch.setattr(signature_module, "_MOST_CYCLES", 40)
    cycles, walkers, takes = study(range(10))
    model = gait_core.method("signature", size=32).fit(cycles, walkers)
    templates = model.transform(cycles)
    assert templates.shape == (len(cycles), 32)
    assert gait_core.separability(templates, walkers, takes).rank1 > 0.95


def test_the_order_of_the_cycles_and_the_type_of_the_labels_change_nothing(monkeypatch):
    monkeypatch.setattr(signature_module, "_MOST_CYCLES", 60)
    cycles, walkers, takes = study(range(6))
    forward = gait_core.method("signature").fit_transform(cycles, walkers, takes)
    names = np.array(walkers[::-1]).astype(str)
    backward = gait_core.method("signature").fit(cycles[::-1], names, takes[::-1])
    np.testing.assert_allclose(backward.transform(cycles), forward, atol=1e-4)


def test_a_model_of_lower_bodies_spends_no_part_of_its_templates_on_arms():
    cycles, _, takes = study(range(4))
    legs = gait_core.method("signature").fit(list(map(lower_body, cycles)), takes=takes)
    templates = legs.transform(cycles)
    assert templates[:, :-1].std(axis=0).min() > 0
    np.testing.assert_allclose(legs.transform(list(map(lower_body, cycles))), templates, atol=1e-4)


@pytest.mark.parametrize("subject", ["07", "16"])
def test_one_mocap_subject_is_one_cluster_and_another_is_no_match(unpacked, subject):
    def walks(folder):
        files = sorted(unpacked("cmu-amc").glob(f"{folder}/*.amc"))
        return [found for file in files if (found := gait_core.detect_cycles(gait_core.read(file)))]

    own = walks(subject)
    takes = np.repeat(range(len(own)), [len(cycles) for cycles in own])
    model = gait_core.method("signature").fit([c for cycles in own for c in cycles], takes=takes)
    gallery = pooled(model, own)
    labels = cluster(model, gallery).labels
    assert not labels.any()
    threshold = calibrate(model, gallery, labels).threshold()
    assert (model.template_distances(gallery, gallery) <= threshold).mean() > 0.9
    assert model.template_distances(pooled(model, walks("08")), gallery).min() > threshold


def test_bad_requests_say_why(model):
    with pytest.raises(GaitError, match="size"):
        gait_core.method("signature", size=1)
    with pytest.raises(GaitError, match="no cycles"):
        model.transform([])
    with pytest.raises(GaitError, match="2 labels"):
        gait_core.method("signature").fit(walk(0, 0), ["a", "b"])


def clip_rows(takes, **request):
    walks = [
        Walk((walker, take), f"walker {walker}", len(walk(walker, take)), name=str(take))
        for walker in range(5)
        for take in range(takes)
    ]
    data = Dataset(walks, lambda w: walk(*w.recording), lambda w: motion(*w.recording))
    return Evaluation(Request("short-clips", **request), data).rows()


def test_short_clips_keep_learning_gallery_and_probes_apart():
    signature, raw = clip_rows(takes=4)
    per_walk = (motion(0, 0).frame_count - 20) // 6
    counts = [signature[name] for name in ("learning_clips", "gallery_clips", "probes")]
    assert counts == [5 * per_walk, 10 * per_walk, 5 * per_walk]
    assert signature["rank1"] > 0.95
    assert signature["mean_ap"] > raw["mean_ap"] + 0.2


def test_short_clips_learn_from_the_gallery_when_no_take_is_left():
    (row,) = clip_rows(takes=2, methods=["signature"], options={"frames": 1})
    assert row["learned_from_gallery"]
    assert row["rank1"] > 0.8


@pytest.mark.parametrize(
    ("takes", "request_", "cause"),
    [
        (1, {}, "two takes"),
        (3, {"methods": ["ball"]}, "cannot take short clips"),
        (3, {"options": {"frames": 0}}, "frames"),
    ],
)
def test_short_clips_refuse_what_they_cannot_do(takes, request_, cause):
    with pytest.raises(GaitError, match=cause):
        clip_rows(takes, **request_)


def test_it_far_outdoes_mmc_on_real_kinect_walks(unpacked):
    files = sorted(unpacked("kgbd-001-064").glob("Person0[01]*/*.txt"))
    rows = [
        (cycle, file.parent.name, file)
        for file in files
        for cycle in gait_core.detect_cycles(gait_core.read(file))
    ]
    learning = [*zip(*(row for row in rows if row[1] < "Person010"), strict=True)]
    cycles, walkers, takes = zip(*(row for row in rows if row[1] >= "Person010"), strict=True)
    ours, theirs = (
        gait_core.separability(
            gait_core.method(name).fit(*learning).transform(cycles), walkers, takes
        ).eer
        for name in ("signature", "mmc")
    )
    assert ours < min(0.13, theirs / 2)
