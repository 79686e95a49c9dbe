"""Metrics, methods and experiments."""

from functools import partial

import numpy as np
from dtaidistance import dtw
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import gait_core
from gait_core.experiments import Dataset, Evaluation, Request
from gait_core.experiments.base import COSTLY_METHODS, PAPER_METHODS
from gait_core.signals.dtw import dtw_distances
from tests.benchmarks.harness import Work, case, unpacked
from tests.studies import folder_walks, rows_in_processes, synthetic_walks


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
    series = np.random.default_rng(0).normal(size=(round(1000 * scale**0.5), 32)).cumsum(axis=1)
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


def fit_and_search(name, scale):
    data = synthetic(10 * scale)

    def run():
        model = gait_core.method(name).fit(data.cycles, data.walkers)
        model.distances(data.cycles[:50], data.cycles)

    yield Work(run, f"{len(data.cycles):,} cycles, 50 probes")


def experiment(name, scale):
    data = synthetic(10 * scale)
    request = Request(name, ["mmc", "preis"])
    yield Work(lambda: Evaluation(request, data).rows(), f"{len(data.cycles):,} cycles")


for name in ("raw", "bone-lengths", *PAPER_METHODS, *COSTLY_METHODS):
    case(f"fit and distances: {name}")(partial(fit_and_search, name))
for name in ("comparison", "learning-size", "missing-joints", "noise", "clusterability"):
    case(f"experiment: {name}")(partial(experiment, name))


@case("paper suite, against scikit-learn scoring one cell")
def paper_suite(scale):
    """Multiply the ratio by the number of cells. The data does not scale, so repeats do."""
    data, request = Dataset.of(kgbd()), Request("paper-suite", repeats=1 + scale // 10)
    rows = data.rows_of(data.labels[9:])
    learning = len(data.cycles) - len(rows)
    model = gait_core.method("mmc").fit(data.cycles[:learning], data.walkers[:learning])
    templates = model.transform(data.cycles[learning:])
    yield Work(
        lambda: Evaluation(request, data).rows(),
        f"{sum(map(len, Evaluation(request, data).plan()))} cells",
        partial(scikit_learn_scores, templates, data.walkers[rows]),
        "scikit-learn, one cell",
    )


@case("paper suite on two processes")
def two_processes(scale):
    run = partial(rows_in_processes, Request("paper-suite", repeats=1 + scale // 10), kgbd())
    yield Work(partial(run, 2), f"{1 + scale // 10} repeats", partial(run, 1), "one process")
