"""Rows of cells, shared by every text format, so that all accept and refuse the same things."""

import csv
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gait_core.errors import ReadError
from gait_core.formats.capture import MAX_POINTS
from gait_core.formats.source import Source
from gait_core.motion import Note

WORD = np.inf  # the value of a cell that is neither a number nor blank
BLANKS = 0  # as a delimiter: any run of spaces and tabs
CUT_SHORT = Note("frames", "The last frame was cut short, and is left out.", "repaired")
_MISSING = {"nan", "-nan", "-nan(ind)", "na", "n/a", "#n/a", "null", "none", "inf", "-inf"}
_HALF_A_NUMBER = re.compile(r"([\s,;][-+]\.?|\d[eE][-+]?)\Z")
_CHUNK_BYTES = 1 << 20
_NARROW = 5  # columns; NumPy is quicker down fewer than along their rows
_MAX_CELLS = 4 * MAX_POINTS


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a text that are not blank. Indexing selects among them."""

    source: Source
    delimiter: str | None  # None for runs of spaces and tabs
    values: np.ndarray  # of every cell
    keys: np.ndarray  # tell words and long ids apart; blind to signs and decimals
    starts: np.ndarray  # each row's first cell
    widths: np.ndarray
    filled: np.ndarray  # widths without trailing blank cells
    offsets: np.ndarray  # into the text
    lines: np.ndarray

    @classmethod
    def of(cls, source: Source, delimiter: str | None = None, offset: int = 0) -> Self:
        """Scan the text from `offset` on."""
        from gait_core.formats.scanner import scan  # numba is slow to load

        text = source.text if source.text.endswith(b"\n") else source.text + b"\n"
        characters = np.frombuffer(text, np.uint8, offset=offset)
        line_count, cell_count = _counts(characters, delimiter)
        if cell_count > _MAX_CELLS or line_count > MAX_POINTS:
            raise source.error(f"it is past the limit of {MAX_POINTS:,} points")
        values, keys = np.empty(cell_count), np.empty(cell_count, np.int32)
        rows = np.empty((line_count + 1, 4), np.int64)
        count = scan(characters, ord(delimiter) if delimiter else BLANKS, values, keys, rows)
        starts, offsets, lines, filled = rows[:count].T
        widths = rows[1 : count + 1, 0] - starts
        lines = lines + 1 + text.count(b"\n", 0, offset)
        return cls(source, delimiter, values, keys, starts, widths, filled, offsets + offset, lines)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: slice | np.ndarray) -> Self:
        per_row = ("starts", "widths", "filled", "offsets", "lines")
        return replace(self, **{name: getattr(self, name)[which] for name in per_row})

    def cells(self, row: int) -> list[str]:
        """One row as text."""
        start = self.offsets[row]
        end = self.source.text.find(b"\n", start)
        return split(self.source.text[start : end if end >= 0 else None].decode(), self.delimiter)

    def cell(self, row: int, column: int) -> str:
        return "".join(self.cells(row)[column : column + 1])

    def error(self, row: int, cause: str) -> ReadError:
        return self.source.error(cause, int(self.lines[row]))

    def whole(self, width: int | np.ndarray) -> tuple[Self, tuple[Note, ...]]:
        """Insist on `width` cells in each row. Only the last may fall short, and is dropped."""
        wrong = np.flatnonzero((self.widths < width) | (self.filled > width))
        expected = np.broadcast_to(width, len(self))
        is_cut = len(self) > 0 and (self.widths[-1] < expected[-1] or self._ends_within_a_row())
        if len(wrong) and not (is_cut and wrong[0] == len(self) - 1):
            row = wrong[0]
            found = self.widths[row] if self.widths[row] < expected[row] else self.filled[row]
            raise self.error(row, f"the row has {found} values where {expected[row]} are expected")
        return (self[:-1], (CUT_SHORT,)) if is_cut else (self, ())

    def _ends_within_a_row(self) -> bool:
        """Whether the text breaks off in its last number, or just before it."""
        tail = self.source.text[-3:].decode(errors="ignore")
        is_last_blank = self.widths[-1] == self.filled[-1] + 1 == self.filled[0]
        return bool(_HALF_A_NUMBER.search(tail) or (is_last_blank and tail[-1:] == self.delimiter))

    def numbers(self, columns: np.ndarray) -> np.ndarray:
        """(rows, columns) of whole rows, with NaN for cells that are blank or say so."""
        numbers = self.grid(columns)
        order: Literal["F", "K"] = "F" if len(columns) < _NARROW else "K"
        if (is_word := np.equal(numbers, WORD, order=order)).any():
            rows, places = np.nonzero(is_word)
            keys = self.keys[self.starts[rows] + columns[places]]
            for first in np.sort(np.unique(keys, return_index=True)[1]):
                cell = self.cell(rows[first], columns[places[first]])
                if cell.lower() not in _MISSING:
                    raise self.error(rows[first], f"{cell[:40]!r} is not a number")
            numbers[is_word] = np.nan
        return numbers

    def labels(self, column: int) -> tuple[list[str], np.ndarray]:
        """A column's distinct cells, in order of appearance, and which of them each row has."""
        keys = self.keys[self.starts + column]
        _, firsts, codes = np.unique(keys, return_index=True, return_inverse=True)
        names = [self.cell(row, column) for row in np.sort(firsts)]
        return names, firsts.argsort().argsort()[codes]

    def grid(self, columns: np.ndarray) -> np.ndarray:
        """(rows, columns) as scanned: where they are evenly spaced, a view of `values`."""
        if not len(self):
            return np.empty((0, len(columns)))
        windows = sliding_window_view(self.values, columns.max() + 1, writeable=True)
        return windows[_as_slice(self.starts)][:, _as_slice(columns)]


def _as_slice(indices: np.ndarray) -> slice | np.ndarray:
    steps = indices[1:] - indices[:-1]
    is_even = len(steps) and steps[0] > 0 and (steps == steps[0]).all()
    return slice(indices[0], indices[-1] + 1, steps[0]) if is_even else indices


def _counts(characters: np.ndarray, delimiter: str | None) -> tuple[int, int]:
    """The lines, and at least as many cells as there are."""
    lines = cells = 0
    for start in range(0, len(characters), _CHUNK_BYTES):
        chunk = characters[start : start + _CHUNK_BYTES]
        lines += int(np.count_nonzero(chunk == ord("\n")))
        is_end = chunk == ord(delimiter) if delimiter else (chunk[1:] <= 32) & (chunk[:-1] > 32)
        cells += int(np.count_nonzero(is_end)) + 1
    return lines, cells + lines if delimiter else cells


def split(line: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return line.split()
    cells = line.split(delimiter)
    if '"' in line:
        with suppress(csv.Error):
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in cells]


def delimiter_of(line: str) -> str | None:
    """What separates the cells of a row. Commas come last, since they may be decimal ones."""
    return next((mark for mark in ";\t|," if mark in line.strip()), None)


def number(cell: str) -> float:
    """A single cell, with a decimal point or comma; NaN if it is no number."""
    try:
        return float(cell.replace(",", "."))
    except ValueError:
        return np.nan
