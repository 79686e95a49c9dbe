"""Which column of a table holds what: from its header or, without one, from its values."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from gait_core.formats.rows import WORD
from gait_core.skeletons.kinect import KINECTS

_UNIT = re.compile(r"\s*[(\[]\s*(\w+)\s*[)\]]$|_(m|mm|cm|s|ms|us|ns)$")
_STATE = "trackingstate|tracking_state|state|confidence|confidence_level|conf|tracked|status"
_SUFFIXED = re.compile(rf"(?P<joint>.*?)[ _.:-]*(?P<field>[xyzw]|{_STATE})", re.IGNORECASE)
_PREFIXED = re.compile(r"(?P<field>[xyz])(?:[ _.:-]+|(?=\d))(?P<joint>.+)", re.IGNORECASE)
_POSITION = re.compile(r"(^|[ _.:-]+|(?<=[a-z])(?=P))(?i:position|pos|camera|3d)$")
_NOT_A_POSITION = re.compile(
    r"orient|quat|rot(ation)?$|colou?r|depth|veloc|accel|(^|[ _.])q$", re.I
)
_ROLES = {
    "time": re.compile(
        r"(device|relative|system|elapsed|frame|unix|date)?(time|ticks|seconds|t$|ts$|ms$).*"
    ),
    "frame": re.compile(r"frames?(id|index|idx|number|num|no|nr|count)?"),
    "body": re.compile(r"(body|tracking|skeleton|person|user|player)(id|index|idx)|body|person|id"),
    "joint": re.compile(r"joints?(id|index|idx|name|type|number)?|name|landmark|keypoint|marker"),
}
_MOST_EXTRA_COLUMNS = 3
_LONGEST_NAME = 100


@dataclass
class Columns:
    """In a long table, which has a row a joint, `points` has the one nameless entry."""

    points: dict[str, list[int]] = field(default_factory=dict)  # joint -> its x, y and z
    states: dict[str, int] = field(default_factory=dict)
    roles: dict[str, int] = field(default_factory=dict)  # "time", "frame", "body", "joint"
    floor: list[int] | None = None
    unit: str | None = None
    time_unit: str | None = None


def from_header(header: Sequence[str]) -> Columns | None:
    columns = Columns()
    fields: dict[str, dict[str, int]] = defaultdict(dict)
    for index, cell in enumerate(cell[:_LONGEST_NAME] for cell in header):
        unit = _UNIT.search(cell)
        name, unit_name = _UNIT.sub("", cell), unit and (unit[1] or unit[2]).lower()
        plain = re.sub(r"[\W_]", "", name.lower())
        if role := next((r for r, pattern in _ROLES.items() if pattern.fullmatch(plain)), None):
            if plain == "trackingid":  # unlike a body's index, it is new for each person
                columns.roles[role] = index
            if columns.roles.setdefault(role, index) == index and role == "time":
                columns.time_unit = unit_name
        elif part := _SUFFIXED.fullmatch(name) or _PREFIXED.fullmatch(name):
            kind = part["field"].lower() if len(part["field"]) == 1 else "state"
            fields[_POSITION.sub("", part["joint"])].setdefault(kind, index)
            columns.unit = columns.unit or unit_name
    _add_points(columns, fields)
    if "joint" in columns.roles and len(columns.points) == 1:
        return columns
    columns.roles.pop("joint", None)
    return columns if len(columns.points) >= 4 else None


def _add_points(columns: Columns, fields: dict[str, dict[str, int]]) -> None:
    """Of the columns that share a name, those with just x, y and z are a joint's."""
    for joint, found in fields.items():
        if "floor" in joint.lower() and found.keys() >= set("xyzw"):
            columns.floor = [found[axis] for axis in "xyzw"]
        elif found.keys() - {"state"} == set("xyz") and not _NOT_A_POSITION.search(joint):
            columns.points[joint] = [found[axis] for axis in "xyz"]
            if "state" in found:
                columns.states[joint] = found["state"]


def merged_header(names: Sequence[str], axes: Sequence[str]) -> list[str]:
    """One header from two rows: joint names, over x, y and z."""
    merged, joint = [], ""
    for name, axis in zip([*names, *[""] * len(axes)], axes, strict=False):
        joint = name or joint
        is_axis = re.fullmatch(r"[xyzXYZ]\d*", axis)
        merged.append(f"{joint}_{axis[0]}" if is_axis else axis or name)
    return merged


def from_values(sample: np.ndarray) -> Columns | None:
    """The columns of a Kinect table, from its first (rows, columns)."""
    is_whole = ~(np.abs(sample - sample.round()) > 0).any(axis=0)  # as are words and blanks
    return _wide(sample, is_whole) or _long(sample, is_whole)


def _wide(sample: np.ndarray, is_whole: np.ndarray) -> Columns | None:
    """Each joint has x, y and z, perhaps after its number or before its state."""
    width = sample.shape[1]
    for joint_count, layout in KINECTS.items():
        for stride in (3, 4):
            extra = width - joint_count * stride
            for lead in range(extra, -1, -1) if extra <= _MOST_EXTRA_COLUMNS else ():
                grid = lead + np.arange(joint_count * stride).reshape(joint_count, stride)
                roles = _roles(sample, is_whole, np.setdiff1d(np.arange(width), grid).tolist())
                if roles is None:
                    continue
                columns = Columns(roles=roles)
                if stride == 4 and _is_numbering(sample[:, grid[:, 0]]):
                    grid = grid[:, 1:]
                elif stride == 4 and is_whole[grid[:, 3]].all():
                    columns.states = dict(zip(layout.joints, grid[:, 3].tolist(), strict=True))
                elif stride == 4:
                    continue
                columns.points = dict(zip(layout.joints, grid[:, :3].tolist(), strict=True))
                return columns
    return None


def _is_numbering(cells: np.ndarray) -> bool:
    return bool((cells == WORD).all() or (np.diff(cells, axis=1) == 1).all())


def _long(sample: np.ndarray, is_whole: np.ndarray) -> Columns | None:
    """A joint's name or number, after any clock and before x, y, z and any state."""
    width = sample.shape[1]
    for joint in range(min(width - 3, _MOST_EXTRA_COLUMNS + 1)):
        if len(sample) >= min(KINECTS) and _is_numbering(sample[None, : min(KINECTS), joint]):
            if (sample[:, joint] != WORD).all() and sample[:, joint].max() > max(KINECTS):
                continue  # a count of rows
            roles = _roles(sample, is_whole, range(joint))
            if roles is None or width > joint + 5:
                return None
            state = next((c for c in (joint + 4, joint + 1) if c < width and is_whole[c]), None)
            x = joint + 2 if state == joint + 1 and width == joint + 5 else joint + 1
            states = {"": state} if state and width == joint + 5 else {}
            return Columns({"": [x, x + 1, x + 2]}, states, roles | {"joint": joint})
    return None


def _roles(sample: np.ndarray, is_whole: np.ndarray, extra: Sequence[int]) -> dict[str, int] | None:
    """A clock rises, a frame count rises by ones, and an id is whole. None if one is neither."""
    roles: dict[str, int] = {}
    for column in extra:
        values = sample[:, column]
        steps = np.diff(values[np.isfinite(values)])
        rises = steps[steps > 0]
        if (values == WORD).all():
            role = "time"
        elif (steps < 0).sum() <= len(steps) // 20 and len(rises) >= max(1, len(steps) // 40):
            role = "frame" if is_whole[column] and np.median(rises) == 1 else "time"
        elif is_whole[column] or len(sample) == 1:
            role = "body"
        else:
            return None
        roles.setdefault(role, column)
    return roles
