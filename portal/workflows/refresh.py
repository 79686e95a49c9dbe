"""Keep what derives from a whole study, its model and its index, current."""

from portal.identification.services import refresh_study
from portal.jobs.models import Job
from portal.jobs.runner import Run
from portal.jobs.services import enqueue
from portal.recordings.services import remove_unused_files
from portal.studies.models import Study


def refresh_soon(study: Study) -> None:
    """One waiting job serves any number of changes."""
    if not Job.objects.filter(study=study, kind="refresh", state=Job.State.QUEUED).exists():
        enqueue("refresh", "Update the search index", study)


def refresh(run: Run) -> None:
    with run.saving():
        remove_unused_files(run.study)
    refresh_study(run)
