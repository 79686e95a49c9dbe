"""Figures of `signature` on real recordings: `python -m tests.validation.signature [PART...]`."""

import sys
from functools import cache
from hashlib import sha256
from itertools import combinations, product

import numpy as np

import gait_core
from gait_core.cycles import common_skeleton
from gait_core.experiments import Dataset, Evaluation, Request, Walk
from gait_core.experiments.base import PAPER_METHODS
from gait_core.experiments.missing_joints import DropJoints
from gait_core.identification import assign, calibrate, cluster
from gait_core.methods import Batch
from gait_core.metrics import clustering_scores, ranking
from gait_core.metrics.labels import label_codes
from tests.benchmarks.harness import unpacked

REPEATS = 5
SEED = 0
FIRST_TUNING_WALKER = "Person051"  # settings were chosen on this KGBD walker and those after


@cache
def recordings(zip_name, pattern):
    """(folder, file, motion, cycles) of each file. Files of the same bytes count once."""
    with unpacked(zip_name) as folder:
        paths = {sha256(path.read_bytes()).digest(): path for path in sorted(folder.glob(pattern))}
        motions = {path: gait_core.read(path) for path in paths.values()}
    return [(p.parent.name, p.name, m, gait_core.detect_cycles(m)) for p, m in motions.items()]


def dataset(found, walker_of=str, folder_is_take=False):
    walks = [
        Walk(index, walker_of(folder), len(cycles), folder if folder_is_take else None, name)
        for index, (folder, name, _, cycles) in enumerate(found)
        if cycles
    ]
    return Dataset(
        walks,
        load_cycles=lambda walk: found[walk.recording][3],
        load_motion=lambda walk: found[walk.recording][2],
    )


@cache
def kgbd(walkers):
    zips = {64: ["kgbd-001-064"], 100: ["kgbd-001-064", "kgbd-065-100"]}[walkers]
    return dataset([row for name in zips for row in recordings(name, "*/*.txt")])


@cache
def gist_walks():
    return dataset(recordings("gist-normal", "*/*.csv"), lambda name: name.split("_")[0], True)


def show(title, **figures):
    print(f"{title:<46}", "  ".join(f"{name} {value:.4f}" for name, value in figures.items()))


def show_means(title, rows):
    show(title, **{name: np.mean([row[name] for row in rows]) for name in rows[0]})


def fit(name, data, rows, labels=True, cycles=None):
    learning = Batch(cycles or data.cycles).part(rows)
    walkers = data.walkers[rows] if labels else None
    return gait_core.method(name).fit(learning, walkers, data.takes[rows])


def pooled(model, data, rows, cycles=None):
    """The template, walker and take of each recording, then the cycles' templates."""
    templates = model.transform(Batch(cycles or data.cycles).part(rows))
    _, starts = np.unique(data.recordings[rows], return_index=True)
    walks = np.array([model.pool(part) for part in np.split(templates, starts[1:])])
    return walks, data.walkers[rows][starts], data.takes[rows][starts], templates


def scores(model, data, rows, cycles=None):
    walks, walkers, takes, templates = pooled(model, data, rows, cycles)
    by_cycle = gait_core.separability(templates, data.walkers[rows], data.takes[rows])
    by_walk = gait_core.separability(walks, walkers, takes)
    figures = {name: getattr(by_cycle, name) for name in ("roc_auc", "pr_auc", "eer", "rank1")}
    return figures | {"walk_eer": by_walk.eer, "walk_rank1": by_walk.rank1}


def splits(data, learning_walkers):
    """The learning rows and the evaluation rows of each repeat."""
    for repeat in range(REPEATS):
        labels = np.random.default_rng([SEED, repeat]).permutation(data.labels)
        yield data.rows_of(labels[:learning_walkers]), data.rows_of(labels[learning_walkers:])


def compare(title, data, parts, names, cycles=None):
    for name in names:
        rows = [scores(fit(name, data, a, True, cycles), data, b, cycles) for a, b in parts]
        show_means(f"{title}: {name}", rows)


def experiment(data, names, keys=(), **request):
    """Prints the mean of each score in `names`, for each method and each value of `keys`."""
    groups = {}
    for row in Evaluation(Request(repeats=REPEATS, seed=SEED, **request), data).rows():
        title = " ".join(str(row[key]) for key in ("experiment", *keys, "method"))
        groups.setdefault(title, []).append({name: row[name] for name in names})
    for title, rows in groups.items():
        show_means(title, rows)


def halves():
    data = kgbd(100)
    print(f"KGBD: {len(data.walks)} walks with a cycle, {len(data.cycles)} cycles")
    compare("KGBD (50, 50)", data, list(splits(data, 50)), ["signature", "mmc", "raw"])
    tuning = data.walkers >= FIRST_TUNING_WALKER
    untouched = [(np.flatnonzero(tuning), np.flatnonzero(~tuning))]
    compare("learn 51-100, evaluate 1-50", data, untouched, ["signature", "mmc"])


def paper():
    split = {"learning_walkers": 9, "methods": ["signature", *PAPER_METHODS]}
    experiment(kgbd(64), ["roc_auc", "pr_auc", "eer", "rank1"], **split)
    experiment(kgbd(64), ["f_measure"], experiment="clusterability", **split)


