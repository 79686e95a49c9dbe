"""Read one entry and decide its outcome. Nothing is saved here."""

import logging
from collections.abc import Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from django.utils.text import capfirst

from gait_core.errors import MissingSkeletonError, ReadError
from gait_core.reading import choose_skeleton
from portal.limits import LABEL_LENGTH
from portal.recordings.kinds.analysis import Analysis
from portal.recordings.models import Recording, SourceFile, Upload
from portal.recordings.reading import Analysed, Reading
from portal.recordings.selectors import exemplar_of, saved_mappings
from portal.recordings.services import printable
from portal.recordings.sharing import read_each
from portal.studies import files
from portal.workflows.ingest.accept import Options
from portal.workflows.ingest.listing import Entry

logger = logging.getLogger(__name__)
Content, Outcome = SourceFile.Content, SourceFile.Outcome


@dataclass
class Examined:
    source: SourceFile
    data: bytes | files.Spooled = b""
    bodies: list[Analysis] = field(default_factory=list)
    overrides: dict[str, Any] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        return self.source.outcome in ("", Outcome.WAITING)

    def ending(self, outcome: str, reason: str = "") -> Examined:
        self.source.outcome, self.source.reason = outcome, printable(reason)
        return self

    def failing(self, error: ReadError) -> Examined:
        waits = isinstance(error, MissingSkeletonError)
        reason = str(error)
        if error.file == self.source.path:  # else it names a skeleton, or one of its images
            cause = f"line {error.line}: {error.cause}" if error.line else error.cause
            reason = f"{capfirst(cause)}."
        return self.ending(Outcome.WAITING if waits else Outcome.FAILED, reason)


def fetch(
    entry: Entry, position: int, upload: Upload, options: Options, spool: Path | None = None
) -> Examined:
    """The entry's bytes, hash and labels. It asks no database, so any thread may do it."""
    labels = options.labels_for(entry.path, entry.content == Content.IMAGES)
    source = SourceFile(
        study=upload.study,
        upload=upload,
        position=position,
        path=entry.path or "images",
        content=entry.content,
        size=min(entry.size, 1 << 62),
        labels={name: label for name, label in labels.items() if name != "walker"},
        fps=options.fps,
        walker_label=labels.get("walker", "")[:LABEL_LENGTH],
    )
    file = Examined(source)
    if entry.outcome:
        return file.ending(entry.outcome, entry.reason)
    if any(len(label) > LABEL_LENGTH for label in labels.values()):
        return file.ending(Outcome.FAILED, f"One of its labels is over {LABEL_LENGTH} characters.")
    try:
        data = entry.read()
    except ReadError as error:
        return file.failing(error)
    except OSError as error:
        return file.ending(Outcome.FAILED, f"It cannot be opened: {error.strerror}.")
    file.data = files.Spooled.of(data, spool) if spool else data
    source.sha256 = files.sha256_of(file.data)
    return file


class Examiner:
    """Reads files in the light of what their study holds now."""

    def __init__(self, upload: Upload) -> None:
        study = upload.study
        self.exemplar = exemplar_of(study)
        self.mappings = saved_mappings(study)
        self.skeletons = list(
            SourceFile.objects.filter(
                study=study, content=Content.SKELETON, outcome=Outcome.IMPORTED
            ).order_by("id")
        )

    def examine(self, file: Examined) -> Examined:
        [examined] = self.examine_each([file], 1)
        return examined

    def examine_each(self, fetched: Iterable[Examined], count: int) -> Iterator[Examined]:
        for file, read in read_each(((file, self._reading(file)) for file in fetched), count):
            yield _concluded(file, read) if file.is_open else file

    def skeleton_for(self, source: SourceFile) -> SourceFile | None:
        """One of the same upload, else of an earlier or later one that names no other walker."""
        if not source.path.lower().endswith(".amc"):
            return None
        together = [one for one in self.skeletons if one.upload_id == source.upload_id]
        apart = [one for one in self.skeletons if one.walker_label in ("", source.walker_label)]
        for candidates in (together, apart if source.walker_label else self.skeletons):
            by_path = {one.path: one for one in candidates}
            if path := choose_skeleton(source.path, list(by_path)):
                return by_path[path]
        return None

    def _reading(self, file: Examined) -> Reading | None:
        """None for a file that has its outcome without one."""
        source = file.source
        if source.content == Content.SKELETON and not source.outcome:
            file.ending(Outcome.IMPORTED, "The skeleton for its AMC files.")
        if not file.is_open:
            return None
        source.skeleton = self.skeleton_for(source)
        is_images = source.content == Content.IMAGES
        return Reading(
            Recording.Kind.SILHOUETTE.value if is_images else Recording.Kind.SKELETON.value,
            source.path,
            file.data,
            files.read(source.skeleton.original) if source.skeleton else None,
            {"fps": source.fps} if source.fps else {},
            self.mappings,
            self.exemplar,
        )


def _concluded(file: Examined, read: Future[Analysed]) -> Examined:
    try:
        file.bodies, file.overrides = read.result()
    except ReadError as error:
        return file.failing(error)
    except OSError:
        raise  # the server's trouble, not the file's
    except Exception as error:  # a bug that one file meets must cost no other
        logger.exception("Upload %s, file %s", file.source.upload_id, file.source.position)
        return file.ending(Outcome.FAILED, f"An unexpected {type(error).__name__} in reading.")
    return file.ending(Outcome.IMPORTED)
