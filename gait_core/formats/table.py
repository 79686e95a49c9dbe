"""Tables of joint positions: wide (a row a frame) or long (a row a joint), header or none."""

import re
from dataclasses import replace
from itertools import islice

import numpy as np

from gait_core.errors import NotMotionError
from gait_core.formats.bodies import check_one_body, rows_by_body
from gait_core.formats.capture import Capture, check_size
from gait_core.formats.clock import times_of
from gait_core.formats.columns import Columns, from_header, merged_header
from gait_core.formats.headerless import MOST_SCATTER, from_values, scatter
from gait_core.formats.long_table import LongIndex
from gait_core.formats.markers import bodies_of, unmapped
from gait_core.formats.rows import WORD, Rows, delimiter_of, number, split
from gait_core.formats.source import Source
from gait_core.motion import Note
from gait_core.skeletons.kinect import KINECTS, as_kinect, as_numbered_kinect

_NUMBER = re.compile(r"[-+]?[.,]?\d[-+.,\deE]*")
_MOST_TITLE_ROWS = 300
_SAMPLE_ROWS = 200
_FLOOR_TITLE = re.compile(rb"^[\W_]{0,9}floor.{0,300}", re.IGNORECASE | re.MULTILINE)
_STATES = {"nottracked": 0, "none": 0, "inferred": 0.5, "low": 0.5, "false": 0.5}


def recognises(source: Source) -> bool:
    return _top(source) is not None


def read(source: Source) -> list[Capture]:
    top = _top(source)
    assert top is not None
    offset, delimiter, header = top
    rows = Rows.of(source, delimiter, offset)
    if header:
        columns = from_header(header)
        rows, notes = _without_headings(rows).whole(len(header))
    else:
        rows, notes = rows.whole(int(np.median(rows.filled[:_SAMPLE_ROWS]) + 0.5))
        columns = from_values(rows)
    if columns is None:
        raise _not_a_kinect(source)
    check_size(min(len(rows), 1) if columns.joint is not None else len(rows), len(columns.points))
    if columns.partial:
        text = f"Left out, for lack of an X, Y or Z column: {', '.join(columns.partial[:10])}."
        notes = (*notes, Note("markers", text, "warning"))

    captures: list[Capture] = []
    floor = _floor_in_titles(source.text[:offset])
    for body, own_rows in rows_by_body(rows, columns.body):
        capture = _capture(own_rows, columns, floor)
        capture = replace(capture, body=body, notes=(*notes, *capture.notes))
        if np.nan_to_num(capture.positions).any():  # a sensor also logs its empty slots
            captures += [capture] if capture.depth_sensor else bodies_of(capture).values()
    if not captures:
        raise source.error("no body is tracked in it")
    check_size(sum(len(c.positions) for c in captures), len(captures[0].skeleton.joints))
    if not header and not all(map(_holds_together, captures)):
        raise _not_a_kinect(source)
    return captures


def _top(source: Source) -> tuple[int, str | None, list[str]] | None:
    """Where the header or else the first row of numbers is, the delimiter, and the header."""
    previous = ""
    for line in islice(re.finditer(r"^[^\w\n]*+\w.*", source.head, re.MULTILINE), _MOST_TITLE_ROWS):
        delimiter = delimiter_of(line[0])
        cells = split(line[0].lstrip("#") if delimiter else line[0].lstrip("# "), delimiter)
        while cells and not cells[-1]:
            cells.pop()
        numbers = sum(_NUMBER.fullmatch(cell) is not None for cell in cells)
        is_data = numbers >= max(3, len(cells) / 2 + 0.5) and not line[0].startswith("# ")
        if is_data and (len(cells) >= 3 * min(KINECTS) or not _has_wide_rows(source)):
            return source.offset_of(line), delimiter, []
        for header in (cells, merged_header(split(previous, delimiter), cells)):
            if from_header(header):
                return source.offset_of(line), delimiter, header
        previous = line[0]
    return None


