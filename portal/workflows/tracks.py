"""Finished tracks become recordings, as files do, so that they can be corrected and erased."""

from dataclasses import replace
from datetime import timedelta
from functools import partial
from uuid import uuid4

from django.db import DatabaseError

from gait_core.errors import GaitError
from gait_core.formats import to_npz
from gait_core.motion import Note
from gait_core.sensors.protocol import layout_from_json
from gait_core.sensors.tracks import as_motion
from portal.capture.chunks import read_rows, remove_unused_chunks
from portal.capture.models import Track
from portal.identification.services import refresh_study
from portal.jobs.runner import Run, explain
from portal.recordings.models import Recording, Upload
from portal.recordings.takes import join_look_alikes
from portal.studies import files
from portal.workflows.ingest.accept import Options
from portal.workflows.ingest.examine import Examined, Examiner, fetch
from portal.workflows.ingest.listing import Entry
from portal.workflows.ingest.save import save_new

State = Track.State


def save_tracks(run: Run) -> dict[str, int]:
    with run.saving():
        new = {"study": run.study, "key": uuid4(), "is_read": True}
        upload, _ = Upload.objects.get_or_create(job=run.job, defaults=new)
    examiner = Examiner(upload)
    finished = Track.objects.filter(study=run.study, state=State.FINISHED).order_by("id")
    for done, track in enumerate(tracks := list(finished.select_related("stream__site"))):
        run.progress(0.9 * done / len(tracks))
        try:
            file = _examined(track, upload, examiner)
        except Exception as error:
            reason = _why_unsaved(error, run)
            with run.saving():
                finished.filter(pk=track.pk).update(state=State.FAILED, reason=reason)
            continue
        with run.saving():
            if current := finished.filter(pk=track.pk).first():  # with the label that it has now
                _save(run, current, file)
    with run.saving():
        remove_unused_chunks(run.study)
    recordings = Recording.objects.filter(source__upload=upload)
    join_look_alikes(run, recordings)
    refresh_study(run)
    return {"recordings": recordings.count()}


def _why_unsaved(error: Exception, run: Run) -> str:
    """Only the server's own trouble stops the job. A bug that one track meets costs no other."""
    if isinstance(error, FileNotFoundError):  # as when it was just discarded
        return "Its frames are missing."
    if isinstance(error, OSError | DatabaseError):
        raise error
    return explain(error, run.job)


def _examined(track: Track, upload: Upload, examiner: Examiner) -> Examined:
    stream = track.stream
    layout = layout_from_json(stream.layout)
    motion = as_motion(read_rows(upload.study, track, layout), layout, track.body)
    # Sensors' own clocks have nothing in common. On the portal's, views of one walk are in step.
    motion = replace(motion, clock_s=track.started_at.timestamp())
    data = to_npz(motion.noting(Note("source", f"It was streamed live, as track {track.pk}.")))
    labels = {
        "sensor": stream.sensor,
        "site": str(stream.site or ""),
        "recorded_at": track.started_at.isoformat(),
    }
    entry = Entry(_path(track, motion.duration_s), len(data), partial(bytes, data))
    file = examiner.examine(fetch(entry, track.pk, upload, Options("none", labels)))
    if not file.bodies:
        raise GaitError(file.source.reason)
    return file


def _path(track: Track, duration_s: float) -> str:
    """Views are joined within a folder: one for each site, for those who walked there alone."""
    stream, name = track.stream, f"live-{track.pk}.npz"
    company = stream.tracks.exclude(pk=track.pk).filter(
        time_s__gt=track.time_s - duration_s,
        started_at__lt=track.started_at + timedelta(seconds=duration_s),
    )
    return f"site-{stream.site_id}/{name}" if stream.site_id and not company.exists() else name


def _save(run: Run, track: Track, file: Examined) -> None:
    file.source.walker_label = track.walker_label
    save_new(run.study, [file])
    files.flush(file.source.original)
    track.recording = file.source.recordings.get()
    track.state, track.walker_label = State.SAVED, ""
    track.save()
