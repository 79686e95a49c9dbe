"""Synthetic walkers whose differences are known, for checking what `components` makes of them."""

from dataclasses import replace
from functools import cache

import numpy as np
from scipy import ndimage

from gait_core.cycles import detect_cycles
from gait_core.methods import method
from gait_core.metrics import ranking
from gait_core.silhouettes import LABELS
from gait_core.silhouettes.rendering import as_silhouette_cycle
from gait_core.synthetic import SyntheticWalker


@cache
def rendered_walk(person, seed):
    cycles = detect_cycles(person.walk(seed=seed, noise_m=0.005))
    return [as_silhouette_cycle(cycle) for cycle in cycles]


def thickened(cycle, component, pixels):
    """The component grows forward and back, into the background only."""
    grown = ndimage.maximum_filter1d(cycle.labels == LABELS[component], pixels + 1, axis=2)
    labels = np.where(grown & (cycle.labels == 0), np.uint8(LABELS[component]), cycle.labels)
    return replace(cycle, labels=labels)


POSTURES = {
    "head": lambda step: {"head_tilt_deg": 12 * step - 25},
    "left_arm": lambda step: {"elbow_bend_deg": (5 + 14 * step, 25)},
    "right_arm": lambda step: {"elbow_bend_deg": (25, 5 + 14 * step)},
}
DIFFERENCES = [*((name, "thickness") for name in LABELS), *((name, "posture") for name in POSTURES)]


def differing_in(component, respect):
    """{(walker, take): cycles} of six walkers who are alike but for that one component."""

    def walk(walker, seed):
        if respect == "posture":
            return rendered_walk(SyntheticWalker(**POSTURES[component](walker)), seed)
        return [thickened(c, component, 3 * walker) for c in rendered_walk(SyntheticWalker(), seed)]

    return {(walker, take): walk(walker, 10 * walker + take) for walker, take in np.ndindex(6, 2)}


def with_bag(cycle):
    """A rucksack, which a segmenter takes for part of the torso."""
    labels = cycle.labels.copy()
    behind = labels[:, 26:62, 18:44]
    behind[behind == 0] = LABELS["torso"]
    return replace(cycle, labels=labels)


def fitted(walks, name="components", **parameters):
    rows = [(cycle, key[0], key) for key, cycles in walks.items() for cycle in cycles]
    return method(name, **parameters).fit(*zip(*rows, strict=True))


def pooled(model, walks):
    return np.array([model.pool(model.transform(cycles)) for cycles in walks])


def bag_rank1(name, walkers=30, **parameters):
    """Rank-1 with no bags, with one on each probe, and on a third of the gallery too."""
    people = [SyntheticWalker.random(walker) for walker in range(walkers)]
    gallery = {
        (walker, 0): [with_bag(c) if walker % 3 == 0 else c for c in rendered_walk(person, walker)]
        for walker, person in enumerate(people)
    }
    plain_gallery = {(w, 0): rendered_walk(person, w) for w, person in enumerate(people)}
    probes = [rendered_walk(person, 1000 + walker) for walker, person in enumerate(people)]

    def rank1(enrolled, walks):
        model = fitted(enrolled, name, **parameters)
        distances = model.template_distances(pooled(model, walks), pooled(model, enrolled.values()))
        return ranking(distances, range(walkers), range(walkers)).rank1

    bagged = [list(map(with_bag, walk)) for walk in probes]
    return rank1(plain_gallery, probes), rank1(plain_gallery, bagged), rank1(gallery, bagged)
