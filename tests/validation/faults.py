"""Kill the portal's processes at random while it imports and evaluates, then fill its disk.

`python -m tests.validation.faults laptop|hosted [--kills N]`. The hosted run needs
GAIT_TEST_POSTGRES and `redis-server`, of which it starts its own. The full disk is a small tmpfs,
so it needs Linux and the right to mount one.
"""

import argparse
import hashlib
import random
import subprocess
import tempfile
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import httpx
import psutil

from tests.hosting import HostedPortal, scratch_database
from tests.serving import Portal, free_port, wait_for
from tests.walks import walk_file, walk_files, zipped

EVALUATION = {"methods": ["mmc", "pca-lda", "kwolek"], "repeats": 6, "seed": 1}


class Laptop:
    """Web server and supervisor are one process, and the broker is a file."""

    def __init__(self, home, stack):
        self.portal = stack.enter_context(Portal(home, "--no-demo", "--workers", 1))
        self.victims = ["worker", "worker", "web"]

    def supervisor(self):
        return self.portal.process

    def kill_web(self):
        self.portal.process.kill()
        self.portal.process.wait()
        self.portal.start()


class Hosted:
    def __init__(self, home, stack):
        self.redis_port = free_port()
        self.start_broker()
        stack.callback(lambda: self.broker.kill())
        database = stack.enter_context(scratch_database())
        portal = HostedPortal(home, database, f"redis://127.0.0.1:{self.redis_port}/0")
        self.portal = stack.enter_context(portal)
        self.victims = ["worker", "worker", "web", "broker"]

    def supervisor(self):
        return self.portal.services["worker"]

    def start_broker(self):
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(self.redis_port)]
        self.broker = subprocess.Popen([*command, "--save", ""], stdout=subprocess.DEVNULL)

    def kill_broker(self):
        self.broker.kill()
        self.broker.wait()
        self.start_broker()

    def kill_service(self, name):
        service = self.portal.services[name]
        for process in [*psutil.Process(service.pid).children(recursive=True), service]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        service.wait()
        self.portal.start_service(name)

    def kill_web(self):
        self.kill_service("reaper")
        self.kill_service("web")
        wait_for(lambda: self.portal.api.get("health/").is_success)


def kill_a_worker(setup, chance):
    workers = wait_for(lambda: psutil.Process(setup.supervisor().pid).children())
    busiest = [worker for worker in workers if worker.status() == psutil.STATUS_RUNNING]
    with suppress(psutil.NoSuchProcess):
        chance.choice(busiest or workers).kill()


def every(portal, path, **query):
    page = portal.api.get(path, params={"page_size": 1000, **query}).json()
    rows = page["results"]
    while page["next"]:
        rows += (page := portal.api.get(page["next"]).json())["results"]
    return rows


def active_jobs(portal):
    return [job for state in ("queued", "running") for job in every(portal, "jobs/", state=state)]


