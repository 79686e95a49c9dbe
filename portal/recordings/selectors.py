from collections.abc import Iterable
from typing import Any

from django.db.models import Count, Q, QuerySet, Sum
from django.db.models.functions import Coalesce

from portal.recordings.kinds import of_kind
from portal.recordings.models import Exemplar, Recording, SourceFile
from portal.studies.models import Study, Walker


def frames_of(recording: Recording) -> Any:
    """Its Motion, or its Silhouettes."""
    return of_kind(recording.kind).load_frames(recording)


def detected_cycles(recording: Recording) -> list[Any]:
    return of_kind(recording.kind).load_cycles(recording)


def cycles_of(recording: Recording) -> list[Any]:
    """The cycles that count: those that no person has excluded."""
    cycles = detected_cycles(recording)
    return [cycle for cycle in cycles if not recording.excludes(cycle.start, cycle.stop)]


def gather_cycles(recordings: Iterable[Recording]) -> tuple[list[Any], list[Recording]]:
    """All their cycles, and beside each its recording."""
    pairs = [(cycle, one) for one in recordings if one.cycle_count for cycle in cycles_of(one)]
    return [cycle for cycle, _ in pairs], [recording for _, recording in pairs]


def exemplar_of(study: Study) -> tuple[Any, float | None] | None:
    """The cycle that all others must resemble, and how closely."""
    if not (exemplar := Exemplar.objects.filter(study=study).select_related("recording").first()):
        return None
    frame = exemplar.moment * exemplar.recording.frame_count
    cycles = detected_cycles(exemplar.recording)
    return next(((c, exemplar.max_distance) for c in cycles if c.start <= frame < c.stop), None)


def saved_mappings(study: Study) -> dict[frozenset[str], Any]:
    """By the joints that each is for. Of two for the same joints, the later wins."""
    return {frozenset(one.joints): one.mapping for one in study.savedmapping_set.order_by("id")}


def study_totals(study: Study) -> dict[str, int]:
    totals = Recording.objects.filter(study=study).aggregate(
        recordings=Count("study"),
        cycles=Coalesce(Sum("cycle_count"), 0),
        without_cycles=Count("study", filter=Q(cycle_count=0)),
        with_warnings=Count("study", filter=Q(warning_count__gt=0)),
        unlabelled=Count("study", filter=Q(walker=None)),
    )
    return {"walkers": Walker.objects.filter(study=study).count(), **totals}


def with_counts(walkers: QuerySet[Walker]) -> QuerySet[Walker]:
    return walkers.annotate(
        recording_count=Count("recording"), cycle_count=Coalesce(Sum("recording__cycle_count"), 0)
    ).order_by("label", "id")


def outcome_counts(sources: QuerySet[SourceFile]) -> dict[str, int]:
    counted = dict(sources.order_by().values_list("outcome").annotate(Count("pk")))
    return {outcome: counted.get(outcome, 0) for outcome in SourceFile.Outcome.values}
