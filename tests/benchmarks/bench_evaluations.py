"""Evaluations, fits and extractions on a real portal."""

from functools import partial
from io import BytesIO
from itertools import count

import numpy as np

import gait_core
from gait_core.experiments import Dataset, Evaluation, Request
from gait_core.methods import METHODS
from tests.benchmarks.bench_importing import real_zip
from tests.benchmarks.bench_lab import (
    experiment_requests,
    kgbd,
    run_experiment,
    scikit_learn_scores,
    synthetic,
)
from tests.benchmarks.harness import Work, case
from tests.benchmarks.portals import imported, running_portal
from tests.large_studies import browser
from tests.serving import wait_for
from tests.walks import walk_files, zipped

IN_PYTHON = "the same in Python"


def launch(portal, study, **request):
    return portal.api.post("evaluations/", json={"study": study, **request}).raise_for_status()


def evaluate(portal, study, interval_s=0.05, **request):
    launched = launch(portal, study, **request).json()
    job = f"jobs/{launched['job']}/"
    wait_for(lambda: portal.api.get(job).json()["finished_at"], 3600, interval_s)
    portal.finished(launched["job"])
    results = portal.api.get(f"evaluations/{launched['id']}/").json()["results"]
    assert not any(row.get("error") for row in results)
    return results


@case("Each experiment, each method's templates, and one's own", "REST")
def synthetic_study(scale):
    data, names = synthetic(walkers := 6 * scale), map(str, count())
    size = f"{len(data.cycles):,} cycles"
    with running_portal() as portal:
        study = imported(portal, {"walks.zip": zipped(walk_files(walkers, 4, 11))})
        for request in experiment_requests():
            run = partial(evaluate, portal, study, **request)
            peer, name = partial(run_experiment, request, walkers), request["experiment"]
            yield Work(run, size, peer, IN_PYTHON, name=f"Experiment `{name}` (REST)")

        def extract(method):
            started = portal.api.post("extractions/", json={"study": study, "method": method})
            portal.finished(started.raise_for_status().json()["job"])

        for method in METHODS:
            yield Work(partial(extract, method), size, name=f"`{method}`: fit and extract (REST)")

        cycles = np.load(BytesIO(portal.api.get(f"studies/{study}/cycles/").content))
        templates = np.random.default_rng(0).random((len(cycles["start"]), 256))
        np.savetxt(table := BytesIO(), templates, "%.6f", ",")

        def score_own():
            body = {"study": study, "name": next(names)}
            portal.api.post("own-methods/", data=body, files={"file": table.getvalue()})
            evaluate(portal, study, methods=[body["name"]])

        yield Work(score_own, size, name="Upload and score one's own templates (REST)")


def scoring_peer():
    """scikit-learn's scores for `mmc` at (9, 55), which a suite needs once a cell."""
    data = Dataset.of(kgbd())
    first = data.rows_of(data.labels[9:])[0]
    model = gait_core.method("mmc").fit(data.cycles[:first], data.walkers[:first])
    templates, walkers = model.transform(data.cycles[first:]), data.walkers[first:]
    return {
        "peer": partial(scikit_learn_scores, templates, walkers),
        "peer_name": "scikit-learn scoring one (9, 55) cell, times the cells",
        "peer_times": sum(map(len, Evaluation(Request("paper-suite"), data).plan())),
    }


@case("The paper suite on KGBD", "REST")
def paper_suite(scale):
    files, results = {"kgbd.zip": real_zip("kgbd-001-064", scale)}, {}

    def suite(portal, study):
        # Asked seldom, so that the web process takes no core from the workers.
        results[portal] = evaluate(portal, study, 0.25, experiment="paper-suite")

    with running_portal(2) as two:
        study = imported(two, files)
        size = f"{len(two.results('walkers/', study=study))} walkers"
        on_two = partial(suite, two, study)
        yield Work(on_two, size, **scoring_peer() if scale >= 10 else {})
        with running_portal(1) as one:
            on_one = partial(suite, one, imported(one, files))
            yield Work(on_two, size, on_one, "one worker", name="The same, on two workers (REST)")
        assert results[one] == results[two]

        busy, client = launch(two, study, experiment="paper-suite", repeats=30), browser(two)
        job, page = f"jobs/{busy.json()['job']}/", f"/evaluations/{busy.json()['id']}/"
        wait_for(lambda: two.api.get(job).json()["progress"] > 0.01, 900)
        walks = walk_files(1, 5)
        yield Work(partial(imported, two, walks), size, name="Import five walks meanwhile (REST)")
        yield Work(
            lambda: client.get(page).raise_for_status(), size, name="Its results meanwhile (page)"
        )
        assert two.api.get(job).json()["state"] == "running"
