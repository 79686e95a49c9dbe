"""One build for everybody, so that only movement can identify."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

import numpy as np

from gait_core.cycles.cycle import Cycle, stack_landmarks
from gait_core.skeletons import BODY, SEGMENTS, SIDES, Skeleton

_FORKS = {"pelvis": "hip", "neck": "shoulder"}  # the angle at each sets a width of the body


def common_skeleton(
    cycles: Sequence[Cycle], reference: Sequence[Cycle] | None = None
) -> list[Cycle]:
    """The same cycles, with each bone pointing as before but at its mean length in `reference`.

    Hips and shoulders also get their mean width. The reference is by default the cycles
    themselves. Mixed layouts and marker sets, which share no bones, come back on the landmarks.
    """
    if not cycles:
        return []
    everyone = [*cycles, *(reference or ())]
    skeleton = cycles[0].skeleton
    if skeleton.bones and all(cycle.skeleton == skeleton for cycle in everyone):
        measured = np.stack([cycle.positions for cycle in everyone])
    else:
        skeleton, measured = BODY, stack_landmarks(everyone)

    def usual(values: np.ndarray) -> np.ndarray:
        known = values[len(cycles) :] if reference else values
        return known.mean() if len(known := known[np.isfinite(known)]) else values

    joints = _landmark_joints(skeleton)
    parents = {child: parent for parent, child in skeleton.bones}
    # A segment that spans several bones counts as one, or their resting bends would show in it.
    spans = {joints[b]: joints[a] for a, b in SEGMENTS if a in joints and b in joints}
    parents |= {end: start for end, start in spans.items() if _descends(end, start, parents)}
    bones = {end: measured[:, :, end] - measured[:, :, start] for end, start in parents.items()}
    lengths_m = {end: usual(_length(bone)) for end, bone in bones.items()}
    directions = {end: _unit(bone) for end, bone in bones.items()}

    for fork, part in _FORKS.items():
        left, right = (joints.get(f"{side}_{part}", -1) for side in SIDES)
        if parents.get(left) == parents.get(right) == joints.get(fork, -1):
            middle, across = ((directions[left] + s * directions[right]) / 2 for s in (1, -1))
            sine = usual(_length(across)).clip(max=1)
            middle, across = _unit(middle) * np.sqrt(1 - sine**2), _unit(across) * sine
            for end, direction in (left, middle + across), (right, middle - across):
                np.copyto(directions[end], direction, where=np.isfinite(direction))

    rebuilt = measured.copy()
    for end in TopologicalSorter({end: [start] for end, start in parents.items()}).static_order():
        if end in parents:
            rebuilt[:, :, end] = rebuilt[:, :, parents[end]] + directions[end] * lengths_m[end]
    rebuilt -= skeleton.locate(rebuilt, ["pelvis"])
    return [
        replace(cycle, positions=positions, skeleton=skeleton)
        for cycle, positions in zip(cycles, rebuilt[: len(cycles)], strict=True)
    ]


def _landmark_joints(skeleton: Skeleton) -> dict[str, int]:
    """The index of each landmark that is a single joint."""
    singles = {name: min(among) for name, among in skeleton.landmarks.items() if len(among) == 1}
    return {name: skeleton.joints.index(joint) for name, joint in singles.items()}


def _descends(joint: int, ancestor: int, parents: dict[int, int]) -> bool:
    return joint in parents and (
        parents[joint] == ancestor or _descends(parents[joint], ancestor, parents)
    )


def _length(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("cfi,cfi->cf", vectors, vectors))[..., None]


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(_length(vectors), 1e-6)
