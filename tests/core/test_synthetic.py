from dataclasses import replace

import numpy as np
import pytest

from gait_core.cycles import joint_angles
from gait_core.skeletons import COMPONENTS
from gait_core.synthetic import SyntheticWalker


def one_stride(walker, **options):
    """A frame for each percent of a stride, from the left strike."""
    steady = replace(walker, variability=0)
    return steady.walk(walker.stride_s, 100 / walker.stride_s, start_phase=0, **options)


def test_a_seed_gives_one_walk_labelled_synthetic():
    first, again, other = (SyntheticWalker.random(1).walk(seed=seed) for seed in (1, 1, 2))
    assert np.array_equal(first.positions, again.positions)
    assert not np.allclose(first.positions, other.positions, atol=0.01)
    assert "Synthetic" in first.notes[0].text


@pytest.mark.parametrize("seed", range(5))
def test_planted_feet_stay_put_and_bones_keep_their_length(seed):
    walker = SyntheticWalker.random(seed)
    walk = one_stride(walker, curve_deg_per_m=20)
    toes = walk.landmark("left_foot")
    assert np.ptp(toes[13:50, ::2], axis=0).max() < 0.001
    assert toes[:, 1].min() > -0.001
    shank = walk.landmark("left_knee") - walk.landmark("left_ankle")
    assert np.linalg.norm(shank, axis=1) == pytest.approx(walker.shank_m[0], abs=0.001)


@pytest.mark.parametrize("seed", range(5))
def test_joints_move_as_in_adult_walking(seed):
    walk = one_stride(SyntheticWalker.random(seed))
    angles = joint_angles(walk)
    assert 50 < angles["left_knee"].max() < 70
    assert 68 < angles["left_knee"].argmax() < 80
    assert 45 < angles["left_hip"].argmin() < 60
    assert 60 < angles["left_ankle"].argmin() < 72
    assert 0.01 < np.ptp(walk.landmark("pelvis")[:, 1]) < 0.06
    arm = walk.landmark("left_wrist") - walk.landmark("left_shoulder")
    assert np.corrcoef(arm[:, 2], angles["left_hip"])[0, 1] < -0.8


def test_one_component_can_be_varied_alone():
    usual = SyntheticWalker().walk()
    moved = np.abs(SyntheticWalker(arm_swing_deg=(30, 16)).walk().positions - usual.positions)
    changed = np.array(usual.joints)[moved.max(axis=(0, 2)) > 0]
    assert tuple(changed) == COMPONENTS["left_arm"]
