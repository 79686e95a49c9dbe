from dataclasses import replace
from functools import cache
from io import BytesIO

import numpy as np
import pytest
from scipy.linalg import eigvalsh, logm
from scipy.spatial.distance import pdist
from sklearn.base import clone
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import gait_core
from gait_core.errors import GaitError
from gait_core.experiments import Dataset
from gait_core.methods import METHODS, dump_model, load_model, storage
from gait_core.skeletons import BODY, BODY_LANDMARKS, Skeleton
from gait_core.synthetic import SyntheticWalker
from tests.studies import synthetic_walks

DATA = Dataset.of(synthetic_walks())
LEARNING, UNSEEN = DATA.rows_of(DATA.labels[:6]), DATA.rows_of(DATA.labels[6:])
SIZES = {
    **{"ahmed": 24, "ali": 2, "andersson": 68, "ball": 18, "dikovski": 71, "kwolek": 660},
    **{"preis": 13, "sinha": 45, "bone-lengths": 19, "raw": 32 * 60, "pca-lda": 5},
    **{"ahmed-dtw": 32 * 36, "jiang": 32 * 4, "krzeszowski": 32 * 18, "sedmidubsky": 32 * 2},
}
every_method = pytest.mark.parametrize("name", METHODS)


def cycles_at(rows):
    return [DATA.cycles[row] for row in rows]


def fit(name, cycles=None, **parameters):
    model = gait_core.method(name, **parameters)
    return model.fit(cycles or cycles_at(LEARNING), DATA.walkers[LEARNING], DATA.takes[LEARNING])


fitted = cache(fit)


def on_another_layout(cycle):
    """The same body with other joint names, in another order, and one joint more."""
    names = tuple(name.upper() for name in reversed(BODY_LANDMARKS))
    bones = tuple((19 - parent, 19 - child) for parent, child in BODY.bones)
    landmarks = {name: {name.upper(): 1.0} for name in BODY_LANDMARKS}
    positions = np.concatenate([cycle.positions[:, ::-1], cycle.positions[:, 3:4] * 1.1], axis=1)
    return replace(cycle, positions=positions, skeleton=Skeleton((*names, "HAT"), bones, landmarks))


def without(cycle, *joints):
    positions = cycle.positions.copy()
    positions[:, [BODY.joints.index(joint) for joint in joints]] = np.nan
    return replace(cycle, positions=positions)


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, atol=2e-3 * np.abs(expected).max())


@every_method
def test_contract_distances_tell_unseen_walkers_apart(name):
    model, cycles = fitted(name), cycles_at(UNSEEN)
    templates, distances = model.transform(cycles), model.distances(cycles, cycles)
    assert templates.ndim == 2
    assert len(templates) == len(cycles)
    assert model.pool(templates[:3]).shape == templates.shape[1:]
    assert_close(distances, distances.T)
    assert distances.diagonal().max() < 0.01 * distances.mean()
    if model.euclidean:
        assert_close(distances[np.triu_indices(len(cycles), 1)], pdist(templates))
    labels = DATA.walkers[UNSEEN], DATA.takes[UNSEEN]
    assert gait_core.separability(distances, *labels, metric="precomputed").roc_auc > 0.8


@every_method
def test_contract_a_template_depends_on_its_own_cycle_alone(name):
    model, cycles = fitted(name), cycles_at(UNSEEN[:9])
    before = [cycle.positions.copy() for cycle in cycles]
    assert_close(model.transform(cycles[4:5]), model.transform(cycles)[4:5])
    np.testing.assert_array_equal([cycle.positions for cycle in cycles], before)


@every_method
def test_contract_fitting_again_or_saving_changes_nothing(name):
    model, cycles = fitted(name), cycles_at(UNSEEN[::9])
    assert not clone(model).learned()
    for twin in (fit(name), load_model(dump_model(model))):
        assert twin.get_params() == model.get_params()
        np.testing.assert_array_equal(
            twin.distances(cycles, cycles), model.distances(cycles, cycles)
        )


@every_method
def test_contract_another_layout_gives_the_same_templates(name):
    model, cycles = fitted(name), cycles_at(UNSEEN[:4])
    mixed = [on_another_layout(cycle) for cycle in cycles[:2]] + cycles[2:]
    assert_close(model.transform(mixed), model.transform(cycles))


@every_method
def test_contract_a_lacking_joint_is_named_or_done_without(name):
    model, cycles = fitted(name), cycles_at(UNSEEN[:3])
    lacking = [without(cycle, "left_hand") for cycle in cycles]
    if "left_hand" in (*model.landmarks, *getattr(model, "points_", ())):
        with pytest.raises(GaitError, match=r"left.hand"):
            model.transform(lacking)
    else:
        assert np.isfinite(model.distances(lacking, cycles)).all()


@pytest.mark.parametrize("name", [name for name in SIZES if METHODS[name].landmarks])
def test_a_method_uses_no_landmark_that_it_does_not_declare(name):
    model, cycles = fitted(name), cycles_at(UNSEEN[:3])
    spare = set(BODY_LANDMARKS) - set(model.landmarks)
    bare = [without(cycle, *spare) for cycle in cycles]
    np.testing.assert_array_equal(model.transform(bare), model.transform(cycles))


@pytest.mark.parametrize(("name", "size"), SIZES.items())
def test_template_sizes(name, size):
    model = fitted(name)
    kept = getattr(model, "kept_", None)  # constant features are dropped
    assert (model.transform(cycles_at([0])).shape[1] if kept is None else len(kept)) == size


