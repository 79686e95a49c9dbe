from dataclasses import replace

import numpy as np
import pytest

from gait_core.cycles import (
    analyse_gait,
    angle_curves,
    gait_parameters,
    joint_angles,
    missing_curves,
)
from gait_core.synthetic import SyntheticWalker

WALKER = SyntheticWalker(variability=0, stride_s=1.2, stride_m=1.3)


def parameters_of(motion):
    analysis = analyse_gait(motion)
    return {each.name: each for each in gait_parameters(motion, analysis.cycles, analysis.events)}


@pytest.mark.parametrize("curve_deg_per_m", [0, 25])
def test_parameters_are_those_of_the_walker(curve_deg_per_m):
    found = parameters_of(WALKER.walk(8, 60, curve_deg_per_m=curve_deg_per_m))
    expected = {"cadence": 100, "stride_time": 1.2, "stride_length": 1.3, "speed": 1.3 / 1.2}
    assert {name: found[name].value for name in expected} == pytest.approx(expected, rel=0.01)
    assert found["stance_share"].value == pytest.approx(62, abs=3)
    assert found["symmetry"].value > 97


def test_a_limp_lowers_the_symmetry():
    found = parameters_of(replace(WALKER, right_strike_phase=0.44).walk(8, 60))
    assert found["symmetry"].value == pytest.approx(100 * 0.44 / 0.56, abs=2)


@pytest.mark.parametrize("followed", [1, 0.25])
def test_a_moving_floor_gives_no_speed(followed):
    walk = WALKER.walk(8)
    shift = followed * walk.landmarks(["pelvis"]) * [1, 0, 1]
    found = parameters_of(replace(walk, positions=walk.positions - shift))
    assert found["speed"].value is found["stride_length"].value is None
    assert "treadmill" in found["speed"].reason
    assert found["cadence"].value == pytest.approx(100, rel=0.01)


def test_without_cycles_every_parameter_has_a_reason():
    assert all(
        each.value is None and each.reason for each in parameters_of(WALKER.walk(1)).values()
    )


def test_angles_match_the_side_view_at_any_heading():
    hip, knee, ankle = (
        WALKER.walk().landmarks(["left_hip", "left_knee", "left_ankle"]).transpose(1, 2, 0)
    )
    thigh, shank = (np.degrees(np.arctan2(z, -y)) for _, y, z in (knee - hip, ankle - knee))
    angles = joint_angles(WALKER.walk(heading_deg=200))
    assert angles["left_hip"] == pytest.approx(thigh, abs=0.5)
    assert angles["left_knee"] == pytest.approx(thigh - shank, abs=0.5)


def test_a_slice_has_the_angles_of_the_whole():
    walk = WALKER.walk(8)
    whole, part = joint_angles(walk), joint_angles(replace(walk, positions=walk.positions[70:130]))
    for name, angle in part.items():
        assert angle == pytest.approx(whole[name][70:130], abs=1.5)


def test_each_side_has_its_curves_from_its_own_strike():
    walk = WALKER.walk(2, 100)
    analysis = analyse_gait(walk)
    curves = angle_curves(walk, analysis.cycles, analysis.events)
    assert (len(curves), curves["left_knee"].count) == (6, 1)
    assert curves["right_knee"].mean == pytest.approx(curves["left_knee"].mean, abs=2)
    assert 68 < curves["right_knee"].mean.argmax() < 82


def test_a_foot_that_changes_length_gives_no_ankle_angle():
    walk = WALKER.walk(noise_m=0.015)
    analysis = analyse_gait(walk)
    curves = angle_curves(walk, analysis.cycles, analysis.events)
    assert set(curves) == {"left_hip", "left_knee", "right_hip", "right_knee"}
    assert "too loosely" in missing_curves(walk, curves)["left_ankle"]


def test_ankles_that_a_tracker_lets_creep_leave_the_stride_right():
    walk = WALKER.walk(8)
    ankles = [walk.joints.index(f"{side}_ankle") for side in ("left", "right")]
    walk.positions[:, ankles, 2] += (
        0.3 * (walk.landmarks(["pelvis"]) - walk.positions[:, ankles])[..., 2]
    )
    assert parameters_of(walk)["stride_length"].value == pytest.approx(1.3, rel=0.02)
