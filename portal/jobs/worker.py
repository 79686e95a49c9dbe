"""One Celery worker process: `python -m portal.jobs.worker SUPERVISOR_PID QUEUE...`."""

import gc
import sys

import django
from django.conf import settings
from django.utils.module_loading import autodiscover_modules
from filelock import FileLock

from portal.jobs.processes import end_with, give_way


def warm_up(is_short_only: bool) -> None:
    """Workers take turns, so that one compiles and the others load what it has cached."""
    from portal.jobs.runner import SHORT_WARM_UPS, WARM_UPS

    autodiscover_modules("handlers")
    with FileLock(settings.HOME / "database" / "compile.lock"):
        for prepare in WARM_UPS + SHORT_WARM_UPS if is_short_only else WARM_UPS:
            prepare()
    gc.freeze()  # or every full collection, in some job, would walk all that was imported


def main(supervisor_pid: str, *queues: str) -> None:
    end_with(int(supervisor_pid))
    if not (is_short_only := queues == ("short",)):  # pages and short jobs come first
        give_way()
    django.setup()
    from portal.jobs.celery import TASK, app
    from portal.jobs.heartbeat import Heartbeat
    from portal.jobs.runner import claim

    warm_up(is_short_only)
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
