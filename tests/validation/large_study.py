"""Pages, twenty browsing people, restart and idling, with 10,000 imported synthetic recordings.

`python -m tests.validation.large_study [RECORDINGS]`. It visits every page and list that has an
access rule.
"""

import os
import random
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import httpx
import numpy as np
import psutil

from tests.large_studies import bring_up_to_date, browser, fill_study, many_walks
from tests.portal.rules import rules
from tests.serving import Portal, wait_for

REQUESTS, PEOPLE, IDLE_S = 20, 20, 20


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def time_each(client, addresses):
    for address in addresses:
        times = [
            seconds(lambda a=address: client.get(a).raise_for_status()) for _ in range(REQUESTS)
        ]
        yield 1000 * np.quantile(times, 0.95), address


def browse_during_work(portal, study, addresses):
    body = {"study": study, "methods": ["mmc", "preis"], "evaluation_walkers": 200, "repeats": 5}
    jobs = [
        portal.upload(study, many_walks(10_000, 500)),
        portal.api.post("evaluations/", json=body | {"learning_walkers": 20}).json()["job"],
    ]
    statuses, clients = Counter(), [browser(portal) for _ in range(PEOPLE)]
    is_busy = True

    def browse(client):
        while is_busy:
            statuses[client.get(random.choice(addresses)).status_code] += 1
            time.sleep(random.uniform(0, 2))

    with ThreadPoolExecutor(PEOPLE) as people:
        browsing = people.map(browse, clients)
        try:
            for job in jobs:
                portal.finished(job, 900)
        finally:
            is_busy = False
        list(browsing)
    return dict(statuses)


def idle_share(portal):
    processes = [psutil.Process(portal.process.pid), *portal.workers()]
    before = sum(sum(process.cpu_times()[:2]) for process in processes)
    time.sleep(IDLE_S)
    return (sum(sum(process.cpu_times()[:2]) for process in processes) - before) / IDLE_S


def main(count="10000"):
    with tempfile.TemporaryDirectory() as home, Portal(Path(home)) as portal:
        ids, upload = fill_study(portal, int(count))
        upload()
        bring_up_to_date(portal, ids)
        addresses = [
            address
            for _, method, address, _ in rules(ids)
            if method == "GET" and ("/api/" not in address or "?study=" in address)
        ]
        for p95_ms, address in sorted(time_each(browser(portal), addresses), reverse=True):
            print(f"{p95_ms:6.0f} ms at the 95th percentile  {address}")
        statuses = browse_during_work(portal, ids["study"], addresses)
        print(f"{PEOPLE} people got the statuses {statuses}")
        portal.settle()
        portal.stop()
        started = seconds(lambda: httpx.get(f"{portal.start().url}/login/").raise_for_status())
        print(f"A second start served a page after {started:.1f} s")
        wait_for(lambda: portal.api.get("health/").json()["workers"] > min(os.cpu_count(), 4))
        time.sleep(5)
        print(f"Idle, with its workers, it uses {idle_share(portal):.1%} of a core")


if __name__ == "__main__":
    main(*sys.argv[1:])
