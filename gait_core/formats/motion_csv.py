"""Our own CSV: rows that begin with `#` describe the motion, and a plain table follows."""

import csv
import io
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.formats.capture import Capture, check_size, check_stated_count
from gait_core.formats.exported import VERSION, check_version, exported_capture
from gait_core.formats.number_rows import number_rows
from gait_core.formats.rows import Rows, number, split
from gait_core.formats.source import Source
from gait_core.motion import LabelledEvent, Motion, Note
from gait_core.skeletons import Skeleton

_TITLE = "# gait-portal motion"
_FIRST_ROW = re.compile(rf'^[ "]*{_TITLE}.*', re.MULTILINE)
_HEADER = re.compile(rb'^[ "]*time_s\b.*', re.MULTILINE)
_FIELDS = ("x", "y", "z", "confidence")
_FORMULA_MARKS = ("=", "+", "-", "@", "\t", "\r", "\n", "'")


def as_text_cell(text: str) -> str:
    """Text that a spreadsheet will show, and never run as a formula."""
    return f"'{text}" if text.startswith(_FORMULA_MARKS) or text.lstrip()[:1] == "=" else text


def to_csv(motion: Motion) -> bytes:
    """UTF-8, with digits enough to read back the same 32-bit numbers."""
    values = motion.positions
    if motion.confidence is not None:
        values = np.concatenate([values, motion.confidence[..., None]], axis=2)
    fields = _FIELDS[: values.shape[2]]
    header = ["time_s", *(f"{joint}_{field}" for joint in motion.joints for field in fields)]
    top = io.StringIO()
    csv.writer(top, lineterminator="\n").writerows(
        [as_text_cell(re.sub(r"[\r\n]", " ", c)) if isinstance(c, str) else c for c in row]
        for row in [*_description(motion), header]
    )
    times = (b"%.6f" % (frame / motion.fps) for frame in range(len(values)))
    rows = number_rows(times, values.reshape(len(values), -1), b"\n")
    return b"".join([top.getvalue().encode(), *rows])


def _description(motion: Motion) -> Iterator[Sequence[object]]:
    yield [_TITLE, VERSION]
    yield ["# fps", float(motion.fps)]
    yield ["# frames", motion.frame_count]
    if motion.body:
        yield ["# body", f"'{motion.body}" if motion.body.isdigit() else motion.body]
    if motion.clock_s is not None:
        yield ["# clock_s", float(motion.clock_s)]
    if motion.sensor_position is not None:
        yield ["# sensor_position", *motion.sensor_position.tolist()]
    for parent, child in motion.skeleton.bones:
        yield ["# bone", motion.joints[parent], motion.joints[child]]
    for landmark, weights in motion.skeleton.landmarks.items():
        yield from (["# landmark", landmark, joint, weight] for joint, weight in weights.items())
    yield from (["# note", note.topic, note.level, note.text] for note in motion.notes)
    yield from (["# event", e.label, e.side, e.time_s] for e in motion.labelled_events)


def recognises(source: Source) -> bool:
    """With its columns edited, the file is left to the reader of ordinary tables."""
    is_titled = _TITLE in source.head and _FIRST_ROW.search(source.head)
    header = _HEADER.search(source.text) if is_titled else None
    return bool(header and _columns(header[0].decode()))


def _columns(header: str) -> tuple[tuple[str, ...], int] | None:
    """The joints, and how many columns follow the time."""
    names = [cell.removeprefix("'") for cell in split(header, _delimiter(header))[1:] if cell]
    fields = _FIELDS if names[3:4] and names[3].endswith("_confidence") else _FIELDS[:3]
    joints = tuple(name.removesuffix("_x") for name in names[:: len(fields)])
    is_ours = names and names == [f"{joint}_{field}" for joint in joints for field in fields]
    return (joints, len(names)) if is_ours else None


def _delimiter(row: str) -> str:
    """The first in the row, since names may hold the others."""
    return next((mark for mark in row if mark in ",;\t|"), ",")


def read(source: Source) -> list[Capture]:
    header = _HEADER.search(source.text)
    assert header is not None
    joints, width = _columns(header[0].decode()) or ((), 0)
    facts = defaultdict(list)
    for line in source.text[: header.start()].decode().split("\n"):
        key, *cells = [cell.removeprefix("'") for cell in split(line, _delimiter(line))] or [""]
        facts[key].append(cells)
    rows = Rows.of(source, _delimiter(header[0].decode()), header.start())
    rows, notes = rows[1:].whole(1 + width)
    check_size(len(rows), len(joints))
    values = rows.numbers(np.arange(1, 1 + width)).astype(np.float32)
    try:
        return [_capture(values.reshape(len(rows), len(joints), -1), joints, facts, notes)]
    except GaitError:
        raise
    except IndexError, OverflowError, ValueError:
        raise source.error("a row that begins with # is missing or damaged") from None


def _capture(
    values: np.ndarray,
    joints: tuple[str, ...],
    facts: dict[str, list[list[str]]],
    notes: tuple[Note, ...],
) -> Capture:
    check_version(int(number(facts[_TITLE][0][0])))
    notes += check_stated_count(number(facts["# frames"][0][0]), len(values))
    landmarks: dict[str, dict[str, float]] = {}
    for landmark, joint, weight, *_ in facts["# landmark"]:
        landmarks.setdefault(landmark, {})[joint] = number(weight)
    bones = tuple((joints.index(a), joints.index(b)) for a, b, *_ in facts["# bone"])
    described: list[Any] = facts["# note"]
    sensors = [np.array([number(cell) for cell in row[:3]]) for row in facts["# sensor_position"]]
    return exported_capture(
        np.ascontiguousarray(values[..., :3]),
        Skeleton(joints, bones, landmarks),
        number(facts["# fps"][0][0]),
        values[..., 3] if values.shape[2] > 3 else None,
        sensors[0] if sensors else None,
        facts["# body"][0][0].removeprefix("'") if facts["# body"] else "",
        [*(Note(topic, level=level, text=text) for topic, level, text, *_ in described), *notes],
        [LabelledEvent(label, side, number(time)) for label, side, time, *_ in facts["# event"]],
        number(facts["# clock_s"][0][0]) if facts["# clock_s"] else None,
    )
