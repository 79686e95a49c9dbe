"""Reading zips that people send, with no more memory than their members declare."""

import zipfile
import zlib
from pathlib import Path
from typing import IO, Any

from isal import isal_zlib

from gait_core.errors import ReadError

DAMAGE: Any = (
    zipfile.BadZipFile,
    zlib.error,
    isal_zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    ValueError,
)


def open_zip(file: Path | IO[bytes], name: str) -> zipfile.ZipFile:
    try:
        try:  # macOS writes UTF-8 names without saying so
            return zipfile.ZipFile(file, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            return zipfile.ZipFile(file)
    except DAMAGE as error:
        raise ReadError(name, "this zip is damaged or cut short, or is no zip") from error


def files_in(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    return [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]


def unzip(archive: zipfile.ZipFile, member: zipfile.ZipInfo, name: str) -> bytes:
    if member.flag_bits & 1:
        raise ReadError(name, "it is locked with a password; zip it again without one")
    # Python bounds what the other methods unpack to only after it has unpacked them.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ReadError(name, "it is packed by a rare method; zip it again with Deflate")
    try:
        with archive.open(member) as file:
            # Twice as fast as zlib's. A Python that drops this attribute will only be slower.
            file._decompressor = isal_zlib.decompressobj(-15)  # type: ignore[attr-defined]
            return file.read(member.file_size + 1)
    except DAMAGE as error:
        raise ReadError(name, "it is damaged inside its zip") from error