def damage():
    data, names = kgbd(64), ["signature", "mmc"]
    experiment(
        data,
        ["roc_auc", "pr_auc", "eer"],
        ["noise", "noise_percent"],
        experiment="noise",
        methods=names,
        learning_walkers=9,
        options={"percents": [10, 20, 30]},
    )
    armless = DropJoints("arms", "group")(Batch(data.cycles))
    compare("(9, 55), no arms", data, list(splits(data, 9)), names, armless)


def label_free():
    data = kgbd(64)
    rows = np.arange(len(data.cycles))
    model = fit("signature", data, rows, labels=False)
    show("KGBD 1-64, no labels", **scores(model, data, rows))
    walks, walkers, _, _ = pooled(model, data, rows)
    clusters = cluster(model, walks)
    f_measure = clustering_scores(walkers, clusters.labels).f_measure
    show(f"{clusters.labels.max() + 1} clusters of {len(walks)} walks", f_measure=f_measure)
    threshold = calibrate(model, walks, clusters.labels).threshold()
    accepted, same = (
        model.template_distances(walks, walks) <= threshold,
        walkers[:, None] == walkers,
    )
    pair = ~np.eye(len(walks), dtype=bool)
    show("pairs accepted", different=accepted[~same].mean(), same=accepted[same & pair].mean())

    armless = DropJoints("arms", "group")(Batch(data.cycles))
    queries = pooled(model, data, rows, armless)[0]
    takes = np.arange(len(walks))
    found = ranking(model.template_distances(queries, walks), walkers, walkers, takes, takes)
    show("queries without arms, whole gallery", walk_rank1=found.rank1)


def searched(calibration, distances):
    """Which pairs are accepted, where each row is one search."""
    return np.array([row <= calibration.for_search(row.min()).threshold() for row in distances])


def accepted_later(data, known, strangers):
    """Fit with no labels on the known, less a take each. Query by those takes and by strangers."""
    last = dict(zip(data.walkers[known], data.takes[known], strict=True))
    later = np.isin(data.takes[known], list(last.values()))
    model = fit("signature", data, known[~later], labels=False)
    gallery, walkers, takes, _ = pooled(model, data, known[~later])
    takes = label_codes(takes)
    clusters = cluster(model, gallery, takes)
    calibration = calibrate(model, gallery, clusters.labels, takes)
    returning, names, _, _ = pooled(model, data, known[later])
    new = pooled(model, data, strangers)[0]
    distances = model.template_distances(new, gallery)
    accepted, own = searched(calibration, distances), names[:, None] == walkers
    found = searched(calibration, model.template_distances(returning, gallery))
    joined = assign(model, new, gallery, clusters.labels, clusters.cut) >= 0
    return {
        "own_pairs": found[own].mean(),
        "own_searches": (found & own).any(axis=1).mean(),
        "stranger_pairs": accepted.mean(),
        "stranger_searches": accepted.any(axis=1).mean(),
        "by_pairs_alone": (distances.min(axis=1) <= calibration.threshold()).mean(),
        "strangers_by_cluster": joined.mean(),
    }


def later_queries():
    data = kgbd(100)
    show_means("later queries accepted", [accepted_later(data, *part) for part in splits(data, 50)])


def small_studies():
    """Each run of one, two or three walkers is a study, and the rest are strangers."""
    untouched = [label for label in kgbd(100).labels if label < FIRST_TUNING_WALKER]
    sets = {"KGBD 1-50": (kgbd(100), untouched), "GIST": (gist_walks(), gist_walks().labels)}
    for (title, (data, labels)), people in product(sets.items(), (1, 2, 3)):
        studies = [labels[first : first + people] for first in range(len(labels) - people + 1)]
        figures = [
            accepted_later(data, data.rows_of(known), data.rows_of(set(labels) - set(known)))
            for known in studies
        ]
        show_means(f"{title}, studies of {people}", figures)


def short_clips():
    names = ["rank1", "rank5", "rank10", "mean_ap"]
    experiment(kgbd(100), names, experiment="short-clips")


def gist():
    data = gist_walks()
    parts = [
        (data.rows_of(learning), data.rows_of(set(data.labels) - set(learning)))
        for learning in combinations(data.labels, 3)
    ]
    compare("GIST (3, 3)", data, parts, ["signature", "mmc", "raw"])


def cmu():
    found = [row for row in recordings("cmu-amc", "*/*.amc") if row[3]]
    folders = [row[0] for row in found]
    data = dataset([row for row in found if folders.count(row[0]) > 1])
    rows, cycles = np.arange(len(data.cycles)), common_skeleton(data.cycles)
    print(f"CMU: {len(data.labels)} walkers, {len(data.walks)} walks, {len(rows)} cycles")
    for name in ("signature", "raw"):
        model = fit(name, data, rows, False, cycles)
        show(f"CMU, common skeleton, no labels: {name}", **scores(model, data, rows, cycles))


def movement_only():
    for walkers, learning in ((100, 50), (64, 9)):
        print(f"KGBD ({learning}, {walkers - learning}), common skeleton")
        request = {"methods": ["signature", "mmc"], "learning_walkers": learning}
        experiment(kgbd(walkers), ["roc_auc", "eer", "rank1"], common_skeleton=True, **request)


PARTS = (
    *(halves, paper, damage, label_free, later_queries, small_studies),
    *(short_clips, gist, cmu, movement_only),
)

if __name__ == "__main__":
    for part in PARTS:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            part()
