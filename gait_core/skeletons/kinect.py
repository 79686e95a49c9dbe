"""The joint layouts of the three Kinects, in the order of their SDKs."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

from gait_core.skeletons.mapping import index_by_meaning, map_points
from gait_core.skeletons.skeleton import Skeleton


def _layout(*chains: str) -> Skeleton:
    """Each chain runs outwards along bones; joints are numbered as they first appear."""
    joints = tuple(dict.fromkeys(" ".join(chains).split()))
    bones = tuple(
        (joints.index(parent), joints.index(child))
        for chain in map(str.split, chains)
        for parent, child in pairwise(chain)
    )
    return replace(map_points(joints), bones=bones)


def _sided(chain: str, sides: Sequence[str] = ("Left", "Right")) -> list[str]:
    return [chain.replace("*", side) for side in sides]


def _reordered(layout: Skeleton, joints: Sequence[str]) -> Skeleton:
    number = [joints.index(joint) for joint in layout.joints]
    bones = tuple((number[parent], number[child]) for parent, child in layout.bones)
    return replace(layout, joints=tuple(joints), bones=bones)


KINECT_V1 = _layout(
    "HipCenter Spine ShoulderCenter Head",
    *_sided("ShoulderCenter Shoulder* Elbow* Wrist* Hand*"),
    *_sided("HipCenter Hip* Knee* Ankle* Foot*"),
)

_V2 = _layout(
    "SpineBase SpineMid SpineShoulder Neck Head",
    *_sided("SpineShoulder Shoulder* Elbow* Wrist* Hand*"),
    *_sided("SpineBase Hip* Knee* Ankle* Foot*"),
    *("HandLeft HandTipLeft", "WristLeft ThumbLeft"),
    *("HandRight HandTipRight", "WristRight ThumbRight"),
)
# The SDK numbers SpineShoulder after the 20 joints that it shares with v1.
KINECT_V2 = _reordered(_V2, [*_V2.joints[:2], *_V2.joints[3:21], "SpineShoulder", *_V2.joints[21:]])

_CAPITALS = ("LEFT", "RIGHT")
AZURE_KINECT = _layout(
    "PELVIS SPINE_NAVEL SPINE_CHEST NECK",
    *(
        chain.replace("*", side)
        for side in _CAPITALS
        for chain in (
            "SPINE_CHEST CLAVICLE_* SHOULDER_* ELBOW_* WRIST_* HAND_* HANDTIP_*",
            "WRIST_* THUMB_*",
        )
    ),
    *_sided("PELVIS HIP_* KNEE_* ANKLE_* FOOT_*", _CAPITALS),
    "NECK HEAD NOSE",
    *(f"HEAD {part}_{side}" for side in _CAPITALS for part in ("EYE", "EAR")),
)

KINECTS = {len(layout.joints): layout for layout in (KINECT_V1, KINECT_V2, AZURE_KINECT)}
_NUMBERED = re.compile(r"(?:joint|j|p|kp|point)?[ _]?(\d{1,2})(?:\.0)?", re.IGNORECASE)
# Names that only a Kinect gives its joints.
_OWN_NAMES = {"hipcenter", "shouldercenter", "spinebase", "spinemid", "spinenavel", "spinechest"}


@lru_cache(maxsize=64)
def as_kinect(joints: tuple[str, ...]) -> Skeleton | None:
    """The skeleton of all or some of a Kinect's joints, in any order and spelling."""
    skeleton = map_points(joints)
    index = index_by_meaning(joints)
    for layout in KINECTS.values():
        same = {
            name: index[meaning]
            for meaning, name in index_by_meaning(layout.joints).items()
            if meaning in index
        }
        for landmark in ("pelvis", "spine"):  # spelled in more ways than the rest
            if len(weights := skeleton.landmarks.get(landmark, {})) == 1:
                same.setdefault(*layout.landmarks[landmark], *weights)
        if len(set(same.values())) == len(joints) and (
            len(joints) >= 20 or index.keys() & _OWN_NAMES
        ):
            ends = ((layout.joints[a], layout.joints[b]) for a, b in layout.bones)
            bones = tuple(
                (joints.index(same[a]), joints.index(same[b]))
                for a, b in ends
                if a in same and b in same
            )
            return replace(skeleton, bones=bones)
    return None


def as_numbered_kinect(joints: tuple[str, ...]) -> tuple[Skeleton, list[int]] | None:
    """The Kinect whose joints these number, as `joint0` or `7` do, and their order."""
    places = {int(m[1]): place for place, m in enumerate(map(_NUMBERED.fullmatch, joints)) if m}
    if len(joints) in KINECTS and len(places) == len(joints) == max(places) - min(places) + 1:
        return KINECTS[len(joints)], [places[number] for number in sorted(places)]
    return None
