"""Tables with a row for each joint of each frame."""

import re
from dataclasses import dataclass
from typing import Self
from unicodedata import normalize

import numpy as np

from gait_core.formats.capture import check_size
from gait_core.formats.rows import Rows


@dataclass(frozen=True, eq=False)
class LongIndex:
    """The frame and the joint of each of one body's rows."""

    joints: tuple[str, ...]
    frame_of: np.ndarray
    joint_of: np.ndarray

    @classmethod
    def of(cls, rows: Rows, roles: dict[str, int]) -> Self:
        joints, joint_of = _joint_of_each_row(rows, roles["joint"])
        frame_of = _frame_of_each_row(rows, roles, joint_of)
        check_size(int(frame_of[-1]) + 1, len(joints))
        return cls(joints, frame_of, joint_of)

    @property
    def first_rows(self) -> np.ndarray:
        return np.flatnonzero(np.diff(self.frame_of, prepend=-1))

    def spread(self, values: np.ndarray) -> np.ndarray:
        """(frames, joints, ...) from (rows, ...), with NaN where a joint has no row."""
        shape = (self.frame_of[-1] + 1, len(self.joints), *values.shape[1:])
        grid = np.full(shape, np.nan, np.float32)
        grid[self.frame_of, self.joint_of] = values
        return grid


def _joint_of_each_row(rows: Rows, column: int) -> tuple[tuple[str, ...], np.ndarray]:
    """Names that differ only in case or punctuation are one joint."""
    names, codes = rows.labels(column)
    plain = [re.sub(r"[\W_]", "", normalize("NFKC", name).casefold()) for name in names]
    spellings = dict(zip(plain, names, strict=True))
    numbers = {key: number for number, key in enumerate(spellings)}
    return tuple(spellings.values()), np.array([numbers[key] for key in plain])[codes]


def _frame_of_each_row(rows: Rows, roles: dict[str, int], joint_of: np.ndarray) -> np.ndarray:
    """A frame ends where the frame number changes or, without one, where the joints start over."""
    if "frame" in roles:
        is_new = np.diff(rows.keys[rows.starts + roles["frame"]]) != 0
    else:
        is_new = np.diff(joint_of) <= 0
    frame_of = np.concatenate([[0], np.cumsum(is_new)])
    _, firsts = np.unique(frame_of * (joint_of.max() + 1) + joint_of, return_index=True)
    if len(firsts) < len(rows):
        row = np.setdiff1d(np.arange(len(rows)), firsts)[0]
        raise rows.error(row, "this joint is listed twice in one frame, with no body id")
    return frame_of
