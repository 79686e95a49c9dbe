"""Claim a job, call its handler, and record how that ended."""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.module_loading import autodiscover_modules

from gait_core.errors import GaitError
from portal.jobs import services
from portal.jobs.models import Job, Queue, Worker
from portal.studies.models import Study
from portal.studies.services import locked

logger = logging.getLogger(__name__)
State = Job.State
PROGRESS_INTERVAL_S = 0.3


class ClaimLost(Exception):
    """The job was cancelled, restarted or erased while this run held it."""


class Run:
    """One attempt at a job, as its handler sees it."""

    def __init__(self, job: Job) -> None:
        self.job, self.study = job, job.study
        self._reported_at = 0.0

    @property
    def claim(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempt=self.job.attempt, state=State.RUNNING)

    def update(self, **changes: Any) -> None:
        if not self.claim.update(heartbeat_at=timezone.now(), **changes):
            raise ClaimLost

    def progress(self, share: float) -> None:
        """Call it as often as you like. It is also where a cancelled run stops."""
        if time.monotonic() - self._reported_at > PROGRESS_INTERVAL_S:
            self.update(progress=share)
            self._reported_at = time.monotonic()

    def log(self, text: str) -> None:
        services.log(self.claim, text)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """The only place to write rows and files: it opens only while the job is this run's."""
        with locked(self.study):
            self.update(crashes=0)
            yield

    def split(self, kind: str, parts: Iterable[dict[str, Any]]) -> None:
        """Spread parts over the workers, as a handler's last act. The job ends with the last."""
        job = self.job
        with self.saving():
            shared = {"title": job.title, "study": job.study, "user": job.user, "parent": job}
            Job.objects.bulk_create(
                Job(kind=kind, queue=Queue.LONG, params=params, **shared) for params in parts
            )
            self.claim.update(worker=None, heartbeat_at=None)
            services.follow_parts(job.pk)


Handler = Callable[..., Any]
HANDLERS: dict[str, Handler] = {}
# `handlers` modules add what each worker does as it starts, and what the one for short jobs does.
WARM_UPS: list[Callable[[], object]] = []
SHORT_WARM_UPS: list[Callable[[], object]] = []


def handler(kind: str) -> Callable[[Handler], Handler]:
    """Register `function(run, **params) -> result`, from an app's `handlers` module.

    A handler may be stopped anywhere and called again, so it skips what it has already saved.
    """
    return lambda function: HANDLERS.setdefault(kind, function)


def claim(job_id: int, worker: Worker | None = None) -> Run | None:
    """Take a queued job. Of all who try, one succeeds."""
    queued = Job.objects.filter(pk=job_id, state=State.QUEUED)
    if not (job := queued.select_related("study").first()):
        return None
    now = timezone.now()
    won = queued.filter(attempt=job.attempt).update(
        state=State.RUNNING,
        attempt=F("attempt") + 1,
        worker=worker,
        started_at=now,
        heartbeat_at=now,
    )
    job.attempt += 1
    return Run(job) if won else None


def execute(run: Run) -> None:
    autodiscover_modules("handlers")
    try:
        state, ending = State.SUCCEEDED, {"result": HANDLERS[run.job.kind](run, **run.job.params)}
    except ClaimLost:
        return
    except Exception as error:
        if not run.claim.exists():  # its data was erased under it
            return
        state, ending = State.FAILED, {"error": explain(error, run.job)}
    with suppress(Study.DoesNotExist), locked(run.study):
        services.finish(run.claim.filter(heartbeat_at__isnull=False), state, **ending)


def explain(error: Exception, job: Job) -> str:
    """Tell an expected failure from a bug."""
    if isinstance(error, GaitError):
        return str(error)
    logger.exception("Job %s (%s) failed", job.pk, job.kind)
    if isinstance(error, OSError) and error.strerror:
        return f"The server could not read or write a file: {error.strerror}."
    return f"An unexpected {type(error).__name__} stopped the job. The server's log has details."
