"""Metrics, methods and experiments."""

from functools import cache, partial

import numpy as np
from dtaidistance import dtw
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import gait_core
from gait_core.experiments import EXPERIMENTS, Dataset, Evaluation, Request
from gait_core.methods import METHODS
from gait_core.signals.dtw import dtw_distances
from gait_core.synthetic import SyntheticWalker
from tests.benchmarks.harness import Work, case, unpacked
from tests.studies import folder_walks, synthetic_walks


def scikit_learn_scores(templates, walkers):
    """The paper's four scores."""
    codes = np.unique(walkers, return_inverse=True)[1]
    genuine, closeness = pdist(codes[:, None]) == 0, -pdist(templates)
    metrics.roc_auc_score(genuine, closeness)
    metrics.average_precision_score(genuine, closeness)
    metrics.silhouette_score(templates, codes)
    metrics.davies_bouldin_score(templates, codes)


def kgbd():
    with unpacked("kgbd-001-064") as folder:
        return folder_walks(folder)


def synthetic(walkers):
    """About 35 cycles a walker."""
    return Dataset.of(synthetic_walks(walkers, 4, 11))


@case("separability")
def separability(scale):
    random = np.random.default_rng(0)
    walkers = random.integers(55, size=5000 * scale)
    templates = random.normal(size=(55, 32))[walkers] + 1.5 * random.normal(size=(len(walkers), 32))
    peer = partial(scikit_learn_scores, templates, walkers) if scale == 1 else None  # needs 60 GB
    size = f"{len(walkers):,} templates"
    yield Work(lambda: repr(gait_core.separability(templates, walkers)), size, peer, "scikit-learn")


@case("all-pairs DTW")
def all_pairs_dtw(scale):
    series = np.random.default_rng(0).normal(size=(round(700 * scale**0.5), 32)).cumsum(axis=1)
    size = f"{len(series) * (len(series) - 1) // 2:,} pairs"
    peer = partial(dtw.distance_matrix_fast, series)
    yield Work(partial(dtw_distances, series), size, peer, "dtaidistance")


@case("fit mmc against LDA")
def fit_mmc(scale):
    data = Dataset.of(kgbd())
    rows = data.rows_of(data.labels[: 9 * scale])
    cycles, walkers = [data.cycles[row] for row in rows], data.walkers[rows]
    samples = np.array([cycle.positions.ravel() for cycle in cycles])
    yield Work(
        lambda: gait_core.method("mmc").fit(cycles, walkers),
        f"{len(cycles):,} cycles",
        lambda: LinearDiscriminantAnalysis().fit(samples, walkers),
        "scikit-learn",
    )


@case("Each method's fit and distances")
def methods(scale):
    data = synthetic(10 * scale)

    def run(name):
        model = gait_core.method(name).fit(data.cycles, data.walkers)
        model.distances(data.cycles[:50], data.cycles)

    for name in METHODS:
        title = f"`{name}`: fit, and distances from 50 probes (Python)"
        yield Work(partial(run, name), f"{len(data.cycles):,} cycles", name=title)


def experiment_requests():
    """A learning method and a geometric one, where the experiment allows a choice."""
    methods = {"components": [], "short-clips": ["raw"], "missing-joints": ["mmc"]}
    return [
        {"experiment": name, "methods": methods.get(name, ["mmc", "preis"])} for name in EXPERIMENTS
    ]


@cache
def motion_of(walk):
    walker = SyntheticWalker.random(walk.recording // 1000)
    return walker.walk(11, seed=walk.recording, noise_m=0.003)


def run_experiment(request, walkers):
    data = synthetic(walkers)
    data.load_motion = motion_of
    rows = Evaluation(Request(**request), data).rows()
    assert not any(row.get("error") for row in rows)


@case("Each experiment")
def experiments(scale):
    size = f"{len(synthetic(6 * scale).cycles):,} cycles"
    for request in experiment_requests():
        name = f"Experiment `{request['experiment']}` (Python)"
        yield Work(partial(run_experiment, request, 6 * scale), size, name=name)
