"""Find the landmarks among the joints of any rig or marker set."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from string import digits

from gait_core.errors import GaitError
from gait_core.skeletons.anatomy import LANDMARKS, SIDES
from gait_core.skeletons.names import meanings
from gait_core.skeletons.skeleton import Skeleton
from gait_core.skeletons.vocabulary import BONES, ESTIMATES, POINTS, Recipes

Weights = Mapping[str, float]

_STEMS = frozenset(re.findall(r"\w+", str([*POINTS.values(), *BONES.values()])))
_RIG = BONES | {part: recipes for part, recipes in POINTS.items() if part not in BONES}
_MARKERS = {part: recipes + ESTIMATES.get(part, ()) for part, recipes in POINTS.items()}

# A landmark that no joint stands for, as a blend of other landmarks.
_BLENDS: dict[str, Weights] = {
    "pelvis": {"left_hip": 0.5, "right_hip": 0.5},
    "neck": {"left_shoulder": 0.5, "right_shoulder": 0.5},
    "spine": {"pelvis": 0.5, "neck": 0.5},
    **{f"{side}_hand": {f"{side}_wrist": 1.3, f"{side}_elbow": -0.3} for side in SIDES},
}


@lru_cache(maxsize=256)
def map_points(joints: tuple[str, ...], unseen: frozenset[str] = frozenset()) -> Skeleton:
    """The skeleton of markers or tracked joints. Those `unseen` make no landmark."""
    index = index_by_meaning([joint for joint in joints if joint not in unseen])
    found = _match(index, _MARKERS)
    if not found.keys() & {"left_ankle", "right_ankle", "left_heel", "right_heel"}:
        as_bones = _match(index, _RIG)  # a rig's positions, whose "foot" is the ankle
        found = as_bones if {"left_knee", "left_ankle"} <= as_bones.keys() else found
    return Skeleton(joints, (), _completed(found))


@lru_cache(maxsize=256)
def map_rig(joints: tuple[str, ...], parents: tuple[int, ...], far_ends: bool = False) -> Skeleton:
    """The skeleton of a hierarchy, in which parents come first and a root's parent is -1.

    A joint is where the bone of that name begins or, with `far_ends`, where it ends.
    """
    index = index_by_meaning(joints)
    # Exporters number the bones, and some rigs split a thigh in two, of which the first counts.
    by_position = sorted(index, key=lambda meaning: joints.index(index[meaning]), reverse=True)
    unnumbered = {meaning.rstrip(digits): index[meaning] for meaning in by_position}
    named = {
        landmark: joints.index(next(iter(weights)))
        for landmark, weights in _match(unnumbered | index, _RIG).items()
        if len(weights) == 1
    }
    if far_ends:
        named = {name: j if name == "head" else max(parents[j], 0) for name, j in named.items()}
    found = {name: {joints[joint]: 1.0} for name, joint in _by_descent(named, parents).items()}
    bones = tuple((parent, child) for child, parent in enumerate(parents) if parent >= 0)
    return Skeleton(joints, bones, _completed(found))


def remap(skeleton: Skeleton, mapping: Mapping[str, Sequence[str]]) -> Skeleton:
    """Apply a person's mapping over the automatic one. No joints means no landmark."""
    found = dict(skeleton.landmarks)
    for landmark, joints in mapping.items():
        if landmark not in LANDMARKS:
            raise GaitError(f"the mapping names {landmark!r}, which is not a landmark")
        if unknown := [joint for joint in joints if joint not in skeleton.joints]:
            raise GaitError(f"the mapping names the joint {unknown[0]!r}, which this file lacks")
        if set(joints) != set(found.get(landmark, ())):
            found[landmark] = {joint: n / len(joints) for joint, n in Counter(joints).items()}
    return replace(skeleton, landmarks=_completed(found))


def index_by_meaning(joints: Sequence[str]) -> dict[str, str]:
    """Meaning -> the first joint that has it."""
    return dict(zip(reversed(meanings(joints, _STEMS)), reversed(joints), strict=True))


def find(index: Mapping[str, str], spellings: str, side: str = "") -> str | None:
    """The joint that goes by one of a recipe's `spellings`."""
    keys = (f"{side}.{stem}" if side else stem for stem in spellings.split("|"))
    return next((index[key] for key in keys if key in index), None)


def _match(index: Mapping[str, str], vocabulary: Recipes) -> dict[str, Weights]:
    free, found = dict(index), {}
    for part, recipes in vocabulary.items():
        for side in ("",) if part in LANDMARKS else SIDES:
            if weights := next(filter(None, (_follow(free, r, side) for r in recipes)), None):
                found[f"{side}_{part}" if side else part] = weights
                if len(weights) == 1:
                    free = {key: joint for key, joint in free.items() if joint not in weights}
    return found


def _follow(index: Mapping[str, str], recipe: str, side: str) -> Weights | None:
    counts = {}
    for term in recipe.split():
        spellings, _, count = term.partition("*")
        if (joint := find(index, spellings, side)) is None:
            return None
        counts[joint] = int(count or 1)
    return {joint: count / sum(counts.values()) for joint, count in counts.items()}


def _by_descent(named: Mapping[str, int], parents: Sequence[int]) -> dict[str, int]:
    """Add what the hierarchy tells: the toes, the hands, the pelvis and the spine."""
    found = dict(named)
    for side in SIDES:
        for joint, tip in (("ankle", "foot"), ("wrist", "hand")):
            if (parent := named.get(f"{side}_{joint}")) in parents:
                found.setdefault(f"{side}_{tip}", parents.index(parent))
    left, right, neck = (
        _ancestors(named.get(n, -1), parents) for n in ("left_hip", "right_hip", "neck")
    )
    if shared := [joint for joint in left if joint in right]:
        found.setdefault("pelvis", shared[0])
    if trunk := neck[: neck.index(found["pelvis"])] if found.get("pelvis") in neck else []:
        found["spine"] = trunk[len(trunk) // 2]
    return found


def _ancestors(joint: int, parents: Sequence[int]) -> list[int]:
    """Nearest first."""
    line = []
    while joint >= 0 and (joint := parents[joint]) >= 0:
        line.append(joint)
    return line


def _completed(found: Mapping[str, Weights]) -> dict[str, Weights]:
    found = dict(found)
    for landmark, blend in _BLENDS.items():
        if landmark not in found and all(found.get(source) for source in blend):
            weights: dict[str, float] = {}
            for source, share in blend.items():
                for joint, weight in found[source].items():
                    weights[joint] = weights.get(joint, 0.0) + share * weight
            found[landmark] = weights
    return {landmark: found[landmark] for landmark in LANDMARKS if found.get(landmark)}
