from django.db.models import Case, Exists, F, OuterRef, QuerySet, Value, When

from portal.evaluations.models import Evaluation, Input, OwnMethod
from portal.recordings.models import Recording
from portal.studies.models import Study

ERASED = "A recording that it used has been erased."
CHANGED = "The cycles, walker, take or tag of a recording that it used have changed."


def evaluations() -> QuerySet[Evaluation]:
    """Each with its `stale_reason`, which is empty while its recordings are as they were."""
    changed = Input.objects.filter(evaluation=OuterRef("pk")).exclude(
        recording__walker__isnull=False,
        **{name: F(f"recording__{name}") for name in ("walker", "take", "tag", "revision")},
    )
    reason = Case(
        When(erased=True, then=Value(ERASED)),
        When(Exists(changed), then=Value(CHANGED)),
        default=Value(""),
    )
    return Evaluation.objects.select_related("job", "study").annotate(stale_reason=reason)


def own_methods() -> QuerySet[OwnMethod]:
    """Each with `stale`: whether the cycles that its rows stand for have changed."""
    links = OwnMethod.recordings.through.objects.filter(ownmethod=OuterRef("pk"))
    changed = links.filter(recording__revision__gt=OuterRef("revision"))
    return OwnMethod.objects.annotate(stale=Exists(changed))


def evaluable(study: Study) -> QuerySet[Recording]:
    return study.recording_set.filter(walker__isnull=False, cycle_count__gt=0)


def kinds_among(recordings: QuerySet[Recording]) -> list[str]:
    """Skeletons first, as they are the default where a study has both."""
    return [kind for kind in Recording.Kind.values if recordings.filter(kind=kind).exists()]
