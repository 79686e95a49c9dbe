"""Which joints does a method lean on?"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gait_core.cycles import Cycle
from gait_core.errors import GaitError
from gait_core.experiments.base import (
    SEPARABILITY_SCORES,
    Experiment,
    Result,
    score,
    score_row,
    undamaged_row,
)
from gait_core.experiments.bench import Bench, Cell
from gait_core.methods import Batch
from gait_core.methods.coordinates import layout_runs
from gait_core.skeletons import LANDMARKS, SIDES, Skeleton

_ARMS, _LEGS = {"left arm", "right arm"}, {"left leg", "right leg"}
_PARTS = {"head", "pelvis", "torso", *_ARMS, *_LEGS}
GROUPS = {
    "pelvis": {"pelvis"},
    "torso": {"torso"},
    "left arm": {"left arm"},
    "right arm": {"right arm"},
    "arms": _ARMS,
    "left leg": {"left leg"},
    "right leg": {"right leg"},
    "legs": _LEGS,
    "left limbs": {"left arm", "left leg"},
    "right limbs": {"right arm", "right leg"},
    "limbs": _ARMS | _LEGS,
    "all but torso": _PARTS - {"torso"},
    "all but arms": _PARTS - _ARMS,
    "all but legs": _PARTS - _LEGS,
}
_LANDMARK_PARTS = {
    "head": "head",
    **dict.fromkeys(("spine", "neck", "left_shoulder", "right_shoulder"), "torso"),
    **dict.fromkeys(("pelvis", "left_hip", "right_hip"), "pelvis"),
    **{f"{s}_{name}": f"{s} arm" for s in SIDES for name in ("elbow", "wrist", "hand")},
    **{f"{s}_{name}": f"{s} leg" for s in SIDES for name in ("knee", "ankle", "heel", "foot")},
}


def body_parts(skeleton: Skeleton) -> dict[str, str]:
    """Each joint's part: its landmark's, that of the limb or head it hangs from, or the torso."""
    parts = {
        joint: part
        for landmark, part in _LANDMARK_PARTS.items()
        for joint in skeleton.landmarks.get(landmark, ())
    }
    parents = {skeleton.joints[child]: skeleton.joints[parent] for parent, child in skeleton.bones}

    def part_of(joint: str) -> str:
        if joint in parts or joint not in parents:
            return parts.get(joint, "torso")
        inherited = part_of(parents[joint])
        return "torso" if inherited == "pelvis" else inherited

    return {joint: part_of(joint) for joint in skeleton.joints}


@dataclass(frozen=True)
class DropJoints:
    name: str
    kind: str  # "joint", "landmark" or "group"

    def joints(self, skeleton: Skeleton) -> list[str]:
        if self.kind == "group":
            return [j for j, part in body_parts(skeleton).items() if part in GROUPS[self.name]]
        return [self.name] if self.kind == "joint" else list(skeleton.landmarks.get(self.name, ()))

    def __call__(self, cycles: Batch) -> list[Cycle]:
        rest: list[np.ndarray] = []
        for skeleton, positions in cycles.once(layout_runs):
            factor = np.ones(positions.shape[1:], np.float32)
            factor[:, np.isin(skeleton.joints, self.joints(skeleton))] = np.nan
            rest += list(positions * factor)
        return [replace(cycle, positions=new) for cycle, new in zip(cycles, rest, strict=True)]


def _single_points(skeletons: Sequence[Skeleton], common_skeleton: bool) -> list[DropJoints]:
    markers_become_landmarks = common_skeleton and not skeletons[0].bones
    if all(skeleton == skeletons[0] for skeleton in skeletons) and not markers_become_landmarks:
        return [DropJoints(joint, "joint") for joint in skeletons[0].joints]
    common = [name for name in LANDMARKS if all(name in s.landmarks for s in skeletons)]
    return [DropJoints(name, "landmark") for name in common]


class MissingJoints(Experiment):
    """Leaves out each joint, then 14 groups, and scores as a percentage of the complete data."""

    title = "Missing joints"
    kinds = ("skeleton",)
    default_methods = ("mmc",)
    scores = (
        *SEPARABILITY_SCORES,
        *("dbi_percent", "silhouette_percent", "roc_auc_percent", "pr_auc_percent"),
    )

    def cells(self, bench: Bench) -> list[Cell]:
        skeletons = [*bench.data.skeletons, *bench.learning.skeletons]
        if not skeletons:
            raise GaitError("there are no skeletons to leave joints out of")
        sweep = []
        singles = _single_points(skeletons, bench.request.common_skeleton)
        for drop in [*singles, *(DropJoints(name, "group") for name in GROUPS)]:
            joints = set(drop.joints(skeletons[0]))
            lost = [name for name, among in skeletons[0].landmarks.items() if joints & set(among)]
            sweep.append(
                {"excluded": drop.name, "excluded_kind": drop.kind, "landmarks": sorted(lost)}
            )
        return bench.split_cells(bench.request.methods, sweep)

    def run(self, bench: Bench, cell: Cell) -> Result:
        old = undamaged_row(bench, cell)
        drop = DropJoints(cell["excluded"], cell["excluded_kind"])
        new = score_row(score(bench.samples(cell["method"], bench.split(cell), drop)))
        ratios = {
            "dbi": (old["dbi"], new["dbi"]),
            "silhouette": (new["silhouette"] + 1, old["silhouette"] + 1),
            "roc_auc": (new["roc_auc"], old["roc_auc"]),
            "pr_auc": (new["pr_auc"], old["pr_auc"]),
        }
        percents = {
            f"{name}_percent": 100 * a / b if b else None for name, (a, b) in ratios.items()
        }
        return Result({**new, **percents})
