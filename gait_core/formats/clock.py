"""A table's time column, in seconds."""

import re

import numpy as np

from gait_core.formats.rows import Rows
from gait_core.motion import Note

_SECONDS = {"s": 1.0, "ms": 1e-3, "us": 1e-6, "ticks": 1e-7, "ns": 1e-9}
_TIME_OF_DAY = re.compile(r"(?:(\d{1,2}):)?(\d{1,2}):(\d{2}(?:[.,:]\d+)?)")
_USUAL_STEP_S = 1 / 30


def readings(rows: Rows, column: int) -> np.ndarray:
    """A column of numbers as it is, or one of times of day as seconds."""
    if ":" not in rows.cell(0, column):
        return rows.numbers(np.array([column]))[:, 0]
    cells, codes = rows.labels(column)
    seconds = np.empty(len(cells))
    for index, cell in enumerate(cells):
        if (time := _TIME_OF_DAY.search(cell)) is None:
            raise rows.error(int(np.argmax(codes == index)), f"{cell[:40]!r} is not a time")
        hours, minutes, rest = time.groups("0")
        seconds[index] = int(hours) * 3600 + int(minutes) * 60 + float(re.sub("[,:]", ".", rest))
    return seconds[codes]


def in_seconds(clock: np.ndarray, unit: str | None) -> tuple[np.ndarray | None, tuple[Note, ...]]:
    """One body's times, or None where the clock is too coarse or counts frames."""
    steps = np.abs(np.diff(clock))
    steps = steps[np.isfinite(steps)]
    step = np.median(steps) if len(steps) else 0.0
    if not step or (step == 1 and unit is None):
        return None, ()
    if unit in _SECONDS:
        return clock * _SECONDS[unit], ()
    unit = min(_SECONDS, key=lambda name: abs(np.log(step * _SECONDS[name] / _USUAL_STEP_S)))
    note = Note(
        "fps", f"The time stamps are read as {'100 ns ticks' if unit == 'ticks' else unit}."
    )
    return clock * _SECONDS[unit], () if unit == "s" else (note,)


def from_frame_numbers(numbers: np.ndarray) -> tuple[np.ndarray | None, tuple[Note, ...]]:
    """Times that keep the holes in a count of frames, or None if it has none."""
    steps = np.diff(numbers)
    if not (steps >= 1).all() or (steps == 1).all() or steps.min() > 1:
        return None, ()
    note = Note("fps", "The file has frame numbers but no time stamps, so 30 Hz is assumed.")
    return (numbers - numbers[0]) * _USUAL_STEP_S, (note,)
