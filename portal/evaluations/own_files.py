"""Read uploaded templates or distances: NPZ, NPY or CSV, with a row for each cycle."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import SEEK_END, StringIO
from typing import IO

import numpy as np

from gait_core.errors import GaitError
from gait_core.formats import Source

MAX_BYTES = 800 << 20  # of arrays, unpacked
MAX_CSV_BYTES = 200 << 20
KEYS = ("recording", "start")
# The other columns of the portal's downloads, and the row numbers that pandas and R write.
NOT_FEATURES = {"stop", "walker", "take", "tag", "side", "duration_s", "", "unnamed: 0"}
GROUPED = re.compile(r" *[-+]?[1-9]\d{0,2},\d{3} *")


@dataclass(frozen=True)
class OwnFile:
    values: np.ndarray
    content: str  # "templates" or "distances"
    keys: list[tuple[int, int]] | None  # each row's recording and first frame, if the file says


@dataclass
class DecimalCommas:
    """Reads commas as decimal ones, and then checks that the whole file bears that out."""

    is_certain: bool
    first: str = ""  # the first cell with a comma, and its line
    has_points: bool = False

    def as_points(self, line: int, cells: list[str]) -> list[str]:
        joined = "".join(cells)
        self.has_points |= "." in joined
        if "," not in joined:
            return cells
        marked = [cell for cell in cells if "," in cell]
        self.first = self.first or f"Line {line}: {marked[0][:40]!r}"
        self.is_certain = self.is_certain or not all(map(GROUPED.fullmatch, marked))
        return cells if "." in joined else [cell.replace(",", ".") for cell in cells]

    def check(self) -> None:
        if self.first and self.has_points:
            raise GaitError(f"{self.first} is not a number, in a file that has decimal points.")
        if self.first and not self.is_certain:
            raise GaitError(f"{self.first} may be in thousands. Save numbers with no grouping.")


def read_own_file(file: IO[bytes]) -> OwnFile:
    size = file.seek(0, SEEK_END)
    file.seek(0)
    is_numpy = file.read(6).startswith((b"PK", b"\x93NUMPY"))
    file.seek(0)
    limit = MAX_BYTES if is_numpy else MAX_CSV_BYTES
    if size > limit:
        raise GaitError(f"A file of this format may have {limit >> 20} MB. NPZ holds the most.")
    return _from_numpy(file) if is_numpy else _from_csv(file.read())


def _own_file(values: np.ndarray, keys: np.ndarray | None, content: str = "") -> OwnFile:
    if values.ndim != 2 or not values.size or values.dtype.kind not in "biuf":
        raise GaitError("The file must hold a table of numbers, with a row for each cycle.")
    if not (finite := np.isfinite(values).all(axis=1)).all():
        raise GaitError(f"Row {finite.argmin() + 1} of the numbers has a missing or infinite one.")
    if keys is not None and (len(keys) != len(values) or not _are_whole(keys)):
        raise GaitError("`recording` and `start` must each give a whole number for every row.")
    content = content or ("distances" if len(values) == values.shape[1] else "templates")
    values = values.astype(np.float32 if values.itemsize <= 4 else np.float64, copy=False)
    return OwnFile(values, content, keys if keys is None else [(int(r), int(s)) for r, s in keys])


def _are_whole(keys: np.ndarray) -> bool:
    return keys.dtype.kind in "iuf" and bool(np.isfinite(keys).all() and not (keys % 1).any())


def _from_numpy(file: IO[bytes]) -> OwnFile:
    try:
        loaded = np.load(file, allow_pickle=False)
        if isinstance(loaded, np.ndarray):
            return _own_file(loaded, None)
        if sum(member.file_size for member in loaded.zip.infolist()) > MAX_BYTES:
            raise GaitError(f"Its arrays may have {MAX_BYTES >> 20} MB, unpacked.")
        contents = [name for name in ("templates", "distances") if name in loaded]
        if len(contents) != 1:
            raise GaitError(
                "An NPZ file needs one array named `templates` or `distances`. "
                f"This has: {', '.join(loaded.files[:10]) or 'none'}."
            )
        keys = [np.ravel(loaded[name]) for name in KEYS if name in loaded]
        if keys and (len(keys) == 1 or len(keys[0]) != len(keys[1])):
            raise GaitError("Give both `recording` and `start`, equally long, or neither.")
        values = np.asarray(loaded[contents[0]])
        return _own_file(values, np.column_stack(keys) if keys else None, contents[0])
    except GaitError:
        raise
    except Exception as error:  # NumPy passes on whatever its parser or an unpacker raises
        raise GaitError(f"NumPy cannot read this file: {error}.") from error


def _from_csv(data: bytes) -> OwnFile:
    text = Source("The file", data).text.decode()
    header = re.search(r"^(?=.*\brecording\b)(?=.*\bstart\b).*", text[:1_000_000], re.I | re.M)
    if not (first := header or re.search(r"^(?!# ).*\d.*", text, re.M)):
        raise GaitError("The file holds no numbers.")
    # Commas come after the others, since they may be decimal ones.
    delimiter = next((mark for mark in ";\t|," if mark in first[0].strip()), " ")
    body = text[first.start() :].removeprefix("#").lstrip(" ")  # NumPy writes a header as a comment
    rows = _rows(body, delimiter, text.count("\n", 0, first.start()))
    if not header:
        return _own_file(_numbers(rows, delimiter, None), None)
    line, cells = next(rows)
    names = [cell.strip().lower() for cell in cells]
    if any(names.count(key) != 1 for key in KEYS):
        raise GaitError(f"Line {line}: the header needs one `recording` and one `start` column.")
    features = [i for i, name in enumerate(names) if name not in {*KEYS, *NOT_FEATURES}]
    table = _numbers(rows, delimiter, [*map(names.index, KEYS), *features], len(names))
    return _own_file(table[:, 2:], table[:, :2])


def _rows(text: str, delimiter: str, lines_above: int) -> Iterator[tuple[int, list[str]]]:
    """The line number and cells of each row that has any, less empty cells at its end."""
    reader = csv.reader(StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True)
    try:
        for cells in reader:
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                yield lines_above + reader.line_num, cells
    except csv.Error as error:
        raise GaitError(f"Line {lines_above + reader.line_num}: {error}.") from error


def _numbers(
    rows: Iterable[tuple[int, list[str]]], delimiter: str, columns: list[int] | None, width: int = 0
) -> np.ndarray:
    table, commas = [], DecimalCommas(is_certain=delimiter == ";")
    for line, cells in rows:
        width = width or len(cells)
        if len(cells) > width or len(cells) <= (max(columns) if columns else width - 1):
            raise GaitError(f"Line {line} has {len(cells)} cells, where {width} are expected.")
        chosen = [cells[column] for column in columns] if columns else cells
        try:
            table.append(np.array(commas.as_points(line, chosen), np.float64))
        except ValueError as error:
            cell = str(error).partition(": ")[2][:40]
            advice = "" if columns or table else " A header must name `recording` and `start`."
            raise GaitError(f"Line {line}: {cell} is not a number.{advice}") from error
    if not table:
        raise GaitError("The file has a header and no rows.")
    commas.check()
    return np.array(table)
