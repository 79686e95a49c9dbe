"""Tables of joint positions: wide (a row a frame) or long (a row a joint), header or none."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from gait_core.errors import NotMotionError
from gait_core.formats import clock
from gait_core.formats.capture import Capture, check_size
from gait_core.formats.columns import Columns, from_header, from_values, merged_header
from gait_core.formats.long_table import LongIndex
from gait_core.formats.markers import bodies_of, unmapped
from gait_core.formats.rows import WORD, Rows, delimiter_of, split
from gait_core.formats.source import Source
from gait_core.skeletons import Skeleton
from gait_core.skeletons.kinect import KINECTS, as_kinect

_NUMBER = re.compile(r"[-+]?[.,]?\d[-+.,\deE]*")
_MOST_TITLE_ROWS = 300
_SAMPLE_ROWS = 200
_MOST_IN_VIEW = 6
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
        width = int(rows.filled.max(initial=1))
        columns = from_values(rows[:_SAMPLE_ROWS].grid(np.arange(width)))
    if columns is None:
        raise _not_a_kinect(source)
    check_size(min(len(rows), 1) if "joint" in columns.roles else len(rows), len(columns.points))

    captures: list[Capture] = []
    for body, own_rows in _bodies(rows, columns.roles.get("body")):
        capture = _capture(own_rows, columns)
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


def _bodies(rows: Rows, column: int | None) -> Iterator[tuple[str, Rows]]:
    count = 0 if column is None else len(np.unique(rows.keys[rows.starts + column]))
    if column is None or count == len(rows) > _MOST_IN_VIEW:  # such an "id" numbers the rows
        yield "", rows
        return
    check_size(1, 1, count)
    ids, codes = rows.labels(column)
    yield from ((body, rows[codes == code]) for code, body in enumerate(ids))


def _capture(rows: Rows, columns: Columns) -> Capture:
    """One body's rows."""
    roles = columns.roles
    points = rows.numbers(np.ravel(list(columns.points.values()))).astype(np.float32)
    positions = points.reshape(len(rows), -1, 3)
    joints, confidence = tuple(columns.points), _confidence(rows, columns)
    if "joint" in roles:
        index = LongIndex.of(rows, roles)
        joints, rows = index.joints, rows[index.first_rows]
        positions = index.spread(positions[:, 0])
        if confidence is not None:
            confidence = np.nan_to_num(index.spread(confidence[:, 0]))

    readings = clock.readings(rows, roles["time"]) if "time" in roles else np.empty(0)
    times_s, notes = clock.in_seconds(readings, columns.time_unit)
    if times_s is None and "frame" in roles:
        times_s, notes = clock.from_frame_numbers(rows.grid(np.array([roles["frame"]]))[:, 0])
    kinect = as_kinect(joints)
    if kinect is None and (numbered := _by_number(joints)):
        kinect, order = numbered
        positions = positions[:, order]
        confidence = None if confidence is None else confidence[:, order]
    floor = None
    if columns.floor:
        planes = rows.numbers(np.array(columns.floor))
        planes = planes[np.abs(planes[:, :3]).sum(axis=1) > 0]  # zeros until the floor is seen
        floor = np.median(planes, axis=0) if len(planes) else None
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


def _by_number(joints: tuple[str, ...]) -> tuple[Skeleton, np.ndarray] | None:
    """The Kinect whose joints these number, as `joint0` or `7` do, and their order."""
    numbers = [
        re.fullmatch(r"(?:joint|j|p)?[ _]?(\d{1,2})(?:\.0)?", j, re.IGNORECASE) for j in joints
    ]
    indices = [int(number[1]) for number in numbers if number]
    if len(joints) in KINECTS and len(set(indices)) == len(joints) == np.ptp(indices) + 1:
        return KINECTS[len(joints)], np.argsort(indices)
    return None


def _confidence(rows: Rows, columns: Columns) -> np.ndarray | None:
    """From tracking states: 0, 1 and 2 or their names. Scores up to 1 are kept as they are."""
    if columns.states.keys() != columns.points.keys():
        return None
    state_columns = np.array(list(columns.states.values()))
    states = rows.grid(state_columns)
    if (states == WORD).any():
        for joint, column in enumerate(state_columns):
            names, codes = rows.labels(column)
            levels = [_STATES.get(re.sub("[^a-z]", "", name.lower()), 1) for name in names]
            states[:, joint] = np.array(levels)[codes]
    elif (states > 1).any():
        states = states / 2
    return np.nan_to_num(states.clip(0, 1)).astype(np.float32)


def _holds_together(capture: Capture) -> bool:
    """Whether the bones are short beside the body, as they are not if the columns are misread."""
    if not capture.skeleton.bones:
        return bool(capture.skeleton.landmarks)
    poses = capture.positions[:: max(1, len(capture.positions) // 16)]
    parents, children = np.transpose(capture.skeleton.bones)
    bones = np.linalg.norm(poses[:, parents] - poses[:, children], axis=2)
    others = np.linalg.norm(poses[:, :, None] - poses[:, None], axis=3)
    return bool((bones.mean(axis=1) > 0.55 * others.mean(axis=(1, 2))).mean() < 0.5)
