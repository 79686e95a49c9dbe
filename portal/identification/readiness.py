"""Find the index that a search needs, or the job that is making it."""

from gait_core.errors import GaitError
from portal.identification.models import GaitModel, Index
from portal.identification.selectors import default_index, with_cycles
from portal.identification.services import queue_once
from portal.identification.storage import is_stored
from portal.jobs.models import Job
from portal.studies.models import Study
from portal.studies.services import locked

TITLE = "Update the search index"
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
    usable = index if index and is_stored(index.file) and is_stored(index.model.file) else None
    if usable and usable.revision == study.revision:
        return usable
    _require_recordings(study, kind)
    job = study.job_set.filter(kind__in=REFRESHING, state__in=Job.ACTIVE).last()
    if usable and job:
        return usable
    if not job or job.kind != "refresh":  # an import may have far to go
        job = queue_once("index", TITLE, study, recordings=kind)
    if usable:
        return usable
    raise NotReady(job)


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
