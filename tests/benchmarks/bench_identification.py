"""Search, clustering and their pages on a real portal. `crowd` says how the study is filled."""

import time
from contextlib import contextmanager
from itertools import cycle

import numpy as np

from tests.benchmarks.bench_portal import running_portal
from tests.benchmarks.harness import Work, case
from tests.browser.driving import session_of
from tests.serving import wait_for
from tests.walks import walk_file, walk_files, zipped

IMPORTED_WALKERS, TAKES, DURATION_S = 40, 5, 12  # about ten cycles a recording
REQUESTS = 200


@contextmanager
def crowd_of(total):
    with running_portal() as portal:
        study = portal.new_study()
        walks = zipped(walk_files(IMPORTED_WALKERS, TAKES, DURATION_S))
        portal.finished(portal.upload(study, {"walks.zip": walks}))
        filling = f"from tests.benchmarks.crowd import fill; fill({study}, {total})"
        portal.command("shell", "-v0", "-c", filling)
        yield portal, study


def timed(request, total):
    """The work of one request. Its size tells the 95th percentile of many, after a first."""
    times = []
    for _ in range(1 + REQUESTS):
        started = time.perf_counter()
        assert request().status_code == 200
        times.append(time.perf_counter() - started)
    return Work(request, f"{total:,} recordings (p95 {1000 * np.quantile(times[1:], 0.95):.0f} ms)")


@case("Search by a recording", "REST")
def search(scale):
    with crowd_of(total := 10_000 * scale) as (portal, _):
        queries = cycle(np.random.default_rng(0).integers(1, total, REQUESTS).tolist())
        yield timed(lambda: portal.api.post("searches/", json={"recording": next(queries)}), total)


@case("Search by a file", "REST")
def search_by_file(scale):
    with crowd_of(total := 1_000 * scale) as (portal, study):
        sent = {"data": {"study": study}, "files": {"file": ("new.npz", walk_file(0, 9))}}
        yield timed(lambda: portal.api.post("searches/", **sent), total)


@case("Trace a recording", "REST")
def trace(scale):
    with crowd_of(total := 1_000 * scale) as (portal, _):
        yield timed(lambda: portal.api.get("traces/", params={"recording": 1}), total)


@case("Cluster, calibrate and score a study", "REST")
def clustering(scale):
    with crowd_of(total := 1_000 * scale) as (portal, study):

        def run():
            cluster = portal.results("clusters/", recording=1)[0]["id"]
            portal.api.post(f"clusters/{cluster}/release/").raise_for_status()
            wait_for(lambda: portal.api.get(f"studies/{study}/clustering/").json()["is_current"])

        yield Work(run, f"{total:,} recordings")


@case("Extract templates", "REST")
def extraction(scale):
    with crowd_of(total := 200 * scale) as (portal, study):
        body = {"study": study, "model": portal.results("models/")[0]["id"]}
        yield Work(
            lambda: portal.finished(portal.api.post("extractions/", json=body).json()["job"]),
            f"{total:,} recordings",
        )


def page_case(feature, interface, address):
    @case(feature, interface)
    def load(scale):
        with crowd_of(total := 1_000 * scale) as (portal, study):
            portal.finished(portal.api.get(f"studies/{study}/map/").json()["job"])
            session = session_of(portal, "owner")
            portal.api.cookies.set(session["name"], session["value"])
            yield timed(lambda: portal.api.get(portal.url + address.format(study)), total)


page_case("Walkers", "page", "/studies/{}/walkers/")
page_case("Map of walkers", "REST", "/api/v1/studies/{}/map/")
page_case("List clusters", "REST", "/api/v1/clusters/?study={}")
