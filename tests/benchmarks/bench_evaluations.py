"""Evaluations on a real portal that holds KGBD's first 64 walkers. Repeats do the scaling."""

from contextlib import contextmanager
from functools import partial
from io import BytesIO
from itertools import count

import numpy as np

import gait_core
from gait_core.experiments import Dataset, Evaluation, Request
from tests.benchmarks.bench_lab import kgbd, scikit_learn_scores
from tests.benchmarks.bench_portal import running_portal
from tests.benchmarks.harness import Work, case, data_zip
from tests.browser.driving import session_of
from tests.serving import wait_for
from tests.walks import walk_files


@contextmanager
def kgbd_portal(workers=2):
    with running_portal("--workers", str(workers)) as portal:
        portal.study = portal.new_study()
        data = data_zip("kgbd-001-064").read_bytes()
        portal.finished(portal.upload(portal.study, {"kgbd.zip": data}))
        yield portal


def launch(portal, **request):
    response = portal.api.post("evaluations/", json={"study": portal.study, **request})
    assert response.status_code == 202, response.text
    return response.json()


def evaluate(portal, **request):
    launched = launch(portal, **request)
    job = f"jobs/{launched['job']}/"
    # Asked seldom, so that the web process takes no core from the workers.
    wait_for(lambda: portal.api.get(job).json()["finished_at"], 3600, interval_s=0.25)
    portal.finished(launched["job"])
    return portal.api.get(f"evaluations/{launched['id']}/").json()


def suite(scale):
    return {"experiment": "paper-suite", "repeats": 1 + scale // 10}


def one_cell():
    """The templates and walkers of `mmc` at (9, 55)."""
    data = Dataset.of(kgbd())
    first = data.rows_of(data.labels[9:])[0]
    model = gait_core.method("mmc").fit(data.cycles[:first], data.walkers[:first])
    return model.transform(data.cycles[first:]), data.walkers[first:]


@case("paper suite", "REST")
def paper_suite(scale):
    cells = sum(map(len, Evaluation(Request(**suite(scale)), Dataset.of(kgbd())).plan()))
    with kgbd_portal() as portal:
        yield Work(
            partial(evaluate, portal, **suite(scale)),
            f"{cells} cells",
            partial(scikit_learn_scores, *one_cell()),
            "scikit-learn scoring one (9, 55) cell, times the cells",
            peer_times=cells,
        )


@case("paper suite on two workers", "REST")
def two_workers(scale):
    results = {}

    def run(portal):
        results[portal] = evaluate(portal, **suite(scale))["results"]

    with kgbd_portal(1) as one, kgbd_portal(2) as two:
        size = f"{suite(scale)['repeats']} x the suite"
        yield Work(partial(run, two), size, partial(run, one), "one worker")
    assert results[one] == results[two]


@contextmanager
def busy_portal():
    """Both workers stay in a suite for as long as this is open."""
    with kgbd_portal() as portal:
        launched = launch(portal, experiment="paper-suite", repeats=10)
        wait_for(lambda: portal.api.get(f"jobs/{launched['job']}/").json()["progress"] > 0.05, 900)
        yield portal, launched["id"]
        assert portal.api.get(f"jobs/{launched['job']}/").json()["state"] == "running"


@case("import during the paper suite", "REST")
def import_meanwhile(scale):
    files = walk_files(scale, 5)
    with busy_portal() as (portal, _):
        yield Work(
            lambda: portal.finished(portal.upload(portal.new_study(), files)), f"{len(files)} walks"
        )


@case("results during the paper suite", "page")
def page_meanwhile(scale):
    with busy_portal() as (portal, evaluation):
        session = session_of(portal, "owner")
        portal.api.cookies.set(session["name"], session["value"])

        def run():
            for _ in range(scale):
                portal.api.get(f"{portal.url}/evaluations/{evaluation}/").raise_for_status()

        yield Work(run, f"{scale} x the comparison's page")


@case("comparison of mmc", "REST")
def comparison(scale):
    with kgbd_portal() as portal:
        yield Work(
            partial(evaluate, portal, methods=["mmc"], repeats=5 * scale),
            f"{5 * scale} repeats",
            partial(scikit_learn_scores, *one_cell()),
            "scikit-learn scoring one (9, 55) cell, times the cells",
            peer_times=5 * scale,
        )


@case("upload and score one's own templates", "REST")
def own_templates(scale):
    with kgbd_portal() as portal:
        cycles = np.load(BytesIO(portal.api.get(f"studies/{portal.study}/cycles/").content))
        templates = np.random.default_rng(0).random((len(cycles["start"]), 64 * scale))
        np.savetxt(table := BytesIO(), templates, "%.6f", ",")
        names = map(str, count())

        def run():
            body = {"study": portal.study, "name": next(names)}
            portal.api.post("own-methods/", data=body, files={"file": table.getvalue()})
            evaluate(portal, methods=[body["name"]])

        yield Work(run, f"{len(table.getvalue()) / 1e6:.1f} MB of CSV")
