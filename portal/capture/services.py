"""What operators, erasure and housekeeping do to streams and tracks."""

from datetime import timedelta
from typing import Any

from django.db.models import Q, QuerySet
from django.utils import timezone

from portal.capture.chunks import remove_unused_chunks, unsaved_tracks
from portal.capture.models import Stream, Track
from portal.capture.storing import site_named
from portal.jobs.models import Job
from portal.jobs.services import enqueue
from portal.recordings.editing import relabel
from portal.recordings.models import Recording
from portal.studies.models import Study, Walker
from portal.studies.services import locked

State = Track.State
SAVING_JOB = "save-tracks"
SILENCE = timedelta(minutes=2)  # after which a sender's tracks are finished without it
REST = timedelta(seconds=10)  # between two saving jobs, each of which updates the search index
REST_AFTER_FAILURE = timedelta(minutes=10)
KEPT = timedelta(days=7)


def change_stream(stream: Stream, **changes: Any) -> None:
    """Set is_capturing, sensor, site (a name) or walker_label."""
    with locked(stream.study):
        if "site" in changes:
            changes["site"] = site_named(stream.study, changes["site"])
        Stream.objects.filter(pk=stream.pk).update(**changes)
        if changes.get("is_capturing") is False:
            finish_tracks(stream)
    stream.refresh_from_db()


def finish_tracks(stream: Stream) -> None:
    with locked(stream.study):
        stream.tracks.filter(state=State.OPEN).update(state=State.FINISHED)
        save_soon(stream.study, stream.user)


def save_soon(study: Study, user: Any = None) -> None:
    """One job at a time saves all of a study's finished tracks."""
    with locked(study):
        is_due = Track.objects.filter(study=study, state=State.FINISHED).exists()
        if is_due and not study.job_set.filter(kind=SAVING_JOB, state__in=Job.ACTIVE).exists():
            enqueue(SAVING_JOB, "Save live tracks", study, user)


def label_track(track: Track, label: str) -> None:
    with locked(track.study):
        same = Track.objects.filter(pk=track.pk)
        if not same.filter(recording=None).update(walker_label=label):
            relabel(track.study, Recording.objects.filter(track=track), walker=label)
        track.refresh_from_db()


def move_label(walker: Walker, label: str) -> None:
    for rows in (Track.objects, Stream.objects):
        rows.filter(study=walker.study, walker_label=walker.label).update(walker_label=label)


def forget_tracks(study: Study, tracks: QuerySet[Track]) -> None:
    """Remove tracks with their frames. A body that is still in view is not stored again."""
    with locked(study):
        for stream_id, body in tracks.filter(state=State.OPEN).values_list("stream", "body"):
            stream = Stream.objects.get(pk=stream_id)
            stream.barred.append(body)
            stream.save(update_fields=["barred"])
        tracks.delete()
        remove_unused_chunks(study)


def forget_walker(walker: Walker) -> None:
    """A sensor that was told to expect this walker also stops capturing."""
    theirs = {"study": walker.study, "walker_label": walker.label}
    forget_tracks(walker.study, Track.objects.filter(**theirs))
    for stream in Stream.objects.filter(**theirs):
        change_stream(stream, is_capturing=False, walker_label="")


def tend_streams() -> None:
    """Finish what senders abandoned, have finished tracks saved, and drop old streams."""
    now = timezone.now()
    silent = Stream.objects.filter(seen_at__lt=now - SILENCE)
    for stream in silent.filter(tracks__state=State.OPEN).distinct():
        finish_tracks(stream)
    resting = Job.objects.filter(
        Q(state__in=Job.ACTIVE)
        | Q(finished_at__gt=now - REST)
        | Q(finished_at__gt=now - REST_AFTER_FAILURE, state=Job.State.FAILED),
        kind=SAVING_JOB,
    )
    for study in Study.objects.filter(track__state=State.FINISHED).distinct():
        if not resting.filter(study=study).exists():
            save_soon(study)
    unsaved = unsaved_tracks().values("stream")
    if old := Stream.objects.filter(seen_at__lt=now - KEPT).exclude(pk__in=unsaved):
        old.delete()