def test_preis_measures_the_build_and_pace_that_a_walker_was_given():
    walker, model = SyntheticWalker.random(40), fitted("preis")
    templates = model.transform(gait_core.detect_cycles(walker.walk()))
    features = (templates * model.spread_ + model.mean_).mean(axis=0)
    limbs = [walker.upper_arm_m, walker.forearm_m, walker.thigh_m, walker.shank_m]
    assert features[3:11] == pytest.approx(np.transpose(limbs).ravel(), abs=0.005)
    assert features[12] == pytest.approx(walker.stride_m / walker.stride_s, rel=0.2)


def test_ali_and_ball_equal_their_plain_geometry():
    cycle = DATA.cycles[0]
    hip, knee, ankle = BODY.locate(
        cycle.positions, ["left_hip", "left_knee", "left_ankle"]
    ).swapaxes(0, 1)
    a, b, c = np.linalg.norm([hip - knee, knee - ankle, ankle - hip], axis=2).astype(float)
    bend = np.arccos((a**2 + b**2 - c**2) / (2 * a * b))
    ali, ball = (
        m.transform([cycle])[0] * m.spread_ + m.mean_ for m in map(fitted, ("ali", "ball"))
    )
    assert ali[0] == pytest.approx((a * b * np.sin(bend) / 2).mean(), abs=1e-5)
    assert ball[3:6] == pytest.approx([bend.mean(), bend.std(), bend.max()], abs=1e-3)


@pytest.mark.parametrize("frames", [32, 1], ids=["few samples", "few coordinates"])
def test_the_learned_methods_equal_their_definitions(frames):
    cycles = [replace(cycle, positions=cycle.positions[:frames]) for cycle in DATA.cycles]
    samples = np.array([cycle.positions.ravel() for cycle in cycles], float)
    walkers, count = DATA.walkers, len(DATA.labels)

    white = PCA(0.99, whiten=True, svd_solver="full").fit_transform(samples)
    white /= white.std(axis=0)
    _, spreads, axes = np.linalg.svd([white[walkers == w].mean(axis=0) for w in DATA.labels])
    templates = gait_core.method("mmc").fit(cycles, walkers).transform(cycles)
    assert_close(pdist(templates), pdist(white @ axes[: (spreads**2 >= 0.5).sum()].T))
    assert_close(np.cov(templates.T, bias=True), np.eye(templates.shape[1]))

    reduced = PCA(count, svd_solver="full").fit_transform(samples)
    expected = LinearDiscriminantAnalysis().fit_transform(reduced, walkers)
    templates = gait_core.method("pca-lda").fit(cycles, walkers).transform(cycles)
    assert_close(pdist(templates), pdist(expected / expected.std(axis=0)))


def test_kumar_equals_both_of_its_definitions():
    cycles = cycles_at([0, 50])
    a, b = (
        np.cov(cycle.positions.reshape(32, -1).T, bias=True) + 1e-4 * np.eye(60) for cycle in cycles
    )
    fast, exact = (fit("kumar", exact=exact).distances(cycles, cycles) for exact in (False, True))
    assert fast[0, 1] == pytest.approx(np.linalg.norm(logm(a) - logm(b)), rel=1e-3)
    assert exact[0, 1] == pytest.approx(np.linalg.norm(np.log(eigvalsh(a, b))), rel=1e-3)


def test_unlabelled_cycles_teach_mmc_nothing():
    walkers = [*DATA.walkers[LEARNING], *[None] * len(UNSEEN)]
    model = gait_core.method("mmc").fit(DATA.cycles, walkers)
    np.testing.assert_array_equal(model.projection_, fitted("mmc").projection_)


def test_a_model_of_every_joint_refuses_a_layout_without_them():
    model = fit("mmc", [on_another_layout(cycle) for cycle in cycles_at(LEARNING)])
    assert len(model.points_) == 21
    with pytest.raises(GaitError, match="HAT"):
        model.transform(cycles_at([0]))


def test_raw_takes_clips_but_does_not_mix_them_with_cycles():
    clips = gait_core.cut_clips(SyntheticWalker.random(0).walk(), frames=6)
    assert gait_core.method("raw").fit(clips).transform(clips).shape == (len(clips), 360)
    for name in ("raw", "jiang"):
        with pytest.raises(GaitError, match=r"frames|clips"):
            fitted(name).transform(clips)


@pytest.mark.parametrize(
    ("attempt", "cause"),
    [
        (lambda: gait_core.method("nope"), "choose from"),
        (lambda: gait_core.method("mmc", depth=1), "no setting"),
        (lambda: gait_core.method("mmc", variance="all"), "a number"),
        (lambda: gait_core.method("mmc", variance=2), "at most 1"),
        (lambda: gait_core.method("mmc").fit(cycles_at([0, 1]), ["a", "a"]), "two labelled"),
        (lambda: gait_core.method("mmc").fit(cycles_at([0, 0]), ["a", "b"]), "all the same"),
        (lambda: gait_core.method("ball").transform(cycles_at([0])), "fitted first"),
        (lambda: fitted("ball").transform([]), "no cycles"),
        (lambda: load_model(dump_model(fitted("ball"))[:-40]), "damaged"),
        (lambda: load_model(b""), "damaged"),
    ],
)
def test_mistakes_are_named(attempt, cause):
    with pytest.raises(GaitError, match=cause):
        attempt()


def test_a_saved_model_has_a_version_and_no_pickle(monkeypatch):
    monkeypatch.setattr(storage, "FORMAT_VERSION", 2)
    content = dump_model(fitted("mmc"))
    monkeypatch.undo()
    assert "projection_" in dict(np.load(BytesIO(content), allow_pickle=False))
    with pytest.raises(GaitError, match="later release"):
        load_model(content)
