"""Derive recordings from their originals again, after a person has corrected an assumption."""

from typing import Any

from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from gait_core.errors import GaitError, ReadError
from portal.jobs.models import Job, Queue
from portal.jobs.runner import Run
from portal.jobs.services import enqueue
from portal.recordings.kinds import of_kind
from portal.recordings.kinds.analysis import Analysis
from portal.recordings.models import Exemplar, Recording
from portal.recordings.reading import Reading
from portal.recordings.selectors import exemplar_of
from portal.recordings.services import body_name, store_analysis
from portal.recordings.takes import join_look_alikes
from portal.studies import files
from portal.studies.models import Study
from portal.studies.services import advance_revision
from portal.workflows.refresh import refresh

SHORT_JOB_RECORDINGS = 500


def request_recompute(
    study: Study, user: Any, recordings: QuerySet[Recording], overrides: dict[str, Any]
) -> Job:
    """An override of None goes back to what the reader assumes."""
    ids = list(recordings.values_list("id", flat=True))
    title = f"Recompute {len(ids):,} recording{pluralize(len(ids))}"
    queue = Queue.SHORT if len(ids) <= SHORT_JOB_RECORDINGS else Queue.LONG
    return enqueue("recompute", title, study, user, queue=queue, ids=ids, overrides=overrides)


def set_exemplar(
    study: Study,
    user: Any,
    recording: Recording | None,
    frame: int = 0,
    max_distance: float | None = None,
) -> Job:
    """Keep only the cycles that resemble the one at a frame; with no recording, keep all."""
    if recording:
        cycles = of_kind(recording.kind).load_cycles(recording)
        if recording.kind != "skeleton" or not any(c.start <= frame < c.stop for c in cycles):
            raise GaitError("The exemplar must be a cycle of a skeleton recording.")
        choice = {"moment": (frame + 0.5) / recording.frame_count, "max_distance": max_distance}
        Exemplar.objects.update_or_create({"recording": recording, **choice}, study=study)
    else:
        Exemplar.objects.filter(study=study).delete()
    return request_recompute(study, user, study.recording_set.filter(kind="skeleton"), {})


def recompute(run: Run, ids: list[int], overrides: dict[str, Any]) -> dict[str, int]:
    later = run.study.job_set.filter(kind="recompute", pk__gt=run.job.pk, state=Job.State.SUCCEEDED)
    for other in later.values_list("params", flat=True):
        if overrides.keys() & other["overrides"].keys() and set(ids) & set(other["ids"]):
            raise GaitError("A later correction has replaced this one.")
    exemplar = exemplar_of(run.study)
    unmatched = set(run.study.recording_set.filter(fingerprint=b"").values_list("pk", flat=True))
    failed = []
    for done, recording_id in enumerate(ids):
        try:
            while not _recompute_one(run, recording_id, overrides, exemplar):
                pass
        except ReadError as error:
            failed.append(f"Recording {recording_id} is unchanged: {error.cause}.")
        run.progress(done / len(ids))
    # Without a mapping or a cycle, nothing could tell which other recordings show the same walk.
    join_look_alikes(run, Recording.objects.filter(pk__in=unmatched.intersection(ids)))
    refresh(run, sweep=True)
    if failed:
        raise GaitError(" ".join(failed[:20]))
    return {"recordings": len(ids)}


def _recompute_one(run: Run, recording_id: int, changes: dict[str, Any], exemplar: Any) -> bool:
    """False if someone else changed the recording meanwhile."""
    row = Recording.objects.filter(pk=recording_id, study=run.study)
    if not (recording := row.select_related("source").first()):
        return True
    overrides = {k: v for k, v in (recording.overrides | changes).items() if v is not None}
    analysis = _analyse(recording, overrides, exemplar)
    with run.saving():
        if not (current := row.filter(revision=recording.revision).first()):
            return False
        advance_revision(run.study)
        current.overrides = overrides
        store_analysis(current, analysis, run.study)
        current.save()
    return True


def _analyse(recording: Recording, overrides: dict[str, Any], exemplar: Any) -> Analysis:
    source = recording.source
    asf = files.read(source.skeleton.original) if source.skeleton else None
    data = files.read(source.original)
    reading = Reading(recording.kind, source.path, data, asf, overrides, exemplar=exemplar)
    bodies, _ = reading.analyse_safely()
    for body in bodies:
        if len(bodies) == 1 or body_name(body.body) == recording.body:
            return body
    raise ReadError(source.path, "read that way, its file no longer holds this body")
