"""The entries of an upload: its files, with zips opened and numbered images grouped."""

import re
import unicodedata
import zipfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath

from django.utils.text import capfirst

from gait_core.errors import ReadError
from gait_core.reading import FORMATS, is_skeleton_file
from gait_core.silhouettes import is_frame, sequence_of
from portal import limits
from portal.recordings.models import SourceFile
from portal.recordings.services import printable
from portal.recordings.zips import files_in, open_zip, unzip

Content, Outcome = SourceFile.Content, SourceFile.Outcome
CLUTTER = re.compile(r"(^|/)(__MACOSX/|\.[^./]|(Thumbs\.db|desktop\.ini)$)", re.IGNORECASE)
SUFFIXES = {suffix for format_ in FORMATS for suffix in format_.suffixes}


@dataclass(frozen=True)
class Entry:
    path: str
    size: int = 0
    read: Callable[[], bytes] = bytes
    content: str = Content.MOTION
    outcome: str = ""  # set where there is no need to read it
    reason: str = ""

    def ending(self, outcome: str, reason: str) -> Entry:
        return replace(self, path=self.path[-limits.PATH_LENGTH :], outcome=outcome, reason=reason)


def list_entries(given: Sequence[tuple[str, Path]], archives: ExitStack) -> list[Entry]:
    """Always in the same order, with skeletons before the motions that need them."""
    entries: list[Entry] = []
    for path, location in given:
        size = location.stat().st_size if location.is_file() else 0
        entry = Entry(tidy(path), size, location.read_bytes)
        if entry.path.lower().endswith(".zip") and not CLUTTER.search(entry.path):
            entries += _members(entry, location, archives)
        else:
            entries.append(entry)
    entries = list(_with_sequences_grouped([_screened(entry) for entry in entries]))
    return sorted(entries, key=lambda entry: (entry.content != Content.SKELETON, entry.path))


def tidy(path: str) -> str:
    """One spelling of a path, whichever system wrote it."""
    posix = PurePosixPath(path.replace("\\", "/")).as_posix()
    return printable(unicodedata.normalize("NFC", posix))


def _members(zipped: Entry, location: Path, archives: ExitStack) -> list[Entry]:
    try:
        archive = archives.enter_context(open_zip(location, zipped.path))
    except ReadError as error:
        return [zipped.ending(Outcome.FAILED, f"{capfirst(error.cause)}.")]
    members = files_in(archive)
    unpacked = sum(member.file_size for member in members)
    if not 0 < len(members) <= limits.ZIP_MEMBERS:
        return [
            zipped.ending(Outcome.FAILED, f"A zip must hold 1 to {limits.ZIP_MEMBERS:,} files.")
        ]
    if unpacked > min(limits.UNPACKED_ZIP_BYTES, max(200 << 20, limits.ZIP_RATIO * zipped.size)):
        reason = (
            f"It unpacks to {unpacked >> 20:,} MB. A zip may unpack to {limits.ZIP_RATIO} times "
            f"its size, and to {limits.UNPACKED_ZIP_BYTES >> 30} GB at most."
        )
        return [zipped.ending(Outcome.FAILED, reason)]
    folder = PurePosixPath(zipped.path).parent
    paths = (str(folder / tidy(member.filename)) for member in members)
    return [
        Entry(path, member.file_size, partial(unzip, archive, member, path))
        for member, path in zip(members, paths, strict=True)
    ]


def _screened(entry: Entry) -> Entry:
    path = PurePosixPath(entry.path)
    if entry.outcome:
        return entry
    if path.is_absolute() or ".." in path.parts or re.match("[A-Za-z]:/", entry.path):
        return entry.ending(Outcome.FAILED, "Its path leaves the uploaded folder.")
    if len(entry.path) > limits.PATH_LENGTH:
        return entry.ending(Outcome.FAILED, f"Its path is over {limits.PATH_LENGTH} characters.")
    if CLUTTER.search(entry.path):
        return entry.ending(Outcome.SKIPPED, "A hidden or system file.")
    if is_skeleton_file(entry.path):
        return _within_size(replace(entry, content=Content.SKELETON))
    if is_frame(entry.path):
        return replace(entry, content=Content.IMAGES)
    if path.suffix.lower() == ".zip":
        return entry.ending(Outcome.SKIPPED, "A zip within a zip. Upload it by itself.")
    if path.suffix.lower() not in SUFFIXES:
        # What lies beside recordings in a folder is no fault; a file picked by itself is.
        outcome = Outcome.SKIPPED if len(path.parts) > 1 else Outcome.FAILED
        return entry.ending(outcome, f"Not motion data, which is {', '.join(sorted(SUFFIXES))}.")
    return _within_size(entry)


def _within_size(entry: Entry) -> Entry:
    if entry.size <= limits.FILE_BYTES:
        return entry
    return entry.ending(Outcome.FAILED, f"It is over the limit of {limits.FILE_BYTES >> 30} GB.")


def _with_sequences_grouped(entries: list[Entry]) -> Iterator[Entry]:
    sequences = defaultdict(list)
    for entry in entries:
        if entry.content == Content.IMAGES:
            sequences[sequence_of(entry.path)].append(entry)
        else:
            yield entry
    for folder, images in sequences.items():
        size = sum(image.size for image in images)
        yield _within_size(Entry(folder, size, partial(_zip_images, images), Content.IMAGES))


def _zip_images(images: list[Entry]) -> bytes:
    """The same images always give the same bytes, so a repeat is seen as a duplicate."""
    with zipfile.ZipFile(data := BytesIO(), "w") as archive:
        for path, image in sorted({image.path: image for image in images}.items()):
            archive.writestr(zipfile.ZipInfo(PurePosixPath(path).name), image.read())
    return data.getvalue()
