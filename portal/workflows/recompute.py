"""Derive recordings from their originals again, after a person has corrected an assumption."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from gait_core.errors import GaitError, ReadError
from portal.identification.selectors import in_batches
from portal.jobs.gathering import gathered
from portal.jobs.models import Job, Queue
from portal.jobs.runner import Run
from portal.jobs.services import enqueue
from portal.recordings.kinds import of_kind
from portal.recordings.kinds.analysis import Analysis
from portal.recordings.models import Exemplar, Recording
from portal.recordings.reading import Reading
from portal.recordings.selectors import exemplar_of
from portal.recordings.services import body_name, store_analysis
from portal.recordings.sharing import read_each
from portal.recordings.takes import join_look_alikes
from portal.studies import files
from portal.studies.models import Study
from portal.studies.services import advance_revision
from portal.workflows.refresh import refresh

SHORT_JOB_RECORDINGS = 500
BATCH_RECORDINGS = 200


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
    unmatched = set(run.study.recording_set.filter(fingerprint=b"").values_list("pk", flat=True))
    failed: list[str] = []
    left = ids
    while left:
        left = _save_each(run, _analyse_each(run, left, overrides, failed))
    # Without a mapping or a cycle, nothing could tell which other recordings show the same walk.
    join_look_alikes(run, Recording.objects.filter(pk__in=unmatched.intersection(ids)))
    refresh(run, sweep=True)
    if failed:
        raise GaitError(" ".join(failed[:20]))
    return {"recordings": len(ids)}


def _analyse_each(
    run: Run, ids: list[int], changes: dict[str, Any], failed: list[str]
) -> Iterator[tuple[Recording, Analysis]]:
    """Each recording, unsaved, with its new overrides. Those that cannot be read go to `failed`."""
    exemplar = exemplar_of(run.study)

    def reading_of(recording: Recording) -> Reading:
        source, overrides = recording.source, recording.overrides | changes
        recording.overrides = {name: one for name, one in overrides.items() if one is not None}
        asf = files.read(source.skeleton.original) if source.skeleton else None
        data = files.read(source.original)
        return Reading(recording.kind, source.path, data, asf, recording.overrides, {}, exemplar)

    rows = in_batches(run.study.recording_set.select_related("source__skeleton"), np.array(ids))
    readings = ((recording, reading_of(recording)) for recording in rows)
    for done, (recording, read) in enumerate(read_each(readings, len(ids))):
        try:
            yield recording, _own_body(recording, read.result()[0])
        except ReadError as error:
            failed.append(f"Recording {recording.pk} is unchanged: {error.cause}.")
        run.progress(done / len(ids))


def _own_body(recording: Recording, bodies: list[Analysis]) -> Analysis:
    for body in bodies:
        if len(bodies) == 1 or body_name(body.body) == recording.body:
            return body
    raise ReadError(recording.path, "read that way, its file no longer holds this body")


def _save_each(run: Run, analysed: Iterable[tuple[Recording, Analysis]]) -> list[int]:
    """Returns the recordings that someone else changed meanwhile, and so are not saved."""
    changed = []
    for batch in gathered(analysed, BATCH_RECORDINGS):
        with run.saving():
            advance_revision(run.study)
            rows = Recording.objects.in_bulk([recording.pk for recording, _ in batch])
            for recording, analysis in batch:
                if (current := rows.get(recording.pk)) and current.revision == recording.revision:
                    current.overrides = recording.overrides
                    store_analysis(current, analysis, run.study)
                    current.save()
                else:
                    changed.append(recording.pk)
    return changed
