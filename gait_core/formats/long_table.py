"""Tables with a row for each joint of each frame."""

import re
from dataclasses import dataclass
from typing import Self
from unicodedata import normalize

import numpy as np

from gait_core.errors import GaitError
from gait_core.formats.capture import check_size
from gait_core.formats.clock import readings
from gait_core.formats.columns import Columns
from gait_core.formats.rows import Rows

_SPARSEST = 4  # a frame lists at least one joint in this many


@dataclass(frozen=True, eq=False)
class LongIndex:
    """The frame and the joint of each of one body's rows."""

    rows: Rows  # in order of time
    joints: tuple[str, ...]
    frame_of: np.ndarray
    joint_of: np.ndarray

    @classmethod
    def of(cls, rows: Rows, columns: Columns, joint_column: int) -> Self:
        stamps = [*columns.clocks] if columns.frame is None else [columns.frame]
        if stamps and _is_out_of_order(_cells(rows, stamps[0])):
            rows = rows[np.argsort(readings(rows, stamps[0]), kind="stable")]
        joints, joint_of = _joint_of_each_row(rows, joint_column)
        if len(rows) > 3 * len(joints) and (joint_of == joint_of[-1]).sum() == 1:
            raise rows.error(-1, f"{joints[joint_of[-1]][:40]!r} is not a joint of any other frame")
        frame_of = _frame_of_each_row(rows, columns, stamps, joint_of)
        check_size(int(frame_of[-1]) + 1, len(joints))
        return cls(rows, joints, frame_of, joint_of)

    @property
    def first_rows(self) -> Rows:
        """One for each frame."""
        return self.rows[np.flatnonzero(np.diff(self.frame_of, prepend=-1))]

    def spread(self, values: np.ndarray) -> np.ndarray:
        """(frames, joints, ...) from (rows, ...), with NaN where a joint has no row."""
        shape = (self.frame_of[-1] + 1, len(self.joints), *values.shape[1:])
        grid = np.full(shape, np.nan, np.float32)
        grid[self.frame_of, self.joint_of] = values
        return grid


def _cells(rows: Rows, column: int) -> np.ndarray:
    """Numbers that are equal where the cells are."""
    values = rows.values[rows.starts + column]
    return np.where(np.isfinite(values), values, rows.keys[rows.starts + column])


def _is_out_of_order(stamps: np.ndarray) -> bool:
    """Whether the rows of a frame lie apart, as they do in a table sorted by joint."""
    return int(np.count_nonzero(np.diff(stamps))) > len(stamps) / 2 > len(np.unique(stamps))


def _joint_of_each_row(rows: Rows, column: int) -> tuple[tuple[str, ...], np.ndarray]:
    """Names that differ only in case or punctuation are one joint."""
    names, codes = rows.labels(column)
    plain = [re.sub(r"[\W_]", "", normalize("NFKC", name).casefold()) for name in names]
    spellings = dict(zip(plain, names, strict=True))
    numbers = {key: number for number, key in enumerate(spellings)}
    return tuple(spellings.values()), np.array([numbers[key] for key in plain])[codes]


def _frame_of_each_row(
    rows: Rows, columns: Columns, stamps: list[int], joint_of: np.ndarray
) -> np.ndarray:
    """A frame ends where its number or time changes, or else where the joints start over."""
    joint_count = joint_of.max() + 1
    changes = [np.diff(_cells(rows, column)) != 0 for column in stamps]
    for is_new in (*changes, np.diff(joint_of) <= 0):
        frame_of = np.concatenate([[0], np.cumsum(is_new)])
        if (frame_of[-1] + 1) * joint_count > _SPARSEST * len(rows):
            continue
        _, firsts = np.unique(frame_of * joint_count + joint_of, return_index=True)
        if len(firsts) == len(rows):
            return frame_of
        if columns.frame is not None:
            row = np.setdiff1d(np.arange(len(rows)), firsts)[0]
            raise rows.error(row, "this joint is listed twice in one frame, with no body id")
    raise GaitError("its rows do not fall into frames: it needs a column of frame numbers or times")
