"""One build for everybody, so that only movement can identify."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

import numpy as np

from gait_core.cycles.cycle import Cycle, stack_landmarks
from gait_core.skeletons import BODY


def common_skeleton(
    cycles: Sequence[Cycle], reference: Sequence[Cycle] | None = None
) -> list[Cycle]:
    """The same cycles, with each bone pointing as before but at its mean length in `reference`.

    The reference is by default the cycles themselves. Mixed layouts and marker sets, which share
    no bones, come back on the body landmarks.
    """
    if not cycles:
        return []
    everyone = [*cycles, *(reference or ())]
    skeleton = cycles[0].skeleton
    if skeleton.bones and all(cycle.skeleton == skeleton for cycle in everyone):
        measured = np.stack([cycle.positions for cycle in everyone])
    else:
        skeleton, measured = BODY, stack_landmarks(everyone)

    parents = {child: [parent] for parent, child in skeleton.bones}
    rebuilt = measured.copy()
    for child in TopologicalSorter(parents).static_order():
        for parent in parents.get(child, ()):
            bone = measured[:, :, child] - measured[:, :, parent]
            length_m = np.sqrt(np.einsum("cfi,cfi->cf", bone, bone))[..., None]
            known = length_m[len(cycles) :] if reference else length_m
            if len(known := known[np.isfinite(known)]):
                bone *= known.mean() / np.maximum(length_m, 1e-6)
            rebuilt[:, :, child] = rebuilt[:, :, parent] + bone
    rebuilt -= skeleton.locate(rebuilt, ["pelvis"])
    return [
        replace(cycle, positions=positions, skeleton=skeleton)
        for cycle, positions in zip(cycles, rebuilt[: len(cycles)], strict=True)
    ]
