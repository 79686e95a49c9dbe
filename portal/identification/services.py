"""Keep models and indexes current, queue the work that makes them, and forget the erased."""

import re
from typing import Any

from django.db.models import Count, F, Q, QuerySet

from gait_core.errors import GaitError
from portal.identification.models import Cluster, Extraction, GaitModel, Index, Suspect
from portal.identification.selectors import kinds_in
from portal.identification.storage import remove_unused_files
from portal.jobs.models import Job, Queue
from portal.jobs.runner import Run
from portal.jobs.services import enqueue
from portal.recordings.models import Recording
from portal.studies.models import Study, Walker
from portal.studies.services import locked

SHORT_JOB_RECORDINGS = 2_000


def refresh_study(run: Run) -> None:
    """Bring the study's default models, indexes and clusters up to its recordings."""
    from portal.identification.indexing import retire_default, update_default

    for kind in Recording.Kind.values:
        if kind in kinds_in(run.study):
            try:
                update_default(run, kind)
            except GaitError as error:  # the recordings are imported all the same
                run.log(f"The {kind} recordings cannot be searched: {error}")
        elif GaitModel.objects.filter(study=run.study, kind=kind, is_default=True).exists():
            with run.saving():
                if kind not in kinds_in(run.study):
                    retire_default(run.study, kind)
                    Cluster.objects.filter(study=run.study, kind=kind, name="").delete()
                    remove_unused_files(run.study)


def queue_once(kind: str, title: str, study: Study, **params: Any) -> Job:
    """The active job that does this, or else a new one."""
    with locked(study):
        active = Job.objects.filter(study=study, kind=kind, state__in=Job.ACTIVE)
        same = next((job for job in active if job.params == params), None)
        return same or enqueue(kind, title, study, queue=_queue_for(study), **params)


def _queue_for(study: Study) -> str:
    return Queue.SHORT if study.recording_set.count() <= SHORT_JOB_RECORDINGS else Queue.LONG


def new_model(
    study: Study, method: str, parameters: dict[str, Any], labels: bool, kind: str | None = None
) -> GaitModel:
    """An unfitted model. What cannot work is refused now, and not in its job."""
    from gait_core import methods

    estimator = methods.method(method, **parameters)
    kinds = [one for one in kinds_in(study) if one in estimator.kinds and kind in (None, one)]
    if not kinds:
        needed = " or ".join(estimator.kinds) if kind not in estimator.kinds else kind
        raise GaitError(f"{estimator.title} needs {needed} recordings with cycles.")
    walkers = Walker.objects.filter(recording__kind=kinds[0], recording__cycle_count__gt=0)
    if estimator.supervised and (not labels or walkers.filter(study=study).distinct().count() < 2):
        raise GaitError(f"{estimator.title} learns from at least two labelled walkers.")
    return GaitModel(
        study=study, method=method, parameters=parameters, uses_labels=labels, kind=kinds[0]
    )


def request_fit(model: GaitModel, user: Any) -> Job:
    study = model.study
    with locked(study):
        model.save()
        model.job = job = enqueue(
            "fit", f"Fit {model.method}", study, user, queue=_queue_for(study), model=model.pk
        )
        model.save()
    return job


def request_extraction(study: Study, model: GaitModel, user: Any) -> tuple[Extraction, Job]:
    """A model that is not saved yet is fitted by the same job."""
    if model.kind not in kinds_in(study):
        raise GaitError(f"This model needs {model.kind} recordings with cycles.")
    with locked(study):
        if is_new := model.pk is None:
            model.save()
        extraction = Extraction.objects.create(study=study, model=model)
        title = f"Extract {model.method} templates"
        extraction.job = job = enqueue(
            "extract", title, study, user, queue=_queue_for(study), extraction=extraction.pk
        )
        extraction.save()
        if is_new:
            model.job = job
            model.save()
    return extraction, job


def delete_extraction(extraction: Extraction) -> None:
    with locked(extraction.study):
        extraction.delete()
        remove_unused_files(extraction.study)


def delete_models(study: Study, models: QuerySet[GaitModel]) -> None:
    """With every index and extraction made by them, in any study."""
    with locked(study):
        used_in = Q(pk__in=Index.objects.filter(model__in=models).values("study")) | Q(
            pk__in=Extraction.objects.filter(model__in=models).values("study")
        )
        for other in Study.objects.filter(used_in).exclude(pk=study.pk).order_by("pk"):
            with locked(other):
                for table in (Index, Extraction):
                    table.objects.filter(study=other, model__in=models).delete()
                remove_unused_files(other)
        models.delete()
        remove_unused_files(study)


def forget_recordings(study: Study, recordings: QuerySet[Recording]) -> None:
    """Remove all that derives from recordings about to be erased, in any study."""
    erased = set(recordings.values_list("pk", flat=True))
    models = GaitModel.objects.filter(study=study)
    if study.recording_set.count() > len(erased):  # else the study itself may be going
        taught = [model.pk for model in models if not erased.isdisjoint(model.learned_from)]
        models = models.filter(pk__in=taught)
    if erased:
        _forget_names(study, recordings)
        for table in (Index, Extraction, Suspect):  # thresholds and maps draw on every recording
            table.objects.filter(study=study).delete()
    delete_models(study, models)


def _forget_names(study: Study, recordings: QuerySet[Recording]) -> None:
    """A cluster's name goes with most of its recordings, or with the walker whom it names."""
    clusters = Cluster.objects.filter(study=study)
    going = Count("members", filter=Q(members__in=recordings.values("pk")))
    counted = clusters.annotate(size=Count("members"), going=going)
    clusters.filter(pk__in=counted.filter(size__lte=2 * F("going")).values("pk")).update(name="")
    clusters.filter(pk__in=counted.filter(size=F("going")).values("pk")).delete()
    staying = study.recording_set.exclude(pk__in=recordings.values("pk")).exclude(walker=None)
    leaving = Walker.objects.filter(pk__in=recordings.values("walker"))
    labels = leaving.exclude(pk__in=staying.values("walker")).values_list("label", flat=True)
    patterns = [re.compile(rf"(?<!\w){re.escape(label)}(?!\w)", re.IGNORECASE) for label in labels]
    for cluster in clusters.exclude(name=""):
        if any(pattern.search(cluster.name) for pattern in patterns):
            clusters.filter(pk=cluster.pk).update(name="")
