"""A search whose index is still being made waits for it a little, and else answers 202."""

import time
from collections.abc import Callable
from typing import Any

from django.http import HttpResponse
from rest_framework.response import Response

from gait_core.errors import GaitError
from portal.api.conventions import accepted
from portal.identification.readiness import NotReady
from portal.jobs.models import Job
from portal.jobs.reaper import living_workers

WAIT_S = 20
POLL_S = 0.05
TRIES = 3


def when_ready(answer: Callable[[], Any], *rows: Any) -> HttpResponse | Response:
    """`rows`, which a job may change, are read again before each new try."""
    deadline = time.monotonic() + WAIT_S
    for _ in range(TRIES):
        try:
            return answer()
        except FileNotFoundError:  # a job replaced the index between reading its row and its file
            pass
        except NotReady as waiting:
            if not _succeeds_by(waiting.job, deadline):
                return accepted(waiting.job, detail="Ask again when this job has succeeded.")
        for row in filter(None, rows):
            if not type(row).objects.filter(pk=row.pk).exists():
                raise GaitError(f"That {row._meta.verbose_name} has just been deleted.")
            row.refresh_from_db()
    raise GaitError("The study is changing too fast to be searched with this model. Try again.")


def _succeeds_by(job: Job, deadline: float) -> bool:
    if not any(worker.queues for worker in living_workers()):
        return False
    while Job.objects.filter(pk=job.pk, state__in=Job.ACTIVE).exists():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_S)
    if failed := Job.objects.filter(pk=job.pk, state=Job.State.FAILED).first():
        raise GaitError(failed.error)
    return True
