"""The parameter section of a C3D file (c3d.org).

ezc3d is not used for this, because a damaged section can hang it or crash the whole process.
"""

import math
import struct
from collections.abc import Iterator
from typing import Any

import numpy as np

from gait_core.errors import GaitError

_CHARACTERS, _FLOATS = -1, 4
_WHOLE_NUMBERS = {1: "i1", 2: "<i2"}
_MOST_DIMENSIONS, _MOST_VALUES = 7, 65_536
_GROUPS_READ = ("POINT", "EVENT", "TRIAL")  # names and diagnoses are in others


def read_parameters(section: bytes, is_dec: bool) -> dict[str, list[Any]]:
    """The values of each "GROUP:NAME", flat. `section` begins at its first record."""
    try:
        records = list(_records(section))
    except IndexError, struct.error:
        raise GaitError("its parameters are damaged") from None
    groups = {-group: name for group, name, *_ in records if group < 0 and name in _GROUPS_READ}
    return {
        f"{groups[group]}:{name}": _values(kind, sizes, data, is_dec)
        for group, name, kind, sizes, data in records
        if group in groups
    }


def as_floats(stored: np.ndarray, is_dec: bool) -> np.ndarray:
    """The values of what was viewed as little-endian float32."""
    if not is_dec:
        return stored
    bits = stored.view("<u4")  # the halves are swapped, and the exponent is 2 higher
    return (bits << 16 | bits >> 16).view("<f4") / 4


def _records(section: bytes) -> Iterator[tuple[int, str, int, bytes, bytes]]:
    """Each one's group (negative for a group itself), name, kind, sizes and data."""
    at = 0
    while at != len(section) and section[at]:
        name_length, group = struct.unpack_from("bb", section, at)
        link = at + 2 + abs(name_length)
        (step,) = struct.unpack_from("<H", section, link)
        kind, sizes, start, end = 0, b"", link + 2, link + 2
        if group > 0:
            kind, rank = struct.unpack_from("bB", section, start)
            sizes, start = section[start + 2 : start + 2 + rank], start + 2 + rank
            if rank > _MOST_DIMENSIONS or math.prod(size or 1 for size in sizes) > _MOST_VALUES:
                raise IndexError
            if kind not in (_CHARACTERS, _FLOATS, *_WHOLE_NUMBERS):
                raise IndexError
            end = start + abs(kind) * math.prod(sizes)
        if link + step < end + 1 + section[end] and step:  # a description ends each record
            raise IndexError
        yield group, _text(section[at + 2 : link]).upper(), kind, sizes, section[start:end]
        if not step:
            return
        at = link + step


def _values(kind: int, sizes: bytes, data: bytes, is_dec: bool) -> list[Any]:
    if kind == _CHARACTERS:
        width = max(1, sizes[0]) if sizes else 1
        return [_text(data[start : start + width]) for start in range(0, len(data), width)]
    if kind == _FLOATS:
        return as_floats(np.frombuffer(data, "<f4"), is_dec).tolist()
    return np.frombuffer(data, _WHOLE_NUMBERS[kind]).tolist()


def _text(data: bytes) -> str:
    """Old files have Latin-1, and new ones UTF-8."""
    try:
        return data.decode().strip("\0 ")
    except UnicodeDecodeError:
        return data.decode("latin-1").strip("\0 ")
