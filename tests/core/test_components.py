from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gait_core.cycles import cut_clips, detect_cycles
from gait_core.errors import GaitError
from gait_core.methods import dump_model, load_model, method
from gait_core.methods.components import FUSIONS
from gait_core.silhouettes import (
    LABELS,
    SilhouetteCycle,
    detect_silhouette_cycles,
    matching,
    read_silhouettes,
)
from gait_core.silhouettes.rendering import as_silhouette_cycle
from gait_core.synthetic import SyntheticWalker
from tests import plain_components
from tests.filming import FPS, film, image_files
from tests.validation.synthetic_components import (
    DIFFERENCES,
    bag_rank1,
    differing_in,
    fitted,
    pooled,
    rendered_walk,
)


@pytest.fixture(scope="module")
def walks():
    return {(w, 0): rendered_walk(SyntheticWalker.random(w), w)[:3] for w in range(4)}


def filmed(frames):
    return detect_silhouette_cycles(read_silhouettes("walk", image_files(frames), FPS))


def blocks(**boxes):
    """A cycle whose every frame shows rectangles: component=(top, left, rows, columns)."""
    labels = np.zeros((16, 128, 88), np.uint8)
    for component, (top, left, rows, columns) in boxes.items():
        labels[:, top : top + rows, left : left + columns] = LABELS[component]
    return SilhouetteCycle(0, 16, "left", 1.0, labels)


@pytest.mark.parametrize("fusion", FUSIONS)
def test_distances_equal_the_plain_boolean_form(walks, fusion, monkeypatch):
    monkeypatch.setattr(matching, "_BLOCK", 5)
    cycles = [cycle for walk in walks.values() for cycle in walk]
    model = fitted(walks, fusion=fusion)
    masks = plain_components.aligned_masks(cycles)
    plain = plain_components.all_pairs(masks, fusion, list(model.weights_.values()))
    np.testing.assert_allclose(model.distances(cycles, cycles), plain, atol=1e-6)


@given(st.integers(0, 10**6), st.sampled_from(FUSIONS))
def test_any_labels_give_the_plain_forms_distances(seed, fusion):
    random = np.random.default_rng(seed)
    present = [random.choice(list(LABELS), random.integers(1, 9)) for _ in range(2)]
    cycles = [blocks(**{name: random.integers(1, 80, 4) for name in names}) for names in present]
    model = method("components", fusion=fusion).fit(cycles)
    weights = list(model.weights_.values())
    plain = plain_components.all_pairs(plain_components.aligned_masks(cycles), fusion, weights)
    np.testing.assert_allclose(model.distances(cycles, cycles), plain, atol=1e-6)


@pytest.mark.parametrize(
    ("fusion", "expected"),
    [("head", 0), ("torso", 0.25), ("left_arm", 1), ("min", 0), ("median", 0.25), ("max", 1)],
)
def test_components_are_aligned_and_those_absent_from_both_are_left_out(fusion, expected):
    first = blocks(head=(0, 40, 9, 9), torso=(20, 30, 40, 12), left_arm=(70, 0, 9, 3))
    second = blocks(head=(5, 10, 9, 9), torso=(30, 50, 40, 16))
    model = method("components", fusion=fusion).fit([first, second])
    assert model.distances([first], [second])[0, 0] == pytest.approx(expected)


@pytest.mark.parametrize("takes", [1, 2])
@pytest.mark.parametrize(("component", "respect"), DIFFERENCES)
def test_the_one_component_that_differs_leads_weights_and_explanations(component, respect, takes):
    walks = differing_in(component, respect)
    model = fitted({key: cycles for key, cycles in walks.items() if key[1] < takes})
    assert max(model.weights_, key=model.weights_.get) == component

    probe, own, stranger = pooled(model, [walks[0, 1], walks[0, 0], walks[5, 0]])
    match, mismatch = model.explain(probe, own), model.explain(probe, stranger)
    assert max(match, key=match.get) == min(mismatch, key=mismatch.get) == component
    assert match[component] > 0 > mismatch[component]


def test_with_one_take_each_a_flickering_component_weighs_less_than_a_steady_one():
    random = np.random.default_rng(0)

    def cycle(walker):
        arm = (60, 0, 4 + 5 * walker + random.integers(12), 3 + random.integers(3))
        return blocks(head=(0, 0, 12 + 3 * walker, 20), left_arm=arm)

    weights = fitted({(w, 0): [cycle(w) for _ in range(2)] for w in range(6)}).weights_
    assert weights["head"] > weights["left_arm"] > 0


def test_a_bag_hurts_median_fusion_less_than_the_whole_silhouette():
    median, whole = bag_rank1("components", fusion="median"), bag_rank1("gei")
    assert median[0] - median[1] < whole[0] - whole[1]


def test_pooling_keeps_what_most_cycles_show():
    usual, odd = blocks(head=(0, 0, 9, 9)), blocks(head=(0, 0, 21, 3), torso=(30, 30, 9, 9))
    model = method("components").fit([usual, odd])
    templates = model.transform([usual, odd, usual])
    assert np.array_equal(model.pool(templates), templates[0])


def test_masks_have_four_components_and_can_be_matched_with_label_images():
    walks = {(walker, 0): filmed(film(walker) > 0) for walker in range(3)}
    model = load_model(dump_model(fitted(walks)))
    assert list(model.weights_) == ["head", "upper_body", "thighs", "lower_legs"]
    gallery = pooled(model, walks.values())
    probes = pooled(model, [filmed(film(walker, take=1) > 0) for walker in range(3)])
    assert model.template_distances(probes, gallery).argmin(axis=1).tolist() == [0, 1, 2]
    assert set(model.explain(probes[0], gallery[0])) == set(LABELS)
    assert model.template_distances(pooled(model, [filmed(film(0))]), gallery).max() < 0.5


def test_a_rendered_skeleton_swings_its_legs_as_in_its_film():
    rendered = rendered_walk(SyntheticWalker(), 0)[0].labels
    seen = filmed(film())[0].labels
    assert set(np.unique(rendered)) == set(range(9))
    for leg in "right_thigh", "right_lower_leg", "left_lower_leg":
        ours, theirs = (
            [np.nonzero(frame == LABELS[leg])[1].mean() for frame in labels]
            for labels in (rendered, seen)
        )
        assert np.abs(np.subtract(ours, theirs)).mean() < 3


def test_the_energy_image_is_the_mean_silhouette(walks):
    cycle = walks[0, 0][0]
    mean = (cycle.labels > 0).reshape(16, 64, 2, 44, 2).mean(axis=(0, 2, 4))
    np.testing.assert_allclose(method("gei").transform([cycle])[0], mean.ravel())


def test_what_cannot_be_done_says_why(walks):
    motion = SyntheticWalker().walk()
    cycle = detect_cycles(motion)[0]
    headless = cycle.positions.copy()
    headless[:, motion.joints.index("head")] = np.nan
    masks = filmed(film() > 0)
    for cause, attempt in {
        "without these landmarks: head": lambda: as_silhouette_cycle(
            replace(cycle, positions=headless)
        ),
        "not by clips": lambda: as_silhouette_cycle(cut_clips(motion, frames=6)[0]),
        "fusion must be one of": lambda: method("components", fusion="mean"),
        "fitted first": lambda: method("components").transform([cycle]),
        "left from right": lambda: fitted(walks).transform(masks),
        "have the components": lambda: fitted(walks, fusion="thighs").distances([cycle], [cycle]),
        "skeleton": lambda: method("raw").fit(masks),
    }.items():
        with pytest.raises(GaitError, match=cause):
            attempt()
