"""Erasure: of the rows, of the files, and of all that was derived or learned from them."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from posixpath import splitext
from typing import Any

from django.db import connection, transaction
from django.db.models import Q, QuerySet

from gait_core.formats import to_npz
from portal.capture import services as capture
from portal.capture.models import Track
from portal.evaluations import services as evaluations
from portal.identification import services as identification
from portal.jobs.services import restart_running
from portal.recordings.editing import changing
from portal.recordings.models import Exemplar, Recording, SourceFile, Upload
from portal.recordings.selectors import frames_of
from portal.recordings.services import store_original
from portal.studies import files
from portal.studies.models import AuditEntry, Study, Walker
from portal.studies.services import audit, locked
from portal.workflows.housekeeping import drop_stalled_uploads
from portal.workflows.recompute import set_exemplar
from portal.workflows.refresh import refresh_soon, sweep_files

ERASED = AuditEntry.Action.ERASED


def erase_walker(walker: Walker, user: Any) -> None:
    study = walker.study
    with _erasing(study):
        walker.refresh_from_db()  # it may have been renamed or merged while this waited
        audit(user, ERASED, walker)
        unread = study.sourcefile_set.filter(walker_label=walker.label, recordings=None)
        copies = Q(source__walker_label="", source__in=unread.values("duplicate_of"))
        unlabelled = Q(walker=None) & (copies | Q(pk__in=_other_views(walker)))
        _erase(study, user, study.recording_set.filter(Q(walker=walker) | unlabelled), unread)
        _strike_label(walker)
        for upload in Upload.objects.filter(study=study, is_read=False):
            upload.erased.append(upload.hashed(walker.label))
            upload.save(update_fields=["erased"])
        capture.forget_walker(walker)
        walker.delete()


def erase_recordings(study: Study, user: Any, recordings: QuerySet[Recording]) -> None:
    with _erasing(study):
        audit(user, ERASED, *recordings.only("study"))
        _erase(study, user, recordings, SourceFile.objects.none())


def erase_file(source: SourceFile, user: Any) -> None:
    """For a file that has no recording to erase it by: one that waits, or failed."""
    with _erasing(source.study):
        audit(user, ERASED, source)
        _erase(source.study, user, source.recordings.all(), SourceFile.objects.filter(pk=source.pk))


def erase_track(track: Track, user: Any) -> None:
    """Its frames; or its recording, if it has become one, and a walker who is known by no more."""
    study = track.study
    with locked(study):
        audit(user, ERASED, track)
        capture.forget_tracks(study, Track.objects.filter(pk=track.pk, recording=None))
        saved = Recording.objects.filter(track=track).first()
        transaction.on_commit(_empty_write_ahead_log)
    if saved:
        with _erasing(study):
            audit(user, ERASED, saved)
            _erase(study, user, Recording.objects.filter(pk=saved.pk), SourceFile.objects.none())
            unknown = study.walker_set.filter(
                recording=None, consent_reference="", consented_on=None
            )
            unknown.filter(pk=saved.walker_id or 0).delete()


def erase_study(study: Study, user: Any) -> None:
    with locked(study):
        audit(user, ERASED, study)
        _forget(study, study.recording_set.all())
        files.remove(study.folder)  # first: if this is cut short, the study is there to erase again
        study.delete()
        transaction.on_commit(_empty_write_ahead_log)


@contextmanager
def _erasing(study: Study) -> Iterator[None]:
    with changing(study):
        restart_running(study)
        yield
        refresh_soon(study, sweep=True)  # should this process die right here
    with locked(study):
        sweep_files(study)
        transaction.on_commit(_empty_write_ahead_log)
    drop_stalled_uploads()


def _erase(
    study: Study, user: Any, recordings: QuerySet[Recording], also: QuerySet[SourceFile]
) -> None:
    _forget(study, recordings)
    had_exemplar = Exemplar.objects.filter(recording__in=recordings).exists()
    shared_with = Recording.objects.filter(source__in=recordings.values("source"))
    spared = [
        _give_own_file(other) for other in shared_with.exclude(pk__in=recordings.values("pk"))
    ]
    # `recordings` may be a filter, which the new path of a spared one could meet.
    sources = study.sourcefile_set.exclude(pk__in=spared).filter(
        Q(pk__in=recordings.values("source")) | Q(pk__in=also.values("pk"))
    )
    motions = sources.exclude(content=SourceFile.Content.SKELETON)
    skeletons = {*sources.values_list("skeleton", flat=True)} - {None}
    skeletons |= {*sources.filter(content=SourceFile.Content.SKELETON).values_list("pk", flat=True)}
    _delete(motions)
    _delete(SourceFile.objects.filter(pk__in=skeletons, motions=None))
    for in_use in SourceFile.objects.filter(pk__in=skeletons).filter(pk__in=also.values("pk")):
        in_use.path, in_use.walker_label = f"skeleton-{in_use.pk}.asf", ""
        in_use.save()
    if had_exemplar:
        set_exemplar(study, user, None)


def _other_views(walker: Walker) -> list[int]:
    """The rest of their takes; but not another body of their files, or a take with someone else."""
    theirs, rows = walker.recording_set.all(), walker.study.recording_set.all()
    others = rows.exclude(walker=None).exclude(walker=walker)
    views = rows.filter(take__in=theirs.values("take")).exclude(take__in=others.values("take"))
    return list(views.exclude(source__in=theirs.values("source")).values_list("pk", flat=True))


def _strike_label(walker: Walker) -> None:
    """A file from their folder that was given to someone else stays, and so may a cluster."""
    study, label = walker.study, walker.label
    before, after = (r"(?<!\d)" * label[:1].isdigit(), r"(?!\d)" * label[-1:].isdigit())
    named = re.compile(before + re.escape(label) + after)  # walker 3 is not in 13
    for source in study.sourcefile_set.filter(path__contains=f"{label}/"):
        if label in source.path.split("/")[:-1]:
            stem, suffix = splitext(source.path)
            source.path, source.reason = (
                named.sub("_", stem) + suffix,
                named.sub("_", source.reason),
            )
            source.save(update_fields=["path", "reason"])
            source.recordings.update(path=source.path, name=source.path.rpartition("/")[2])
    study.cluster_set.filter(name__iexact=label).update(name="")


def _forget(study: Study, recordings: QuerySet[Recording]) -> None:
    identification.forget_recordings(study, recordings)
    evaluations.forget_recordings(study, recordings)


def _delete(sources: QuerySet[SourceFile]) -> None:
    """An unfinished import must not take a deleted file for one that it has yet to read."""
    going = SourceFile.objects.filter(Q(pk__in=sources) | Q(duplicate_of__in=sources))
    for upload in Upload.objects.filter(pk__in=going.values("upload"), is_read=False):
        upload.erased += going.filter(upload=upload).values_list("position", flat=True)
        upload.save(update_fields=["erased"])
    sources.delete()


def _give_own_file(recording: Recording) -> int:
    """The shared original is about to go, so this body's motion becomes its own original."""
    data = to_npz(frames_of(recording))
    source = SourceFile(
        study=recording.study,
        upload=recording.source.upload,
        position=-recording.pk,
        path=f"recording-{recording.pk}.npz",
        content=SourceFile.Content.MOTION,
        sha256=hashlib.sha256(data).hexdigest(),
        size=len(data),
        outcome=SourceFile.Outcome.IMPORTED,
        reason="Taken out of a file that also held an erased recording.",
        walker_label=recording.walker.label if recording.walker else "",
    )
    store_original(source, data)
    files.flush(source.original)
    source.save()
    recording.source, recording.overrides = source, {}
    recording.name = recording.path = source.path
    recording.save()
    return source.pk


def _empty_write_ahead_log() -> None:
    """SQLite's log keeps the old pages until it is emptied."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
