"""One Celery worker process: `python -m portal.jobs.worker SUPERVISOR_PID QUEUE...`."""

import gc
import os
import sys
import threading
import time

import django
import psutil
from django.conf import settings
from django.utils.module_loading import autodiscover_modules
from filelock import FileLock


def end_with(supervisor_pid: int) -> None:
    """A killed supervisor cannot stop its workers, so they watch for that themselves."""
    try:
        supervisor = psutil.Process(supervisor_pid)
        while supervisor.is_running() and supervisor.status() != psutil.STATUS_ZOMBIE:
            time.sleep(1)
    finally:
        os._exit(1)


def warm_up() -> None:
    """Workers take turns, so that one compiles and the others load what it has cached."""
    from portal.jobs.runner import WARM_UPS

    autodiscover_modules("handlers")
    with FileLock(settings.HOME / "database" / "compile.lock"):
        for prepare in WARM_UPS:
            prepare()
    gc.freeze()  # or every full collection, in some job, would walk all that was imported


def main(supervisor_pid: str, *queues: str) -> None:
    threading.Thread(target=end_with, args=[int(supervisor_pid)], daemon=True).start()
    django.setup()
    from portal.jobs.celery import TASK, app
    from portal.jobs.heartbeat import Heartbeat
    from portal.jobs.runner import claim

    warm_up()
    heartbeat = Heartbeat(queues)

    @app.task(name=TASK)
    def run_job(job_id: int) -> None:
        if run := claim(job_id, heartbeat.worker):
            heartbeat.carry(run)

    # A solo pool, because Celery's prefork one is unreliable on Windows.
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=warning"]
    app.worker_main(["--quiet", "worker", "--pool=solo", "--queues", ",".join(queues), *quiet])


if __name__ == "__main__":
    main(*sys.argv[1:])
