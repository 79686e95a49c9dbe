"""The time of each row of a table, in seconds."""

import re

import numpy as np

from gait_core.formats.columns import Columns
from gait_core.formats.rows import WORD, Rows, number
from gait_core.motion import Note

Timed = tuple[np.ndarray | None, tuple[Note, ...]]

_SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ticks": 1e-7, "ns": 1e-9}
_TIME_OF_DAY = re.compile(r"(?:(\d{1,2}):)?(\d{1,2}):(\d{2}(?:[.,:]\d+)?)")
_WITH_UNIT = re.compile(r"\d+(?:[.,]\d+)? ?([mun\N{MICRO SIGN}]?s(?:ec)?)")
_USUAL_STEP_S = 1 / 30
_COARSE = 0.4  # a clock that moves in fewer of the rows cannot tell them apart


def times_of(rows: Rows, columns: Columns) -> Timed:
    """One body's times, by the finest of the clocks or else by the frame numbers."""
    clocks = [(readings(rows, column), unit) for column, unit in columns.clocks.items()]
    running = [(clock, unit) for clock, unit in clocks if _is_running(clock, unit)]
    if running:
        return _in_seconds(*max(running, key=lambda pair: np.count_nonzero(_steps(pair[0]))))
    if columns.frame is None:
        return None, ()
    return _from_frame_numbers(rows.grid(np.array([columns.frame]))[:, 0])


def readings(rows: Rows, column: int) -> np.ndarray:
    """A column of numbers as it is, or one of times of day as seconds. NaN if it is neither."""
    if not any(":" in rows.cell(row, column) for row in (0, -1)):
        is_text = (rows.grid(np.array([column])) == WORD).all()
        return _before_units(rows, column) if is_text else rows.numbers(np.array([column]))[:, 0]
    cells, codes = rows.labels(column)
    seconds = np.full(len(cells), np.nan)
    for index, cell in enumerate(cells):
        if time := _TIME_OF_DAY.search(cell):
            hours, minutes, rest = time.groups("0")
            seconds[index] = (
                int(hours) * 3600 + int(minutes) * 60 + float(rest[:2] + "." + rest[3:])
            )
        elif cell:
            raise rows.error(int(np.argmax(codes == index)), f"{cell[:40]!r} is not a time")
    return seconds[codes]


def _before_units(rows: Rows, column: int) -> np.ndarray:
    """The numbers of a column such as `33.3 ms`. NaN for a column of other words."""
    if not (first := _WITH_UNIT.fullmatch(rows.cell(0, column))):
        return np.full(len(rows), np.nan)
    cells = [rows.cell(row, column) for row in range(len(rows))]
    numbers = np.array([number(cell.removesuffix(first[1])) for cell in cells])
    if len(odd := np.flatnonzero(np.isnan(numbers))):
        raise rows.error(odd[0], f"{cells[odd[0]][:40]!r} is not a time in {first[1]}")
    return numbers


def _steps(clock: np.ndarray) -> np.ndarray:
    return np.diff(clock[np.isfinite(clock)])


def _is_running(clock: np.ndarray, unit: str | None) -> bool:
    """Unlike a duration, or a count of frames that is called a time."""
    steps = _steps(clock)
    counts_frames = unit is None and (steps == 1).sum() > len(steps) / 2
    is_too_coarse = (steps > 0).sum() < min(2, len(steps))
    advances = bool((steps > 0).sum() > 2 * (steps < 0).sum())
    return advances and not (counts_frames or is_too_coarse)


def _in_seconds(clock: np.ndarray, unit: str | None) -> Timed:
    steps = _steps(clock)
    moves = np.flatnonzero(steps)
    step = np.median(steps[steps > 0])
    if is_coarse := len(moves) < _COARSE * len(steps):
        step /= np.diff(moves).mean()
    notes: tuple[Note, ...] = ()
    if unit not in _SECONDS:
        unit = min(_SECONDS, key=lambda name: abs(np.log(step * _SECONDS[name] / _USUAL_STEP_S)))
        title = "100 ns ticks" if unit == "ticks" else unit
        notes = () if unit == "s" else (Note("fps", f"The time stamps are read as {title}."),)
    if not is_coarse:
        return clock * _SECONDS[unit], notes
    note = Note("fps", "Several frames share each time stamp, so they are taken as evenly spaced.")
    return np.arange(len(clock)) * step * _SECONDS[unit], (*notes, note)


def _from_frame_numbers(numbers: np.ndarray) -> Timed:
    """Times that keep the holes in a count of frames, or None if it has none."""
    steps = np.diff(numbers)
    if not (steps >= 1).all() or (steps == 1).all() or steps.min() > 1:
        return None, ()
    note = Note("fps", "The file has frame numbers but no time stamps, so 30 Hz is assumed.")
    return (numbers - numbers[0]) * _USUAL_STEP_S, (note,)
