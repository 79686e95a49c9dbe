"""Keep what derives from a whole study, its model and its index, current."""

from portal.capture.chunks import remove_unused_chunks
from portal.identification.services import refresh_study
from portal.jobs.models import Job
from portal.jobs.runner import Run
from portal.jobs.services import enqueue
from portal.recordings.services import remove_unused_files
from portal.studies.models import Study


def refresh_soon(study: Study, *, sweep: bool = False) -> None:
    """One waiting job serves any number of changes."""
    waiting = Job.objects.filter(study=study, kind="refresh", state=Job.State.QUEUED)
    if not (waiting.filter(params__sweep=True) if sweep else waiting).exists():
        enqueue("refresh", "Update the search index", study, sweep=sweep)


def refresh(run: Run, sweep: bool = False) -> None:
    with run.saving():  # which also waits for a change that counts on this job to be committed
        if sweep:
            sweep_files(run.study)
    refresh_study(run)


def sweep_files(study: Study) -> None:
    """Remove the files of erased or recomputed recordings. Call it with the study locked."""
    remove_unused_files(study)
    remove_unused_chunks(study)
