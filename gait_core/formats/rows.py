"""Rows of cells, shared by every text format, so that all accept and refuse the same things."""

import csv
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from gait_core.errors import ReadError
from gait_core.formats.capture import MAX_POINTS
from gait_core.formats.source import Source
from gait_core.motion import Note

WORD = np.inf  # the value of a cell that is neither a number nor blank
BLANKS = 0  # as a delimiter: any run of spaces and tabs
CUT_SHORT = Note("frames", "The last frame was cut short, and is left out.", "repaired")
_MISSING = {"nan", "-nan", "-nan(ind)", "na", "n/a", "#n/a", "null", "none", "inf", "-inf"}
_MAX_CELLS = 4 * MAX_POINTS


@dataclass(frozen=True, eq=False)
class Rows:
    """The rows of a text that are not blank. Indexing selects among them."""

    source: Source
    delimiter: str | None  # None for runs of spaces and tabs
    values: np.ndarray  # of every cell
    keys: np.ndarray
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
        line_count = np.count_nonzero(characters == ord("\n"))
        if delimiter:
            cell_count = line_count + np.count_nonzero(characters == ord(delimiter))
        else:
            is_blank = characters <= ord(" ")
            cell_count = np.count_nonzero(is_blank[1:] > is_blank[:-1])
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
        if not len(wrong):
            return self, ()
        row = wrong[0]
        expected = np.broadcast_to(width, len(self))[row]
        if row == len(self) - 1 and self.widths[row] < expected:
            return self[:-1], (CUT_SHORT,)
        found = self.widths[row] if self.widths[row] < expected else self.filled[row]
        raise self.error(row, f"the row has {found} values where {expected} are expected")

    def numbers(self, columns: np.ndarray) -> np.ndarray:
        """(rows, columns) of whole rows, with NaN for cells that are blank or say so."""
        numbers = self.grid(columns)
        if (is_word := numbers == WORD).any():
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
        if not len(self):
            return np.empty((0, len(columns)))
        windows = np.lib.stride_tricks.sliding_window_view(self.values, columns.max() + 1)
        if (np.diff(columns) == 1).all():
            return windows[self.starts, columns[0] :]
        return windows[self.starts][:, columns]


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
