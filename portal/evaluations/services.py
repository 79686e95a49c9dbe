"""Removal: of an evaluation, of an uploaded method, and of all trace of erased recordings."""

from django.db.models import QuerySet

from portal.evaluations.models import OWN_METHODS_FOLDER, Evaluation, Input, OwnMethod
from portal.recordings.models import Recording
from portal.studies import files
from portal.studies.models import Study
from portal.studies.services import locked


def delete_evaluation(evaluation: Evaluation) -> None:
    """It goes with its job. A worker that is running its cells loses its claim."""
    with locked(evaluation.study):
        evaluation.job.delete()


def delete_own_method(method: OwnMethod) -> None:
    with locked(method.study):
        files.remove(method.file)
        method.delete()


def forget_recordings(study: Study, recordings: QuerySet[Recording]) -> None:
    """Results, in any study, keep their scores and become stale. Uploads go whole."""
    using = Input.objects.filter(recording__in=recordings.values("pk"))
    Evaluation.objects.filter(pk__in=using.values("evaluation")).update(erased=True)
    for method in study.ownmethod_set.filter(recordings__in=recordings.values("pk")).distinct():
        delete_own_method(method)
    kept = study.ownmethod_set.values_list("file", flat=True)
    files.remove_unused(f"{study.folder}/{OWN_METHODS_FOLDER}", kept)
