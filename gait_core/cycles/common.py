"""One build for everybody, so that only movement can identify."""

from collections.abc import Sequence
from dataclasses import replace
from graphlib import TopologicalSorter

import numpy as np

from gait_core.cycles.cycle import Cycle, stack_landmarks
from gait_core.skeletons import BODY


def common_skeleton(cycles: Sequence[Cycle]) -> list[Cycle]:
    """The same cycles with each bone at its mean length over all of them, pointing as before.

    Mixed layouts and marker sets, which share no bones, come back on the body landmarks.
    """
    if not cycles:
        return []
    skeleton = cycles[0].skeleton
    if skeleton.bones and all(cycle.skeleton == skeleton for cycle in cycles):
        measured = np.stack([cycle.positions for cycle in cycles])
    else:
        skeleton, measured = BODY, stack_landmarks(cycles)

    parents = {child: [parent] for parent, child in skeleton.bones}
    rebuilt = measured.copy()
    for child in TopologicalSorter(parents).static_order():
        for parent in parents.get(child, ()):
            bone = measured[:, :, child] - measured[:, :, parent]
            length_m = np.sqrt(np.einsum("cfi,cfi->cf", bone, bone))[..., None]
            known = length_m[np.isfinite(length_m)]
            if len(known):
                bone *= known.mean() / np.maximum(length_m, 1e-6)
            rebuilt[:, :, child] = rebuilt[:, :, parent] + bone
    rebuilt -= skeleton.locate(rebuilt, ["pelvis"])
    return [
        replace(cycle, positions=positions, skeleton=skeleton)
        for cycle, positions in zip(cycles, rebuilt, strict=True)
    ]
