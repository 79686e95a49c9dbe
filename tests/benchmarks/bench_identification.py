"""Search on a real portal, in a study larger than a benchmark has time to import."""

import time
from itertools import cycle

import numpy as np

from tests.benchmarks.harness import Work, case
from tests.benchmarks.portals import imported, running_portal
from tests.walks import walk_files, zipped

IMPORTED_WALKERS, TAKES, DURATION_S = 40, 5, 12  # about ten cycles a recording
REQUESTS = 200


@case("Search by a recording", "REST")
def search(scale):
    total = 10_000 * scale
    queries = cycle(np.random.default_rng(0).integers(1, total, REQUESTS).tolist())
    with running_portal() as portal:
        walks = zipped(walk_files(IMPORTED_WALKERS, TAKES, DURATION_S))
        study = imported(portal, {"walks.zip": walks})
        filling = f"from tests.benchmarks.crowd import fill; fill({study}, {total})"
        portal.command("shell", "-v0", "-c", filling)

        def run():
            started = time.perf_counter()
            portal.api.post("searches/", json={"recording": next(queries)}).raise_for_status()
            return time.perf_counter() - started

        p95_s = np.quantile([run() for _ in range(1 + REQUESTS)][1:], 0.95)
        yield Work(run, f"{total:,} recordings (p95 {1000 * p95_s:.0f} ms)")
