"""From labelled points to bodies, for every format that holds markers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from gait_core.formats.capture import Capture, check_size, origin_as_missing
from gait_core.motion import Note
from gait_core.skeletons import SIDES, Skeleton, map_points
from gait_core.skeletons.mapping import find, index_by_meaning
from gait_core.skeletons.names import distinct
from gait_core.skeletons.vocabulary import ASIS, HIP_CENTRE, PSIS, SACRUM

_LEAST_LANDMARKS = 5  # of a person
# From midway between the front pelvis markers, in pelvis widths (Bell, Pedersen and Brand, 1990).
_HIP_BACK, _HIP_DOWN, _HIP_OUT = 0.19, 0.30, 0.36


def _people_in(labels: Sequence[str]) -> dict[str, dict[int, str]]:
    """For each prefix that is a person's, as in `name:LFHD`, its columns and their plain labels.

    Prefixes are often people's names, so they must go no further than the reader.
    """
    plain = [label.rpartition(":")[2] for label in labels]
    if plain != list(labels):
        people = _people([label.rpartition(":") for label in labels])
    else:
        splits = (
            [split(label, "_") for label in labels] for split in (str.rpartition, str.partition)
        )
        people = next((found for found in map(_people, splits) if found and "" not in found), {})
    return people or {"": dict(enumerate(plain))}


def _people(parts: Sequence[tuple[str, str, str]]) -> dict[str, dict[int, str]]:
    groups: dict[str, dict[int, str]] = defaultdict(dict)
    for column, (subject, _, marker) in enumerate(parts):
        groups[subject][column] = marker
    return {
        subject: markers
        for subject, markers in groups.items()
        if len(markers) >= _LEAST_LANDMARKS
        and len(map_points(distinct(markers.values())).landmarks) >= _LEAST_LANDMARKS
    }


def bodies_of(whole: Capture) -> dict[str, Capture]:
    """Split a capture of unmapped points by subject prefix, and map each person's."""
    people = _people_in(whole.skeleton.joints)
    check_size(len(whole.positions), len(whole.skeleton.joints), len(people))
    if strays := len(whole.skeleton.joints) - sum(map(len, people.values())):
        note = Note("markers", f"{strays} points that belong to no person are left out.")
        whole = replace(whole, notes=(*whole.notes, note))
    return {
        subject: _mapped(
            replace(
                whole,
                positions=whole.positions.take(list(markers), axis=1),
                confidence=None if whole.confidence is None else whole.confidence[:, list(markers)],
                body=whole.body if len(people) == 1 else f"{whole.body} {number}".strip(),
            ),
            distinct(markers.values()),
        )
        for number, (subject, markers) in enumerate(people.items(), 1)
    }


def unmapped(labels: Sequence[str]) -> Skeleton:
    return Skeleton(tuple(labels), (), {})


def _mapped(capture: Capture, joints: tuple[str, ...]) -> Capture:
    positions = origin_as_missing(capture.positions)
    # Medial markers, for one, are often there only while the walker stands for calibration.
    seen = np.isfinite(positions[..., 0]).sum(axis=0)
    rare = seen <= np.median(seen[seen > 0] if seen.any() else 0) / 2
    unseen = frozenset(joint for joint, is_rare in zip(joints, rare, strict=True) if is_rare)
    capture = replace(capture, positions=positions, skeleton=map_points(joints, unseen))
    return _with_hip_centres(capture, unseen)


def _with_hip_centres(capture: Capture, unseen: frozenset[str]) -> Capture:
    joints = capture.skeleton.joints
    index = index_by_meaning([joint for joint in joints if joint not in unseen])

    def paths(spellings: str, sides: Sequence[str] = SIDES) -> list[np.ndarray]:
        found = [joint for side in sides if (joint := find(index, spellings, side))]
        return [capture.positions[:, joints.index(j)] for j in found if len(found) == len(sides)]

    front, back = paths(ASIS), paths(PSIS) or paths(SACRUM, [""])
    if paths(HIP_CENTRE) or not front or not back:
        return capture
    middle, leftward = (front[0] + front[1]) / 2, front[0] - front[1]
    width = np.linalg.norm(leftward, axis=1, keepdims=True)
    upward = np.cross(middle - np.mean(back, axis=0), leftward)
    upward *= width / np.linalg.norm(upward, axis=1, keepdims=True)
    forward = np.cross(leftward, upward) / width
    knees = capture.skeleton.locate(capture.positions, ["left_knee", "right_knee"])
    if np.nansum((knees - middle[:, None]) * upward[:, None]) > 0:  # mirrored coordinates
        upward = -upward
    between = middle - _HIP_BACK * forward - _HIP_DOWN * upward
    hips = np.stack([between + _HIP_OUT * leftward, between - _HIP_OUT * leftward], axis=1)
    note = Note("markers", "The hip centres are computed from the pelvis markers.")
    return replace(
        capture,
        positions=np.concatenate([capture.positions, hips], axis=1),
        confidence=None,
        skeleton=map_points(distinct([*joints, "LHJC computed", "RHJC computed"]), unseen),
        notes=(*capture.notes, note),
    )
