"""Biovision Hierarchy: a tree of joints, then one row of channels a frame."""

import re
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gait_core.formats.capture import MAX_JOINTS, Capture, check_size, check_stated_count
from gait_core.formats.cmu import is_cmu_at_60_hz
from gait_core.formats.kinematics import Link, positions_of
from gait_core.formats.rows import Rows, number
from gait_core.formats.source import Source
from gait_core.motion import Note
from gait_core.skeletons import map_rig
from gait_core.skeletons.names import distinct

_HIERARCHY = re.compile(r"^\s{0,80}HIERARCHY\b", re.IGNORECASE | re.MULTILINE)
_MOTION = re.compile(
    rb"(?i:MOTION\s+Frames\s*:?\s*(\d{1,18})\s+Frame\s*Time\s*:?\s*([-+.,\de]+))[^\n]*"
)
_STATEMENT = re.compile(r"[{}]|[^{}\s][^{}\r\n]*")
_RUN_ON = re.compile(r" (?=CHANNELS |JOINT |End Site)")  # a statement on the line of another
_CHANNELS = {
    f"{letter}{kind}": (kind, axis)
    for kind in ("position", "rotation")
    for axis, letter in enumerate("xyz")
}
_CMU_JOINTS = {"LHipJoint", "lButtock"}  # found in the conversions of CMU's database
_COMMON_RATES = (15, 24, 30, 60, 90, 120, 150, 240)
_LONGEST_LEAD_IN = 10


def recognises(source: Source) -> bool:
    return "hierarchy" in source.head.lower() and _HIERARCHY.search(source.head) is not None


def read(source: Source) -> list[Capture]:
    motion = _MOTION.search(source.text)
    if motion is None:
        raise source.error("it has no MOTION section with Frames and Frame Time: is it cut short?")
    links, width = _hierarchy(source, source.text[: motion.start()].decode())
    rows, notes = Rows.of(source, offset=motion.end()).whole(width)
    check_size(len(rows), len(links))
    notes += check_stated_count(int(motion[1]), len(rows))
    positions = positions_of(links, rows.numbers(np.arange(width)), np.pi / 180)
    if lead_in := _lead_in(positions):
        positions = positions[lead_in:]
        text = "The first frame is a reference pose, and is left out"
        blend = f" with the {lead_in - 1} that blend out of it" if lead_in > 1 else ""
        notes += (Note("frames", f"{text}{blend}.", "repaired"),)
    fps = _rate(source, motion[2].decode())
    if fps == 120 and is_cmu_at_60_hz(source.name) and _CMU_JOINTS & {j.name for j in links}:
        fps = 60.0
        notes += (Note("fps", "60 Hz, as CMU lists this trial, though the file says 120 Hz."),)
    roots = [index for index, link in enumerate(links) if link.parent < 0]
    return [
        Capture(
            positions[:, start:stop],
            map_rig(
                distinct(link.name for link in links[start:stop]),
                tuple(max(link.parent - start, -1) for link in links[start:stop]),
            ),
            fps,
            up_axis="y",
            body=str(body) if len(roots) > 1 else "",
            notes=notes,
        )
        for body, (start, stop) in enumerate(pairwise([*roots, len(links)]), 1)
    ]


def _hierarchy(source: Source, text: str) -> tuple[list[Link], int]:
    """The links, and how many channels they have."""
    links: list[Link] = []
    inside, width = [-1], 0
    text = _RUN_ON.sub("\r", text)
    start = _HIERARCHY.search(text)
    for statement in _STATEMENT.finditer(text, start.end() if start else len(text)):
        keyword, *words = statement[0].split()
        try:
            width += _obey(keyword.upper(), words, links, inside, width)
        except ValueError, IndexError, KeyError:
            line = text.count("\n", 0, statement.start()) + 1
            raise source.error(f"{statement[0].strip()[:60]!r} is not valid here", line) from None
        if len(links) > MAX_JOINTS:
            check_size(1, len(links))
    if inside != [-1] or not width:
        raise source.error("its hierarchy has unmatched braces or no channels")
    return links, width


def _obey(keyword: str, words: list[str], links: list[Link], inside: list[int], column: int) -> int:
    """Apply one statement, and return the number of channels that it adds."""
    if keyword in ("ROOT", "JOINT"):
        links.append(Link(" ".join(words), inside[-1]))
    elif keyword == "END":
        links.append(Link(f"{links[inside[-1]].name} end site", inside[-1]))
    elif keyword == "{" and len(links) - 1 > inside[-1]:
        inside.append(len(links) - 1)
    elif keyword == "}" and len(inside) > 1:
        inside.pop()
    elif keyword == "OFFSET":
        x, y, z = (float(word.replace(",", ".")) for word in words)
        links[inside[-1]].offset = (x, y, z)
    elif keyword == "CHANNELS" and int(words[0]) == len(words) - 1:
        _add_channels(links[inside[-1]], words[1:], column)
        return len(words) - 1
    elif not keyword.startswith("#"):
        raise ValueError(keyword)
    return 0


def _add_channels(link: Link, channels: Sequence[str], first_column: int) -> None:
    for column, channel in enumerate(channels, first_column):
        if not channel.lower().endswith("scale"):
            kind, axis = _CHANNELS[channel.lower()]
            if kind == "position":
                link.moves[axis] = column
            else:
                link.turns.append((axis, column))
    if len(link.turns) > 3:
        raise ValueError(channels)


def _rate(source: Source, frame_time: str) -> float:
    """Frames a second: the whole number that the frame time was rounded from, if there is one."""
    seconds = number(frame_time)
    if not 1e-5 < seconds < 100:
        raise source.error(f"the frame time {frame_time[:20]} is not a plausible number of seconds")
    fps = 1 / seconds
    if abs(fps - round(fps)) < 5e-4 * fps:
        return float(round(fps))
    last_place = 10.0 ** -len(f"{seconds:.10f}".rstrip("0").partition(".")[2])
    near = (
        rate for rate in _COMMON_RATES if abs(1 / rate - seconds) < min(last_place, seconds / 40)
    )
    return float(next(near, fps))


def _lead_in(positions: np.ndarray) -> int:
    """How many frames at the start change their pose far faster than a body can."""
    if len(positions) < 5:  # too few to know the body's pace
        return 0
    poses = positions[: 3 * _LONGEST_LEAD_IN]
    poses = poses - poses.mean(axis=1, keepdims=True)
    steps = np.linalg.norm(np.diff(poses, axis=0), axis=2).mean(axis=1)
    steps /= np.linalg.norm(poses[1], axis=1).mean()
    is_jump = steps > max(4 * np.sort(steps)[(len(steps) - 1) // 2], 0.05)
    if not (is_jump[0] and steps[0] > 0.1):
        return 0
    count = int(is_jump.argmin())
    return count if 2 < count <= _LONGEST_LEAD_IN else 1  # two jumps are a pose and a bad frame
