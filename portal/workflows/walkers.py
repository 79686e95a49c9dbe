"""Rename or merge a walker, also in the tracks that are not yet recordings."""

from gait_core.errors import GaitError
from portal.capture.services import move_label
from portal.jobs.models import Job
from portal.recordings import editing
from portal.studies.models import Walker
from portal.studies.services import locked


def rename_walker(walker: Walker, label: str) -> None:
    with locked(walker.study):
        _give_up_label(walker, label)
        editing.rename_walker(walker, label)


def merge_walkers(walker: Walker, into: Walker) -> None:
    with locked(walker.study):
        into.refresh_from_db()
        _give_up_label(walker, into.label)
        editing.merge_walkers(walker, into)


def _give_up_label(walker: Walker, label: str) -> None:
    walker.refresh_from_db()
    if walker.study.job_set.filter(kind="ingest", state__in=Job.ACTIVE).exists():
        raise GaitError("Wait for the import to end: its other files have the old label.")
    move_label(walker, label)
