"""Find the index that a search needs, or the job that is making it."""

from contextlib import suppress
from datetime import timedelta

from django.utils import timezone

from gait_core.errors import GaitError
from portal.identification.models import GaitModel, Index
from portal.identification.selectors import default_index, with_cycles
from portal.identification.services import queue_once
from portal.identification.storage import is_stored
from portal.jobs.models import Job
from portal.studies.models import Study
from portal.studies.services import locked

TITLE = "Update the search index"
RETRY_AFTER = timedelta(minutes=1)
REFRESHING = ("ingest", "refresh", "demo")  # the jobs that end by updating the default index


class NotReady(Exception):
    """Ask again when this job has succeeded."""

    def __init__(self, job: Job) -> None:
        self.job = job


def searchable_index(study: Study, kind: str, model: GaitModel | None = None) -> Index:
    """The default index answers even while it catches up. Any other is first made current."""
    if model and model.kind != kind:
        raise GaitError(f"The model takes {model.kind} recordings, and this is a {kind} one.")
    if model and not (model.is_default and model.study_id == study.pk):
        return _chosen_index(study, model)
    index = default_index(study, kind)
    if index and is_stored(index.file) and is_stored(index.model.file):
        catching_up = study.job_set.filter(kind__in=REFRESHING, state__in=Job.ACTIVE)
        if index.revision != study.revision and not catching_up.exists():
            with suppress(GaitError):
                _updating_job(study, kind)
        return index
    raise NotReady(_updating_job(study, kind))


def _updating_job(study: Study, kind: str) -> Job:
    """A failure stands for a while, or a page that polls would queue one job after another."""
    _require_recordings(study, kind)
    if refresh := study.job_set.filter(kind="refresh", state__in=Job.ACTIVE).last():
        return refresh
    recent = study.job_set.filter(kind="index", finished_at__gt=timezone.now() - RETRY_AFTER)
    if failed := recent.filter(state=Job.State.FAILED, params__recordings=kind).first():
        raise GaitError(failed.error)
    return queue_once("index", TITLE, study, recordings=kind)


def _chosen_index(study: Study, model: GaitModel) -> Index:
    if not model.file:
        if model.job and model.job.is_active:
            raise NotReady(model.job)
        raise GaitError("This model was never fitted: its job did not succeed.")
    index = Index.objects.filter(study=study, model=model).select_related("model").first()
    if index and index.revision == study.revision and is_stored(index.file):
        return index
    _require_recordings(study, model.kind)
    with locked(study):
        index, _ = Index.objects.get_or_create(study=study, model=model)
        job = queue_once("index", TITLE, study, index=index.pk)
    raise NotReady(job)


def _require_recordings(study: Study, kind: str) -> None:
    if not with_cycles(study, kind).exists():
        raise GaitError(f"The study has no {kind} recording with a cycle to search.")
