"""The layout of a C3D file (c3d.org).

ezc3d reads the header and the parameters. The block of samples is viewed with NumPy, because ezc3d
builds an object for every point and force sample: gigabytes, for an hour.
"""

import math
import re
import struct
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np

from gait_core.errors import GaitError
from gait_core.formats.capture import check_size

_BLOCK = 512
_INTEL, _DEC, _MIPS = 84, 85, 86
_WORD_RANGE = 65_536
_CHARACTERS = -1
_GROUPS_READ = ("POINT", "EVENT", "TRIAL")  # names and diagnoses are in others


@dataclass(frozen=True)
class C3dFile:
    data: bytes
    parameters: dict[str, list[Any]]  # "GROUP:NAME" -> its values, flat
    rate: float
    stated_frames: int  # by the parameters, which some writers keep better than the header
    scale: float  # negative where the samples are floats

    @classmethod
    def parse(cls, data: bytes) -> Self:
        import ezc3d  # slow to load, and needed by this format alone

        start, end = (data[0] - 1) * _BLOCK, (int.from_bytes(data[16:18], "little") - 1) * _BLOCK
        processor = data[start + 3] if len(data) > start + 3 >= _BLOCK else None
        if processor == _MIPS:
            raise GaitError("C3D files of SGI computers are not supported: save it again on a PC")
        if processor not in (_INTEL, _DEC) or not start < end <= len(data):
            raise GaitError("its header is damaged or cut short")
        _check_parameters(data[start + 4 : end])
        with TemporaryDirectory() as folder:  # ezc3d reads only from a path
            path = Path(folder, "header.c3d")
            # Given a group of this name, ezc3d insists on samples.
            path.write_bytes(re.sub(b"(?i)ROTATION", b"UNWANTED", data[:end]))
            try:
                native = ezc3d.ezc3d.c3d(str(path), ezc3d.ezc3d.Options(ignoreBadFormatting=True))
                parameters = {
                    f"{group.name()}:{parameter.name()}".upper(): _values(parameter)
                    for group in native.parameters().groups()
                    if group.name().upper() in _GROUPS_READ
                    for parameter in group.parameters()
                }
            except (OSError, RuntimeError, ValueError, IndexError):
                raise GaitError("its parameters are damaged") from None
        header = native.header()
        return cls(data, parameters, header.frameRate(), header.nbFrames(), header.scaleFactor())

    def joined(self, name: str) -> list[Any]:
        """A parameter with its continuations, since each holds at most 255 values."""
        values = list(self.parameters.get(name, ()))
        for part in count(2):
            if f"{name}{part}" not in self.parameters:
                break
            values += self.parameters[f"{name}{part}"]
        return values

    @property
    def point_count(self) -> int:
        return self._word(2)

    @property
    def first_frame(self) -> int:
        """Counted from 1."""
        return max(1, self._long("TRIAL:ACTUAL_START_FIELD") or self._word(4))

    def points(self, columns: list[int]) -> np.ndarray:
        """(frames, columns, 3), with NaN where the residual marks a point as not seen."""
        kind = np.dtype("<f4" if self.scale < 0 else "<i2")
        start, width = (self._word(9) - 1) * _BLOCK, 4 * self.point_count + self._word(3)
        frame_count = self._frame_count(len(self.data) - start, width * kind.itemsize)
        check_size(frame_count, len(columns))
        samples = np.frombuffer(self.data, kind, frame_count * width, start).reshape(-1, width)
        points = samples[:, : 4 * self.point_count].reshape(frame_count, -1, 4).take(columns, 1)
        if self.scale < 0 and self.data[(self.data[0] - 1) * _BLOCK + 3] == _DEC:
            bits = points.view("<u4")  # the halves are swapped, and the exponent is 2 higher
            points = (bits << 16 | bits >> 16).view("<f4") / 4
        positions = points[..., :3] * np.float32(1 if self.scale < 0 else self.scale)
        positions[points[..., 3] < 0] = np.nan
        return positions

    def _frame_count(self, sample_bytes: int, frame_bytes: int) -> int:
        room = sample_bytes // frame_bytes
        stated = (self._word(5) - self._word(4) + 1) % _WORD_RANGE
        if 0 < self.stated_frames <= room and not self.stated_frames < stated <= room:
            stated = self.stated_frames
        if self._word(5) == _WORD_RANGE - 1 or room >= _WORD_RANGE:  # 16 bits could not hold it
            actual = self._long("TRIAL:ACTUAL_END_FIELD") - self.first_frame + 1
            counts = [actual, *self.parameters.get("POINT:LONG_FRAMES", ())]
            longer = (n for n in counts if isinstance(n, int | float) and stated < n < 2**32)
            tail = self.data[-_BLOCK:]
            padding = len(tail) - len(tail.rstrip(b"\0"))
            unpadded = min(room, math.ceil((sample_bytes - padding) / frame_bytes))
            stated = int(next(longer, max(unpadded, stated)))
        if stated > room:
            raise GaitError(f"it is cut short: it holds {room:,} of its {stated:,} frames")
        return stated

    def _word(self, number: int) -> int:
        """A word of the header, numbered from 1 as the standard does."""
        return struct.unpack_from("<H", self.data, 2 * (number - 1))[0]

    def _long(self, name: str) -> int:
        match self.parameters.get(name):
            case [int(low), int(high)]:
                return low % _WORD_RANGE + high % _WORD_RANGE * _WORD_RANGE
        return 0


def _check_parameters(section: bytes) -> None:
    """Follow the chain of parameters, since sizes that leave the section hang or crash ezc3d."""
    at = 0
    try:
        while name_length := abs(struct.unpack_from("b", section, at)[0]):
            link = at + 2 + name_length
            step, end = struct.unpack_from("<H", section, link)[0], link + 2
            if struct.unpack_from("b", section, at + 1)[0] > 0:  # a parameter, not a group
                kind, rank = struct.unpack_from("bB", section, end)
                sizes = section[end + 2 : end + 2 + rank]
                if rank > 7 or np.prod([size or 1 for size in sizes], dtype=float) > _WORD_RANGE:
                    raise IndexError
                end += 2 + rank + abs(kind) * int(np.prod(list(sizes)))
            end += 1 + section[end]
            if not step:
                return
            if link + step < end:
                raise IndexError
            at = link + step
    except (IndexError, struct.error):
        if at != len(section):
            raise GaitError("its parameters are damaged") from None


def _values(parameter: Any) -> list[Any]:
    if parameter.type() == _CHARACTERS:
        return [_decoded(text) for text in parameter.valuesAsString()]
    read = {1: parameter.valuesAsByte, 2: parameter.valuesAsInt, 4: parameter.valuesAsDouble}
    return list(read.get(parameter.type(), list)())


def _decoded(text: str) -> str:
    """ezc3d escapes the bytes that are not UTF-8. Old files have them in Latin-1."""
    latin = (chr(ord(c) - 0xDC00) if "\udc80" <= c <= "\udcff" else c for c in text)
    return (text if text.isascii() else "".join(latin)).strip("\0 ")
