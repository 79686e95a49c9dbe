"""From a file to clean motions."""

from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from gait_core.cleaning import clean
from gait_core.errors import GaitError, NotMotionError, ReadError
from gait_core.formats import FORMATS, Format, Source
from gait_core.formats.asf_choice import choose_skeleton, is_skeleton_file
from gait_core.motion import NO_OVERRIDES, Motion, Overrides

__all__ = ["FORMATS", "choose_skeleton", "is_skeleton_file", "read", "read_all", "read_bytes"]

_SHARED_SUFFIXES = {"", ".csv", ".dat", ".json", ".npz", ".tsv", ".txt"}  # may hold anything


def read(path: str | PathLike[str], **options: Any) -> Motion:
    """The motion in a file of one body. Takes the options of `read_all`."""
    motions = read_all(path, **options)
    if len(motions) > 1:
        raise ReadError(str(path), f"it holds {len(motions)} bodies: use read_all()")
    return motions[0]


def read_all(
    path: str | PathLike[str], *, skeleton: str | PathLike[str] | None = None, **overrides: Any
) -> list[Motion]:
    """One motion for each body in a file.

    `fps`, `unit`, `up_axis` and `mapping` replace what would be assumed (see `Overrides`).
    `skeleton` is the ASF of an AMC, by default the one that belongs to it in its folder.
    """
    file = Path(path)
    try:
        data = file.read_bytes()
        if skeleton is None and file.suffix.lower() == ".amc":
            skeleton = _skeleton_beside(file)
        asf = None if skeleton is None else Path(skeleton).read_bytes()
    except OSError as error:
        raise ReadError(str(error.filename or path), error.strerror or str(error)) from error
    return read_bytes(file.as_posix(), data, skeleton=asf, overrides=Overrides(**overrides))


def read_bytes(
    name: str, data: bytes, *, skeleton: bytes | None = None, overrides: Overrides = NO_OVERRIDES
) -> list[Motion]:
    """One motion for each body in the file `name`. Raises only `ReadError` and its kinds."""
    source = Source(name, data, skeleton)
    try:
        with np.errstate(all="ignore"):  # missing points are NaN, and absurd ones overflow
            return [clean(capture, overrides) for capture in format_of(source).read(source)]
    except ReadError:
        raise
    except GaitError as error:
        raise ReadError(name, str(error)) from None
    except MemoryError:
        raise ReadError(name, "there is not enough memory to read it") from None
    except Exception as error:  # a bug, which must still cost only this file
        raise ReadError(name, "it is damaged in a way that the reader does not know") from error


def warm_up() -> None:
    """Compile the readers' loops, or load them from the cache, so that no file waits for that."""
    joint = "ROOT Hips\n{\nOFFSET 0 0 0\nCHANNELS 1 Xrotation\nEnd Site\n{\nOFFSET 0 1 0\n}\n}"
    read_bytes("tiny.bvh", f"HIERARCHY\n{joint}\nMOTION\nFrames: 1\nFrame Time: 0.1\n0\n".encode())


def format_of(source: Source) -> Format:
    suffix = PurePosixPath(source.name).suffix.lower()
    expected = [format_ for format_ in FORMATS if suffix in format_.suffixes]
    if is_skeleton_file(source.name):
        raise NotMotionError(source.name, "an ASF file is a skeleton: read an AMC file with it")
    if expected or suffix in _SHARED_SUFFIXES:
        if not source.data or source.data.isspace():
            raise source.error("the file is empty")
        for format_ in FORMATS if suffix in _SHARED_SUFFIXES else (*expected, *FORMATS):
            if format_.recognises(source):
                return format_
        if suffix not in _SHARED_SUFFIXES:
            raise source.error(f"it is not motion data in the {expected[0].title} format")
    titles = ", ".join(format_.title for format_ in FORMATS)
    raise NotMotionError(source.name, f"it is not motion data in a known format ({titles})")


def _skeleton_beside(amc: Path) -> str | None:
    amc = amc.absolute()
    beside = [path.as_posix() for path in amc.parent.glob("*.[aA][sS][fF]")]
    return choose_skeleton(amc.as_posix(), beside)