def _has_wide_rows(source: Source) -> bool:
    return max(map(len, source.head.split("\n"))) > 300


def _without_headings(rows: Rows) -> Rows:
    """Leave out the header, a row of units under it, and its copies in a log that was added to."""
    has_units = len(rows) > 1 and not any(map(_NUMBER.fullmatch, rows.cells(1)))
    is_copy = (rows.keys[rows.starts] == rows.keys[0]) & (rows.values[rows.starts] == WORD)
    is_copy[: 1 + has_units] = True
    return rows[~is_copy]


def _not_a_kinect(source: Source) -> NotMotionError:
    cause = (
        "its columns are not a Kinect's 20, 25 or 32 joints in order, "
        "and it has no header that names them (such as HeadX, HeadY, HeadZ)"
    )
    return NotMotionError(source.name, cause)


def _floor_in_titles(titles: bytes) -> np.ndarray | None:
    """The plane in a title row such as `Floor: 0.01, 0.99, -0.1, 0.8`."""
    line = _FLOOR_TITLE.search(titles)
    values = re.findall(
        r"-?\d*\.?\d+(?:[eE][-+]?\d+)?", line[0].decode(errors="ignore") if line else ""
    )
    return np.array([number(value) for value in values]) if len(values) == 4 else None


def _capture(rows: Rows, columns: Columns, floor: np.ndarray | None) -> Capture:
    """One body's rows."""
    index = None if columns.joint is None else LongIndex.of(rows, columns, columns.joint)
    rows = index.rows if index else rows
    points = rows.numbers(np.ravel(list(columns.points.values()))).astype(np.float32)
    positions = points.reshape(len(rows), -1, 3)
    joints, confidence = tuple(columns.points), _confidence(rows, columns)
    if index:
        joints, rows, positions = index.joints, index.first_rows, index.spread(positions[:, 0])
        if confidence is not None:
            confidence = np.nan_to_num(index.spread(confidence[:, 0]))
    check_one_body(rows, positions)

    times_s, notes = times_of(rows, columns)
    kinect = as_kinect(joints)
    if kinect is None and (numbered := as_numbered_kinect(joints)):
        kinect, order = numbered
        positions = positions[:, order]
        confidence = None if confidence is None else confidence[:, order]
    if columns.floor:
        planes = rows.numbers(np.array(columns.floor))
        planes = planes[np.abs(planes[:, :3]).sum(axis=1) > 0]  # zeros until the floor is seen
        floor = np.median(planes, axis=0) if len(planes) else floor
    return Capture(
        positions,
        kinect or unmapped(joints),
        times_s=times_s,
        confidence=confidence,
        unit=columns.unit,
        depth_sensor=kinect is not None,
        floor_plane=floor,
        notes=notes,
    )


def _confidence(rows: Rows, columns: Columns) -> np.ndarray | None:
    """From tracking states: 0, 1 and 2 or their names. Scores up to 1 are kept as they are."""
    if columns.states.keys() != columns.points.keys():
        return None
    state_columns = np.array(list(columns.states.values()))
    states = rows.grid(state_columns)
    is_word = states == WORD
    levels = states / (2 if (states[~is_word] > 1).any() else 1)
    for joint in np.flatnonzero(is_word.any(axis=0)):
        names, codes = rows.labels(state_columns[joint])
        named = np.array([_level_of(name) for name in names])[codes]
        levels[:, joint] = np.where(is_word[:, joint], named, levels[:, joint])
    return np.nan_to_num(levels.clip(0, 1), nan=1).astype(np.float32)  # a blank denies nothing


def _level_of(state: str) -> float:
    """By its ending, since an SDK's name may come first, as in `TrackingState.Inferred`."""
    plain = re.sub("[^a-z]", "", state.lower())
    return next((level for name, level in _STATES.items() if plain.endswith(name)), 1)


def _holds_together(capture: Capture) -> bool:
    if not capture.skeleton.bones:
        return bool(capture.skeleton.landmarks)
    return scatter(capture.positions, capture.skeleton) < MOST_SCATTER
