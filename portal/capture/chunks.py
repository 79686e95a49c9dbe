"""A track's frames on disk: one file, to which chunks are appended. Write with the study locked."""

import os
import zlib

import numpy as np
from django.db.models import QuerySet

from gait_core.sensors.feed import Layout
from gait_core.sensors.protocol import layout_from_json
from gait_core.sensors.tracks import row_type
from portal.capture.models import Track
from portal.studies import files
from portal.studies.models import Study


def _folder(study: Study) -> str:
    return f"{study.folder}/tracks"


def file_of(study: Study, track: Track) -> str:
    return f"{_folder(study)}/{track.pk}"


def append_chunk(study: Study, track: Track, rows: np.ndarray) -> None:
    """It overwrites any chunk whose transaction was cut short, since that never counted."""
    name = file_of(study, track)
    if not track.frame_count:
        files.write(name, b"")
        track.crc32 = 0
    with files.path(name).open("rb+") as file:
        file.seek(track.frame_count * rows.itemsize)
        file.write(rows.tobytes())
        file.truncate()
        file.flush()
        os.fsync(file.fileno())
    if track.crc32 is not None:
        track.crc32 = zlib.crc32(rows.tobytes(), track.crc32)
    track.frame_count += len(rows)
    track.time_s = float(rows["time_s"][-1])
    track.save(update_fields=["crc32", "frame_count", "time_s"])


def read_rows(study: Study, track: Track, layout: Layout) -> np.ndarray:
    path = files.path(file_of(study, track))
    return np.fromfile(path, row_type(len(layout.skeleton.joints)), track.frame_count)


def is_intact(track: Track) -> bool:
    try:
        rows = read_rows(track.study, track, layout_from_json(track.stream.layout))
    except OSError:
        return False
    return len(rows) == track.frame_count and track.crc32 in (None, zlib.crc32(rows.tobytes()))


def unsaved_tracks() -> QuerySet[Track]:
    """Those whose frames are in a file of this kind."""
    return Track.objects.exclude(state=Track.State.SAVED)


def remove_unused_chunks(study: Study) -> None:
    unsaved = unsaved_tracks().filter(study=study)
    files.remove_unused(_folder(study), (file_of(study, track) for track in unsaved.only("pk")))
