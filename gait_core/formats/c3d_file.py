"""The layout of a C3D file (c3d.org): a header, parameters and a block of samples."""

import math
import struct
from dataclasses import dataclass
from itertools import count
from typing import Any, Self

import numpy as np

from gait_core.errors import GaitError
from gait_core.formats.c3d_parameters import as_floats, read_parameters
from gait_core.formats.capture import check_size

_BLOCK = 512
_INTEL, _DEC, _MIPS = 84, 85, 86
_WORD_RANGE = 65_536


@dataclass(frozen=True)
class C3dFile:
    data: bytes
    parameters: dict[str, list[Any]]  # "GROUP:NAME" -> its values, flat
    is_dec: bool

    @classmethod
    def parse(cls, data: bytes) -> Self:
        start, end = (data[0] - 1) * _BLOCK, (int.from_bytes(data[16:18], "little") - 1) * _BLOCK
        processor = data[start + 3] if len(data) > start + 3 >= _BLOCK else None
        if processor == _MIPS:
            raise GaitError("C3D files of SGI computers are not supported: save it again on a PC")
        if processor not in (_INTEL, _DEC) or not start < end <= len(data):
            raise GaitError("its header is damaged or cut short")
        is_dec = processor == _DEC
        return cls(data, read_parameters(data[start + 4 : end], is_dec), is_dec)

    def joined(self, name: str) -> list[Any]:
        """A parameter with its continuations, since each holds at most 255 values."""
        values = list(self.parameters.get(name, ()))
        for part in count(2):
            if f"{name}{part}" not in self.parameters:
                break
            values += self.parameters[f"{name}{part}"]
        return values

    @property
    def rate(self) -> float:
        """Some writers keep the parameters better than the header."""
        return self._number("POINT:RATE") or self._float(11)

    @property
    def point_count(self) -> int:
        return self._word(2)

    @property
    def first_frame(self) -> int:
        """Counted from 1."""
        return max(1, self._long("TRIAL:ACTUAL_START_FIELD") or self._word(4))

    def points(self, columns: list[int]) -> np.ndarray:
        """(frames, columns, 3), with NaN where the residual marks a point as not seen."""
        scale = self._float(7)  # negative where the samples are floats
        kind = np.dtype("<f4" if scale < 0 else "<i2")
        start, width = (self._word(9) - 1) * _BLOCK, 4 * self.point_count + self._word(3)
        frame_count = self._frame_count(len(self.data) - start, width * kind.itemsize)
        check_size(frame_count, len(columns))
        samples = np.frombuffer(self.data, kind, frame_count * width, start).reshape(-1, width)
        points = samples[:, : 4 * self.point_count].reshape(frame_count, -1, 4).take(columns, 1)
        points = as_floats(points, self.is_dec and scale < 0)
        positions = points[..., :3] * np.float32(1 if scale < 0 else scale)
        positions[points[..., 3] < 0] = np.nan
        return positions

    def _frame_count(self, sample_bytes: int, frame_bytes: int) -> int:
        room = sample_bytes // frame_bytes
        stated = (self._word(5) - self._word(4) + 1) % _WORD_RANGE
        listed = self._number("POINT:FRAMES")
        if 1 <= listed <= room and not listed < stated <= room:
            stated = int(listed)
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

    def _float(self, word: int) -> float:
        return as_floats(np.frombuffer(self.data, "<f4", 1, 2 * (word - 1)), self.is_dec).item()

    def _number(self, name: str) -> float:
        """A parameter's first value, with a whole number read as unsigned; or else 0."""
        match self.parameters.get(name):
            case [int(value), *_]:
                return value % _WORD_RANGE
            case [float(value), *_]:
                return value
        return 0

    def _long(self, name: str) -> int:
        match self.parameters.get(name):
            case [int(low), int(high)]:
                return low % _WORD_RANGE + high % _WORD_RANGE * _WORD_RANGE
        return 0
