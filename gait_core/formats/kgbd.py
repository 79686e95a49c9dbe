"""The text of the Kinect Gait Biometry Dataset: `Joint;x;y;z`, one joint a line."""

import re

import numpy as np

from gait_core.formats.capture import Capture, check_size
from gait_core.formats.rows import CUT_SHORT, Rows, delimiter_of
from gait_core.formats.source import Source
from gait_core.skeletons.kinect import as_kinect

_JOINTS = 20
_FIRST_ROWS = re.compile(
    r"^\W{0,9}Head.*\n\W{0,99}(Shoulder-Center.*)", re.MULTILINE | re.IGNORECASE
)


def recognises(source: Source) -> bool:
    first = _FIRST_ROWS.search(source.head)
    return first is not None and "Shoulder-" not in source.head[: first.start()]


def read(source: Source) -> list[Capture]:
    first = _FIRST_ROWS.search(source.head)
    assert first is not None
    rows, notes = Rows.of(source, delimiter_of(first[1]), source.offset_of(first)).whole(4)
    frame_count, spare = divmod(len(rows), _JOINTS)
    check_size(frame_count, _JOINTS)
    joints = tuple(rows.cells(row)[0] for row in range(_JOINTS))
    keys = rows.keys[rows.starts]
    if len(misplaced := _JOINTS + np.flatnonzero(keys[_JOINTS:] != keys[:-_JOINTS])):
        raise rows.error(
            misplaced[0], f"the joint {joints[misplaced[0] % _JOINTS]} is expected here"
        )
    if (skeleton := as_kinect(joints)) is None:
        raise rows.error(0, "the first frame does not list the 20 joints of a Kinect v1")
    positions = rows[: frame_count * _JOINTS].numbers(np.arange(1, 4))
    return [
        Capture(
            positions.reshape(frame_count, _JOINTS, 3),
            skeleton,
            sensor_position=np.zeros(3),
            unit="m",
            up_axis="y",
            depth_sensor=True,
            notes=(CUT_SHORT,) if spare else notes,
        )
    ]
