from dataclasses import replace

import numpy as np
import pytest

from gait_core.errors import GaitError
from gait_core.experiments import Dataset, Evaluation, Request, Walk
from gait_core.experiments.components import MEAN
from gait_core.methods.components import FUSIONS
from gait_core.silhouettes import LABELS
from gait_core.synthetic import SyntheticWalker
from tests.validation.synthetic_components import fitted, pooled, rendered_walk, with_bag

WALKERS = 6


def walk(walker, take):
    return rendered_walk(SyntheticWalker.random(walker), 100 * take + walker)[:2]


def dataset(walks, tagged=True):
    return Dataset.of(
        {
            Walk(key, f"w{key[0]}", len(cycles), name=key[1], tag=key[1] * tagged): cycles
            for key, cycles in walks.items()
        }
    )


@pytest.fixture(scope="module")
def walks():
    return {
        **{(w, "a"): walk(w, 0) for w in range(WALKERS)},
        **{(w, "b"): walk(w, 1) for w in range(WALKERS + 1)},
        **{(w, "bag"): list(map(with_bag, walk(w, 2))) for w in range(WALKERS - 1)},
    }


def rows(data, **request):
    found = Evaluation(Request("components", **request), data).rows()
    assert not any(row["error"] for row in found)
    return {(row["rule"], row["probe_set"]): row for row in found}


def test_every_rule_is_scored_on_every_probe_set(walks):
    found = rows(dataset(walks))
    rules = [*LABELS, *FUSIONS, "gei"]
    assert set(found) == {(rule, name) for rule in rules for name in ("b", "bag", MEAN)}
    assert {(row["probes"], row["unmatched_probes"]) for row in found.values()} == {
        (6, 1),
        (5, 0),
        (11, 1),
    }

    gallery = {key: cycles for key, cycles in walks.items() if key[1] == "a"}
    model = fitted(gallery, fusion="torso")
    probes = pooled(model, [walks[walker, "bag"] for walker in range(5)])
    nearest = model.template_distances(probes, pooled(model, gallery.values())).argmin(axis=1)
    plain, bag, mean = (found["torso", name] for name in ("b", "bag", MEAN))
    assert bag["rank1"] == pytest.approx(np.mean(nearest == range(5)))
    assert bag["rank1"] < plain["rank1"]
    assert mean["rank1"] == pytest.approx((plain["rank1"] + bag["rank1"]) / 2)
    assert bag["weights"] == pytest.approx(model.weights_)


def test_the_interval_is_wilsons(walks):
    row = rows(dataset(walks), options={"probes": ["b"]})["weighted", "b"]
    assert (row["rank1"], row["rank1_high"]) == (1, 1)
    assert row["rank1_low"] == pytest.approx(WALKERS / (WALKERS + 1.96**2), abs=1e-4)


def test_probes_do_not_change_the_weights(walks):
    swapped = {(w, t): walks[w, t] if t == "a" else walk(w + 20, 0) for w, t in walks}
    first, second = (rows(dataset(w))["weighted", "b"] for w in (walks, swapped))
    assert first["weights"] == second["weights"]
    assert second["rank1"] < first["rank1"]


def test_without_tags_one_take_of_each_evaluated_walker_is_the_gallery(walks):
    two_each = {(w, t): c for (w, t), c in walks.items() if w < WALKERS and t != "bag"}
    data = dataset(two_each, tagged=False)
    row = rows(data, learning_walkers=2, evaluation_walkers=4)["weighted", "other takes"]
    assert (row["probes"], row["chance_rank1"], row["rank1"]) == (4, 0.25, 1)


def test_masks_are_scored_by_their_four_components(walks):
    merged = {key: [replace(cycle, side=None) for cycle in found] for key, found in walks.items()}
    row = rows(dataset(merged))["lower_legs", "b"]
    assert row["derived"]
    assert len(row["weights"]) == 4


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"gallery": "z"}, "the tags are a, b, bag"),
        ({"gallery": "a", "probes": ["a"]}, "different tags"),
        ({"probes": "b"}, "must be a list"),
        ({"probes": [{}]}, "has the tag"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused(walks, options, cause):
    with pytest.raises(GaitError, match=cause):
        Evaluation(Request("components", options=options), dataset(walks)).plan()
