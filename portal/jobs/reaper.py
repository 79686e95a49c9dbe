"""Bring back jobs whose worker died or whose message was lost."""

import logging
import socket
import threading
from collections.abc import Callable
from datetime import timedelta

import psutil
from django.db import DatabaseError, connection
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from portal import limits
from portal.jobs import services
from portal.jobs.models import Job, Worker
from portal.studies.models import Study
from portal.studies.services import locked

logger = logging.getLogger(__name__)
State = Job.State
INTERVAL_S = 3
SILENCE = timedelta(seconds=60)
RESEND_AFTER = timedelta(seconds=5)
MOST_CRASHES = 5


def is_alive(worker: Worker) -> bool:
    """On this machine the process itself can be asked, which is quicker than a silence."""
    if worker.seen_at < timezone.now() - SILENCE:
        return False
    try:
        return (
            worker.host != socket.gethostname()
            or psutil.Process(worker.pid).status() != psutil.STATUS_ZOMBIE
        )
    except psutil.NoSuchProcess:
        return False


def living_workers() -> list[Worker]:
    return [worker for worker in Worker.objects.all() if is_alive(worker)]


def reap() -> None:
    dead = [worker.pk for worker in Worker.objects.all() if not is_alive(worker)]
    if dead:
        Worker.objects.filter(pk__in=dead).delete()
    now = timezone.now()
    running = Job.objects.filter(state=State.RUNNING, heartbeat_at__isnull=False)
    abandoned = Q(worker=None) | Q(heartbeat_at__lt=now - SILENCE)
    overdue = Q(started_at__lt=now - timedelta(hours=limits.JOB_HOURS))
    for study in Study.objects.filter(pk__in=running.filter(abandoned | overdue).values("study")):
        with locked(study):
            jobs = running.filter(study=study)
            fail(
                jobs.filter(overdue).exclude(abandoned),
                f"It ran for over {limits.JOB_HOURS} hours.",
            )
            fail(
                jobs.filter(abandoned, crashes__gte=MOST_CRASHES - 1),
                f"Its worker died {MOST_CRASHES} times in a row, perhaps for lack of memory.",
            )
            services.requeue(
                jobs.filter(abandoned), "Its worker stopped; resuming.", crashes=F("crashes") + 1
            )
    resend_unheard()


def fail(jobs: QuerySet[Job], why: str) -> None:
    services.finish(jobs, State.FAILED, error=why)


def resend_unheard() -> None:
    """A job that waits while a worker for its queue idles has lost its message."""
    queued = Job.objects.filter(state=State.QUEUED, sent_at__lt=timezone.now() - RESEND_AFTER)
    if not queued.exists():
        return
    idle = {queue for worker in Worker.objects.filter(job=None) for queue in worker.queues}
    for job in queued.filter(queue__in=idle).order_by("id")[:200]:
        services.send_after_commit(job)


def keep_reaping(stop: threading.Event, *chores: Callable[[], None]) -> None:
    while not stop.is_set():
        try:
            for chore in (reap, *chores):
                chore()
        except (DatabaseError, OSError, Study.DoesNotExist) as error:
            logger.warning("The reaper will try again: %s", error)
            connection.close()
        stop.wait(INTERVAL_S)
