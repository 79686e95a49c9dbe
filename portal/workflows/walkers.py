"""Rename or merge a walker, also in the tracks that are not yet recordings."""

from portal.capture.services import move_label
from portal.recordings import editing
from portal.studies.models import Walker
from portal.studies.services import locked


def rename_walker(walker: Walker, label: str) -> None:
    with locked(walker.study):
        move_label(walker, label)
        editing.rename_walker(walker, label)


def merge_walkers(walker: Walker, into: Walker) -> None:
    with locked(walker.study):
        move_label(walker, into.label)
        editing.merge_walkers(walker, into)
