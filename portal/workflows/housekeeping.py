"""The reaper's chores: remove uploaded bytes that no import will read, and other leftovers."""

import shutil
import threading
import time
from contextlib import ExitStack, suppress
from pathlib import Path

from django.conf import settings

from portal.capture.services import tend_streams
from portal.jobs.reaper import keep_reaping
from portal.recordings.models import SourceFile, Upload
from portal.studies import files
from portal.workflows.ingest.accept import read_manifest

DAY_S = 24 * 3600
RERUN_DAYS = 7
UUID_PATTERN = "-".join("[0-9a-f]" * digits for digits in (8, 4, 4, 4, 12))


def keep_house(stop: threading.Event) -> None:
    keep_reaping(
        stop, tend_streams, drop_stalled_uploads, drop_temporary_files, files.remove_leftovers
    )


def drop_stalled_uploads() -> None:
    """A failed or cancelled upload is kept a while for a rerun, unless it holds erased data."""
    for folder in files.path("studies").glob(f"*/incoming/{UUID_PATTERN}"):
        upload = Upload.objects.filter(key=folder.name).select_related("job", "study").first()
        with suppress(FileNotFoundError):  # its import has just ended
            if upload is None:  # its request was cut short, or is still arriving
                stalled = _age_days(folder) > 1
            else:
                stalled = not upload.job.is_active and (
                    upload.is_read or _age_days(folder) > RERUN_DAYS or _holds_erased(upload)
                )
            if stalled:
                files.remove(folder.relative_to(files.path("")).as_posix())


def drop_temporary_files() -> None:
    """A process that is killed leaves behind the request, or the backup, that it was at."""
    for path in Path(settings.FILE_UPLOAD_TEMP_DIR).iterdir():
        with suppress(FileNotFoundError):
            if path.is_file() and _age_days(path) > 1 / 24:
                path.unlink()
            elif _age_days(path) > 1:
                shutil.rmtree(path)


def _age_days(path: Path) -> float:
    return (time.time() - path.stat().st_mtime) / DAY_S


def _holds_erased(upload: Upload) -> bool:
    from portal.workflows.ingest.listing import list_entries  # which imports the readers

    if not upload.erased:
        return False
    given, options = read_manifest(upload)
    with ExitStack() as archives:
        entries = list_entries(given, archives)
    options = options.for_paths(entry.path for entry in entries)
    for position, entry in enumerate(entries):
        labels = options.labels_for(entry.path, entry.content == SourceFile.Content.IMAGES)
        if upload.bars(position, labels.get("walker", "")):
            return True
    Upload.objects.filter(pk=upload.pk, erased=upload.erased).update(erased=[])
    return False
