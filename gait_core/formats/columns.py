"""Which column of a table holds what, going by its header."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

_UNIT = re.compile(r"\s*[(\[]\s*(\w+)\s*[)\]]$|_(m|mm|cm|s|ms|us|usec|ns)$")
_STATE = "trackingstate|tracking_state|state|confidence|confidence_level|conf|tracked|status"
_SUFFIXED = re.compile(rf"(?P<joint>.*?)[ _.:-]*(?P<field>[xyzw]|{_STATE})", re.IGNORECASE)
_PREFIXED = re.compile(r"(?P<field>[xyz])(?:[ _.:-]+|(?=\d))(?P<joint>.+)", re.IGNORECASE)
_POSITION = re.compile(r"(^|[ _.:-]+|(?<=[a-z])(?=P))(?i:position|pos|camera|3d)$|[_.]p$")
_NOT_A_POSITION = re.compile(
    r"orient|quat|rot(ation)?$|colou?r|depth|veloc|accel|(^|[ _.])(q|vel|acc)$", re.I
)
_CLOCK = re.compile(
    r"time.*|.*(time|stamp|clock|elapsed|ticks|seconds)(.*[^xyz])?|t|ts|[mun]s|[mun]?secs?|millis"
)
_NUMBERED = "(id|index|idx|number|num|no|nr)"
_SOMEONE = "(body|skeleton|skel|person|user|player|track)"
# The names of each other column, best first. Unlike an index, a tracking id is new for each person.
_ROLES = {
    "frame": (f"frames?({_NUMBERED}|count|counter)?",),
    "body": (".*trackingid", f"{_SOMEONE}id", f"{_SOMEONE}{_NUMBERED}?", "subjectid", "id"),
    "joint": (f"(joint|landmark|keypoint|marker)s?({_NUMBERED}|name|type)?", "name"),
}
_LONGEST_NAME = 100


@dataclass
class Columns:
    """In a long table, which has a row a joint, `points` has the one nameless entry."""

    points: dict[str, list[int]] = field(default_factory=dict)  # joint -> its x, y and z
    partial: list[str] = field(default_factory=list)  # joints with just two of the three
    states: dict[str, int] = field(default_factory=dict)
    clocks: dict[int, str | None] = field(default_factory=dict)  # column -> its stated unit
    frame: int | None = None
    body: int | None = None
    joint: int | None = None
    floor: list[int] | None = None
    unit: str | None = None


def from_header(header: Sequence[str]) -> Columns | None:
    """None unless it names the coordinates of several joints, or those of a long table."""
    columns = Columns()
    fields: dict[str, dict[str, int]] = defaultdict(dict)
    plain_names = []
    for index, cell in enumerate(cell[:_LONGEST_NAME] for cell in header):
        unit = _UNIT.search(cell)
        name, unit_name = _UNIT.sub("", cell), unit and (unit[1] or unit[2]).lower()
        if unit_name in ("x", "y", "z"):
            name, unit_name = f"{name}_{unit_name}", None
        plain_names.append(re.sub(r"[\W_]", "", name.lower()))
        if _CLOCK.fullmatch(plain_names[-1]):
            columns.clocks[index] = unit_name and unit_name.replace("sec", "s")
        elif part := _SUFFIXED.fullmatch(name) or _PREFIXED.fullmatch(name):
            kind = part["field"].lower() if len(part["field"]) == 1 else "state"
            fields[_POSITION.sub("", part["joint"])].setdefault(kind, index)
            columns.unit = columns.unit or unit_name
    _add_points(columns, fields)
    columns.frame, columns.body, joint = (_best(plain_names, names) for names in _ROLES.values())
    if joint is not None and len(columns.points) == 1:
        columns.joint = joint
        return columns
    return columns if len(columns.points) >= 4 else None


def _best(names: Sequence[str], patterns: Sequence[str]) -> int | None:
    matchers = (re.compile(pattern).fullmatch for pattern in patterns)
    return next((i for matches in matchers for i, name in enumerate(names) if matches(name)), None)


def _add_points(columns: Columns, fields: dict[str, dict[str, int]]) -> None:
    """Of the columns that share a name, those with just x, y and z are a joint's."""
    for joint, found in fields.items():
        if "floor" in joint.lower() and found.keys() >= set("xyzw"):
            columns.floor = [found[axis] for axis in "xyzw"]
        elif "w" in found or _NOT_A_POSITION.search(joint):
            continue
        elif len(axes := found.keys() & set("xyz")) == 2:
            columns.partial.append(joint)
        elif len(axes) == 3:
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
