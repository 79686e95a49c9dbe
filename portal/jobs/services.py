"""Every change of a job's state. Each is one conditional UPDATE, so that racing ones are safe."""

from functools import partial
from typing import Any

from django.db import transaction
from django.db.models import Count, F, Q, QuerySet, Value
from django.db.models.functions import Concat
from django.utils import timezone

from gait_core.errors import GaitError
from portal.jobs.models import Job, Queue, Worker
from portal.studies.models import Study
from portal.studies.services import locked

State = Job.State


def enqueue(
    kind: str,
    title: str,
    study: Study,
    user: Any = None,
    *,
    queue: str = Queue.SHORT,
    **params: Any,
) -> Job:
    job = Job.objects.create(
        kind=kind, title=title, study=study, user=user, queue=queue, params=params
    )
    send_after_commit(job)
    return job


def send_after_commit(job: Job) -> None:
    from portal.jobs.celery import send  # Celery takes a third of a second to import

    Job.objects.filter(pk=job.pk).update(sent_at=timezone.now())
    transaction.on_commit(partial(send, job.pk, job.queue))


def log(jobs: QuerySet[Job], text: str) -> None:
    jobs.update(log=Concat("log", Value(f"{timezone.localtime():%H:%M:%S} {text}\n")))


@transaction.atomic
def requeue(jobs: QuerySet[Job], why: str, **changes: Any) -> None:
    """Queue jobs again. Whoever still runs one can write no more."""
    for job in jobs.select_for_update(no_key=True, of=["self"]):
        row = Job.objects.filter(pk=job.pk)
        log(row, why)
        row.update(
            state=State.QUEUED,
            attempt=F("attempt") + 1,
            worker=None,
            heartbeat_at=None,
            finished_at=None,
            error="",
            **changes,
        )
        send_after_commit(job)


def finish(jobs: QuerySet[Job], state: str, **changes: Any) -> None:
    """End those of the jobs that are still active. Call it with their study locked."""
    ending = list(jobs.filter(state__in=Job.ACTIVE).values_list("pk", "parent"))
    if state == State.SUCCEEDED:
        changes["progress"] = 1
    Job.objects.filter(pk__in=[pk for pk, _ in ending]).update(
        state=state, finished_at=timezone.now(), worker=None, heartbeat_at=None, **changes
    )
    for parent in {parent for _, parent in ending if parent}:
        follow_parts(parent)


def follow_parts(job_id: int) -> None:
    """A job that waits for its parts takes its progress and its end from them."""
    waiting = Job.objects.filter(pk=job_id, state=State.RUNNING, heartbeat_at=None)
    parts = Job.objects.filter(parent=job_id)
    counts = parts.aggregate(all=Count("pk"), active=Count("pk", filter=Q(state__in=Job.ACTIVE)))
    if counts["active"]:
        waiting.update(progress=1 - counts["active"] / counts["all"])
        _send_next(parts.filter(state__in=Job.ACTIVE))
    elif unfinished := parts.exclude(state=State.SUCCEEDED).first():
        finish(waiting, unfinished.state, error=unfinished.error)
    else:
        finish(waiting, State.SUCCEEDED)


def _send_next(parts: QuerySet[Job]) -> None:
    """Only enough to keep the workers busy, so that other jobs get turns between them."""
    room = Worker.objects.count() + 1 - parts.exclude(sent_at=None).count()
    for part in parts.filter(sent_at=None).order_by("id")[: max(room, 0)]:
        send_after_commit(part)


def cancel(job: Job) -> None:
    with locked(job.study):
        finish(Job.objects.filter(Q(pk=job.pk) | Q(parent=job)), State.CANCELLED)
    job.refresh_from_db()


def rerun(job: Job) -> None:
    """Handlers skip what is already saved, so this does only what is missing."""
    with locked(job.study):
        job.refresh_from_db()
        if job.is_active:
            raise GaitError(f"The job is still {job.state}.")
        job.parts.all().delete()
        requeue(Job.objects.filter(pk=job.pk), "Run again.", progress=0, crashes=0)
    job.refresh_from_db()


def restart_running(study: Study) -> None:
    """Make the study's running jobs forget what they hold in memory."""
    running = Job.objects.filter(study=study, state=State.RUNNING, heartbeat_at__isnull=False)
    requeue(running, "Restarted, because data was erased.")
