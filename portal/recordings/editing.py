"""A person's corrections to labels, takes and cycles."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db.models import F, Min, QuerySet

from gait_core.errors import GaitError
from portal.recordings.models import Recording, SourceFile
from portal.recordings.selectors import detected_cycles
from portal.recordings.services import next_take
from portal.studies.models import Site, Study, Walker
from portal.studies.services import advance_revision, locked


@contextmanager
def changing(study: Study) -> Iterator[None]:
    with locked(study):
        advance_revision(study)
        yield


def relabel(study: Study, recordings: QuerySet[Recording], **labels: Any) -> None:
    """Set walker, site, sensor, tag or recorded_at. An empty walker or site removes it."""
    with changing(study):
        if label := labels.get("walker"):
            labels["walker"], _ = Walker.objects.get_or_create(study=study, label=label)
        if name := labels.get("site"):
            labels["site"], _ = Site.objects.get_or_create(study=study, name=name)
        cleared = {field: None for field in ("walker", "site") if labels.get(field) == ""}
        if "walker" in labels:
            sources = SourceFile.objects.filter(pk__in=recordings.values("source"))
            sources.update(walker_label=label or "")
        recordings.update(**labels | cleared)


def rename_walker(walker: Walker, label: str) -> None:
    with changing(walker.study):
        if Walker.objects.filter(study=walker.study, label=label).exclude(pk=walker.pk).exists():
            raise GaitError("Another walker has that label. Merge the two, if they are one person.")
        _files_of(walker).update(walker_label=label)
        walker.label = label
        walker.save(update_fields=["label"])


def merge_walkers(walker: Walker, into: Walker) -> None:
    if walker.study_id != into.study_id or walker == into:
        raise GaitError("A walker can be merged only into another of the same study.")
    with changing(walker.study):
        _files_of(walker).update(walker_label=into.label)
        walker.recording_set.update(walker=into)
        into.consent_reference = into.consent_reference or walker.consent_reference
        into.consented_on = into.consented_on or walker.consented_on
        into.save(update_fields=["consent_reference", "consented_on"])
        walker.delete()


def _files_of(walker: Walker) -> QuerySet[SourceFile]:
    return SourceFile.objects.filter(study=walker.study, walker_label=walker.label)


def join_takes(study: Study, recordings: QuerySet[Recording], guessed: bool = False) -> None:
    """Make the recordings, and all that share a take with one of them, one take."""
    with changing(study):
        takes = list(recordings.order_by().values_list("take", flat=True).distinct())
        if len(takes) > 1 or not guessed:
            joined = Recording.objects.filter(study=study, take__in=takes)
            joined.update(take=min(takes, default=0), take_guessed=guessed)


def separate_takes(study: Study, recordings: QuerySet[Recording]) -> None:
    """Make each recording a take of its own."""
    with changing(study):
        if first := recordings.aggregate(first=Min("id"))["first"]:
            fresh = F("id") - first + next_take(study)
            recordings.update(take=fresh, take_label="", take_guessed=False)


def exclude_cycle(recording: Recording, frame: int, excluded: bool) -> None:
    """Leave out, or let back in, the cycle that holds a frame."""
    with changing(recording.study):
        recording.refresh_from_db()
        cycles = [(cycle.start, cycle.stop) for cycle in detected_cycles(recording)]
        start, stop = next((c for c in cycles if c[0] <= frame < c[1]), (0, 0))
        if not stop:
            raise GaitError(f"No cycle holds frame {frame}.")
        length = recording.frame_count
        recording.exclusions = [m for m in recording.exclusions if not start <= m * length < stop]
        if excluded:
            recording.exclusions.append((start + stop) / 2 / length)
        recording.cycle_count = sum(not recording.excludes(*cycle) for cycle in cycles)
        recording.revision = recording.study.revision
        recording.save(update_fields=["exclusions", "cycle_count", "revision"])
