"""Acclaim motion files: a frame's number, then a row of channels for each bone that moves."""

import re
from collections.abc import Sequence

import numpy as np

from gait_core.errors import MissingSkeletonError
from gait_core.formats.asf import Asf, read_asf
from gait_core.formats.capture import Capture, check_size
from gait_core.formats.cmu import is_cmu_at_60_hz
from gait_core.formats.kinematics import positions_of
from gait_core.formats.rows import CUT_SHORT, WORD, Rows
from gait_core.formats.source import Source
from gait_core.motion import Note
from gait_core.skeletons import map_rig

_FIRST_FRAME = re.compile(rb"^[ \t]*\d+[ \t\r]*\n(?:[ \t\r]*\n){0,9}[ \t]*[A-Za-z]", re.MULTILINE)
_ROOT_ROW = re.compile(r"^[ \t]*root[ \t]+[-+.\d]", re.MULTILINE)
_NEEDS_ASF = "it needs its walker's skeleton: an ASF file named as it begins (07.asf for 07_01.amc)"
_STATED_RATE = re.compile(r":SAMPLES-PER-SECOND\s+([1-9]\d{0,3}(?:\.\d+)?)", re.IGNORECASE)


def recognises(source: Source) -> bool:
    has_root = "root" in source.head and _ROOT_ROW.search(source.head)
    return bool(has_root and _FIRST_FRAME.search(source.head.encode()))


def read(source: Source) -> list[Capture]:
    if source.skeleton is None:
        raise MissingSkeletonError(source.name, _NEEDS_ASF)
    asf = read_asf(source.skeleton)
    start = _FIRST_FRAME.search(source.text)
    assert start is not None
    rows = Rows.of(source, offset=start.start())
    names = _bones_of_a_frame(rows, asf)
    counts = {bone.name: len(bone.channels) for bone in asf.bones}
    widths = np.array([1, *(1 + counts[name] for name in names)])
    channels, notes = _frames(rows, names, widths)
    check_size(len(channels), len(asf.bones))

    header = source.text[: start.start()].decode().upper()
    unit = 1.0 if ":RADIANS" in header else np.pi / 180 if ":DEGREES" in header else None
    first_columns = dict(zip(names, np.cumsum([0, *widths[1:-1] - 1]).tolist(), strict=True))
    positions = positions_of(asf.links(first_columns), channels, unit or asf.radians_per_unit)
    positions *= asf.metres_per_unit
    joints, parents = zip(*((bone.name, bone.parent) for bone in asf.bones), strict=True)
    skeleton = map_rig(joints, parents, far_ends=True)
    fps, rate_notes = _rate(source.name, header, joints)
    return [Capture(positions, skeleton, fps, unit="m", up_axis="y", notes=notes + rate_notes)]


def _bones_of_a_frame(rows: Rows, asf: Asf) -> list[str]:
    moving = [bone.name for bone in asf.bones if bone.channels]
    unlisted = {bone.name for bone in asf.bones}
    names: list[str] = []
    for row in range(1, len(rows)):
        if rows.values[rows.starts[row]] != WORD:
            break
        name = rows.cells(row)[0]
        if name not in unlisted:
            raise rows.error(row, f"the bone {name[:40]!r} is repeated, or is not in the skeleton")
        unlisted.remove(name)
        names.append(name)
    if not set(names) & set(moving) or len(names) + 1 == len(rows) <= len(moving):
        raise rows.error(0, "the first frame is cut short")
    return names


def _frames(
    rows: Rows, names: list[str], widths: np.ndarray
) -> tuple[np.ndarray, tuple[Note, ...]]:
    """(frames, channels), having checked that each frame lists the first one's bones."""
    place = np.arange(len(rows)) % len(widths)
    keys = rows.keys[rows.starts]
    is_misplaced = np.where(place == 0, rows.widths != 1, keys != keys[place])
    if len(misplaced := np.flatnonzero(is_misplaced[:-1])):
        expected = ["a frame's number", *map(repr, names)][place[misplaced[0]]]
        raise rows.error(misplaced[0], f"{expected} is expected here")
    whole, notes = rows.whole(widths[place])
    frame_count, spare = divmod(len(whole), len(widths))
    is_channel = np.ones(widths.sum(), bool)
    is_channel[np.cumsum(widths) - widths] = False
    cells = rows.values[: frame_count * len(is_channel)].reshape(frame_count, len(is_channel))
    channels = cells[:, is_channel]
    if (is_word := channels == WORD).any():
        for index, width in enumerate(widths[1:], 1):  # raises, unless the words are such as NaN
            whole[index :: len(widths)].numbers(np.arange(min(1, width - 1), width))
        channels[is_word] = np.nan
    return channels, (CUT_SHORT,) if spare else notes


def _rate(name: str, header: str, joints: Sequence[str]) -> tuple[float, tuple[Note, ...]]:
    if stated := _STATED_RATE.search(header):
        return float(stated[1]), ()
    if "lhipjoint" in joints and is_cmu_at_60_hz(name):
        return 60.0, (Note("fps", "The file states no rate. 60 Hz, as CMU lists this trial."),)
    return 120.0, (Note("fps", "The file states no rate, so 120 Hz is assumed."),)