class Workload:
    """Keeps an import and an evaluation under way, and remembers what the portal accepted."""

    def __init__(self, portal):
        self.portal, self.accepted, self.evaluations = portal, {}, []
        self.evaluated = portal.new_study()
        portal.finished(portal.upload(self.evaluated, walk_files(16, 3)))
        self.evaluate()
        wait_for(lambda: not active_jobs(portal), 300)
        self.files = walk_files(20, 3, duration_s=20) | {"bad.bvh": b"HIERARCHY"}
        self.zip = zipped(self.files)

    def evaluate(self):
        body = {"study": self.evaluated, **EVALUATION}
        self.evaluations.append(self.portal.api.post("evaluations/", json=body).json()["id"])

    def upload(self):
        study = self.portal.new_study()
        self.accepted[self.portal.upload(study, {"walks.zip": self.zip})] = study

    def top_up(self):
        kinds = {job["kind"] for job in active_jobs(self.portal)}
        if "ingest" not in kinds:
            self.upload()
        if not any(kind.startswith("evaluat") for kind in kinds):
            self.evaluate()

    def check(self):
        """Every job has ended; each file is in once or has a reason; all results are the same."""
        portal = self.portal
        wait_for(lambda: not active_jobs(portal), 600, 1)
        failed = every(portal, "jobs/", state="failed")
        assert all(job["error"] for job in failed)
        for job in failed:
            portal.api.post(f"jobs/{job['id']}/rerun/")
            portal.finished(job["id"])
        hashes = {path: hashlib.sha256(data).hexdigest() for path, data in self.files.items()}
        for job, study in self.accepted.items():
            outcomes = every(portal, "files/", job=job)
            assert sorted((one["path"], one["sha256"]) for one in outcomes) == sorted(
                hashes.items()
            )
            assert [one["path"] for one in outcomes if one["reason"]] == ["bad.bvh"]
            paths = [one["path"] for one in every(portal, "recordings/", study=study)]
            assert sorted(paths) == sorted(set(self.files) - {"bad.bvh"})
        runs = [portal.api.get(f"evaluations/{pk}/").json()["results"] for pk in self.evaluations]
        scores = {tuple((r["method"], r["repeat"], r["roc_auc"]) for r in run) for run in runs}
        assert len(scores) == 1
        resumed = sum(job["log"].count("resuming") for job in every(portal, "jobs/"))
        print(
            f"{len(self.accepted)} imports of {len(self.files)} files are whole, and {len(runs)} "
            f"evaluations agree; {resumed} resumptions of whole jobs. {portal.command('verify')}\n"
            f"Failed with a reason, then rerun: {dict(Counter(job['error'] for job in failed))}"
        )


def progress(portal):
    return [(job["id"], job["progress"]) for job in active_jobs(portal)]


def kill_at_random(setup, workload, kills):
    chance, killed = random.Random(0), Counter()
    for _ in range(kills):
        workload.top_up()
        before = progress(setup.portal)  # strike while jobs advance, and not while workers start
        wait_for(lambda before=before: progress(setup.portal) != before, 120, 0.2)
        workload.top_up()
        time.sleep(chance.uniform(0, 0.5))
        victim = chance.choice(setup.victims)
        kill_a_worker(setup, chance) if victim == "worker" else getattr(setup, f"kill_{victim}")()
        killed[victim] += 1
    print(f"Killed: {dict(killed)}")


def fill_the_disk(home, workload):
    """Leave room for the upload, and not for what is made of it."""
    ballast, portal = home / "ballast", workload.portal
    free = psutil.disk_usage(home).used + 2 * len(workload.zip) + (3 << 20)
    subprocess.run(["mount", "-o", f"remount,size={free}", home], check=True)
    workload.upload()
    with suppress(TimeoutError):
        wait_for(lambda: not active_jobs(portal), 30, 1)
    job = portal.api.get(f"jobs/{max(workload.accepted)}/").json()
    print(f"As the disk fills, its import is {job['state']}. {job['error']}")
    with suppress(OSError), ballast.open("wb", buffering=0) as file:
        while file.write(bytes(4096)):
            pass
    with suppress(httpx.TransportError):
        late = {"file": ("late.npz", walk_file())}
        refusal = portal.api.post(f"studies/{workload.evaluated}/uploads/", files=late)
        print(f"With the disk full, an upload gets {refusal.status_code} {refusal.text[:100]}")
    subprocess.run(["mount", "-o", "remount,size=4g", home], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("setup", choices=["laptop", "hosted"])
    parser.add_argument("--kills", type=int, default=50)
    arguments = parser.parse_args()
    with ExitStack() as stack:
        home = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4g", "tmpfs", home], check=True)
        stack.callback(subprocess.run, ["umount", "--lazy", home])
        setup = (Laptop if arguments.setup == "laptop" else Hosted)(home, stack)
        workload = Workload(setup.portal)
        kill_at_random(setup, workload, arguments.kills)
        workload.check()
        fill_the_disk(home, workload)
        workload.check()


if __name__ == "__main__":
    main()
