"""TRC, the marker table of Motion Analysis, OpenSim, OpenCap and Pose2Sim."""

import re
from dataclasses import replace

import numpy as np

from gait_core.formats.capture import Capture, check_size, check_stated_count
from gait_core.formats.markers import bodies_of, unmapped
from gait_core.formats.rows import Rows, delimiter_of, number
from gait_core.formats.source import Source

_FIELD_NAMES = re.compile(r'^[ \t"]*DataRate\W+\w.*', re.MULTILINE | re.IGNORECASE)
_AXIS = re.compile(r"[_.: ]?[xyzXYZ]$")
_LEADING = 2  # the frame's number and its time


def recognises(source: Source) -> bool:
    return _FIELD_NAMES.search(source.head) is not None


def read(source: Source) -> list[Capture]:
    start = _FIELD_NAMES.search(source.head)
    assert start is not None
    rows = Rows.of(source, delimiter_of(start[0]), source.offset_of(start))
    if len(rows) < 4:
        raise source.error("it is cut short within its header")
    fields = dict(zip(map(str.lower, rows.cells(0)), rows.cells(1), strict=False))
    labels = _labels(rows)
    width = _LEADING + 3 * len(labels)
    stated_markers = number(fields.get("nummarkers", ""))
    rows = rows[3 if np.isfinite(rows.values[rows.starts[3]]) else 4 :]  # after X1, Y1, Z1
    if stated_markers > len(labels):  # unlabelled markers follow the named ones
        rows = replace(rows, filled=np.minimum(rows.filled, width))
    rows, notes = rows.whole(width)
    check_size(len(rows), len(labels))
    numbers = rows.numbers(np.arange(width))
    if len(odd := np.flatnonzero(numbers[:, 0] % 1 > 0)):
        raise rows.error(odd[0], "the row does not begin with a frame's number")
    rate = number(fields.get("datarate", ""))
    notes += check_stated_count(number(fields.get("numframes", "")), len(rows))
    whole = Capture(
        numbers[:, _LEADING:].astype(np.float32).reshape(len(rows), -1, 3),
        unmapped(labels),
        fps=rate if rate > 0 else None,
        times_s=_times_unless_steady(numbers[:, 0], numbers[:, 1], rate),
        unit=fields.get("units", "").lower(),
        up_axis="y",
        notes=notes,
    )
    return list(bodies_of(whole).values())


def _labels(rows: Rows) -> list[str]:
    """Each heads three columns, though some writers leave out the two blank cells or fill them."""
    cells = rows.cells(2)
    if not cells[0].lower().startswith("frame"):
        raise rows.error(2, "the row of marker names, which begins with Frame#, is expected here")
    cells = cells[_LEADING : rows.filled[2]]
    stems = [_AXIS.sub("", cell) for cell in cells]
    if stems[::3] == stems[1::3] == stems[2::3]:
        return stems[::3]
    return [cell for cell in cells if cell] if any(cells[1::3] + cells[2::3]) else cells[::3]


def _times_unless_steady(frames: np.ndarray, times_s: np.ndarray, rate: float) -> np.ndarray | None:
    """The time column, where it says more than the stated rate does."""
    if not rate > 0:
        return times_s
    steps = np.diff(times_s) * rate
    if len(steps) and not ((steps > 0.1) & (steps < 100)).mean() > 0.9:  # rounded, or not seconds
        times_s = frames / rate
    drift_s = np.abs(times_s - times_s[0] - np.arange(len(times_s)) / rate)
    return times_s if np.ptp(times_s) > 0 and drift_s.max() > max(0.75 / rate, 0.006) else None
