"""Acclaim skeleton files, which give the bones that an AMC file moves."""

import re
from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gait_core.errors import GaitError
from gait_core.formats.capture import check_size
from gait_core.formats.kinematics import Link
from gait_core.formats.source import Source

_INCH_M = 0.0254
_Fields = dict[str, list[str]]


@dataclass(frozen=True, eq=False)
class Bone:
    name: str
    parent: int
    channels: tuple[str, ...]  # "tx" to "rz", as its row in an AMC has them
    axes: np.ndarray  # (3, 3), in the world at rest
    vector: np.ndarray  # from its start to its end at rest; for the root, where it is


@dataclass(frozen=True, eq=False)
class Asf:
    bones: tuple[Bone, ...]  # the root, then each after its parent
    metres_per_unit: float
    radians_per_unit: float

    def links(self, first_columns: dict[str, int]) -> list[Link]:
        """The hierarchy, given where each bone's channels begin in a frame."""
        links = []
        for bone in self.bones:
            link = Link(bone.name, bone.parent, axes=bone.axes)
            if bone.parent < 0:
                link.offset = bone.vector.tolist()
            else:
                link.axes = self.bones[bone.parent].axes.T @ bone.axes
                link.tip = (bone.vector @ bone.axes).tolist()
            if bone.name in first_columns:
                for column, channel in enumerate(bone.channels, first_columns[bone.name]):
                    axis = "xyz".index(channel[1])
                    if channel[0] == "r":  # the first listed is applied first, so it is innermost
                        link.turns.insert(0, (axis, column))
                    else:
                        link.moves[axis] = column
            links.append(link)
        return links


@lru_cache(maxsize=16)
def read_asf(data: bytes) -> Asf:
    try:
        sections = _sections(Source("", data).text.decode())
        units = _fields(sections["units"])
        is_radians = units.get("angle", ["deg"])[0].lower().startswith("rad")
        radians_per_unit = 1.0 if is_radians else np.pi / 180
        scale = _numbers(units.get("length", ["1"]), 1)[0]
        if not scale > 0:
            raise GaitError("its unit of length must be above 0")
        return Asf(_bones(sections, radians_per_unit), _INCH_M / scale, radians_per_unit)
    except KeyError as error:
        raise GaitError(f"its skeleton (ASF) lacks {error}: is it cut short?") from None
    except (ValueError, IndexError) as error:
        raise GaitError(f"its skeleton (ASF) cannot be read: {error}") from None


def _sections(text: str) -> dict[str, list[list[str]]]:
    sections: dict[str, list[list[str]]] = {"units": []}
    lines: list[list[str]] = []
    for line in text.splitlines():
        if words := line.partition("#")[0].split():
            if words[0].startswith(":"):
                lines = sections[words[0][1:].lower()] = []
            else:
                lines.append(words)
    return sections


def _fields(lines: list[list[str]]) -> _Fields:
    return {words[0].lower(): words[1:] for words in lines if len(words) > 1}


def _bones(sections: dict[str, list[list[str]]], radians_per_unit: float) -> tuple[Bone, ...]:
    blocks: list[list[list[str]]] = []
    for words in sections["bonedata"]:
        if words[0].lower() == "begin":
            blocks.append([])
        blocks[-1].append(words)
    check_size(1, len(blocks) + 1)
    unplaced = {fields["name"][0]: fields for fields in map(_fields, blocks)}
    children = defaultdict(list)
    for parent, *names in sections["hierarchy"]:
        children[parent].extend(names)

    root = _fields(sections["root"])
    axes = _rotation(root.get("orientation", ["0"] * 3), root["axis"][0], radians_per_unit)
    position = _numbers(root.get("position", ["0"] * 3), 3)
    bones = [Bone("root", -1, _channels(root["order"]), axes, position)]
    for index, bone in enumerate(bones):  # grows as children are found
        for name in children[bone.name]:
            fields = unplaced.pop(name)
            direction = _numbers(fields["direction"], 3)
            vector = direction * _numbers(fields["length"], 1) / (np.linalg.norm(direction) or 1)
            axes = _rotation(fields["axis"][:-1], fields["axis"][-1], radians_per_unit)
            bones.append(Bone(name, index, _channels(fields.get("dof", [])), axes, vector))
    if unplaced:
        raise GaitError(f"the bone {next(iter(unplaced))!r} is not in its hierarchy")
    return tuple(bones)


def _numbers(words: list[str], count: int) -> np.ndarray:
    if len(words) != count:
        raise GaitError(f"{' '.join(words)[:60]!r} should be {count} numbers")
    return np.array([float(word.replace(",", ".")) for word in words])


def _channels(words: list[str]) -> tuple[str, ...]:
    channels = tuple(word.lower() for word in words)
    if len(set(channels)) < len(channels) or not all(
        re.fullmatch("[tr][xyz]", c) for c in channels
    ):
        raise GaitError(f"the channels {' '.join(words)[:60]!r} are not supported")
    return channels


def _rotation(angles: list[str], order: str, radians_per_unit: float) -> np.ndarray:
    """The angles are about X, Y and Z, and are applied in `order`."""
    radians = _numbers(angles, 3) * radians_per_unit
    rotation = np.eye(3)
    for axis in map("xyz".index, order.lower()):
        sine, cosine = np.sin(radians[axis]), np.cos(radians[axis])
        plane = [(axis + 1) % 3, (axis + 2) % 3]
        rotation[plane] = np.array([[cosine, -sine], [sine, cosine]]) @ rotation[plane]
    return rotation
