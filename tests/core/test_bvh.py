from itertools import permutations

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gait_core.reading import read_bytes
from tests.sample_files import END_SITE, RIG, bvh_text, lines, notes_on, read_one, rig_poses

ORDERS = ["".join(order) for order in permutations("XYZ")]


def assert_posed(motion, rig=RIG, scale=1):
    for joint, place in rig_poses(rig=rig)[1].items():
        found = motion.positions[:, motion.joints.index(joint)]
        np.testing.assert_allclose(found, place * scale, atol=1e-5)


@pytest.mark.parametrize("orders", [*([order] for order in ORDERS), ORDERS], ids=str)
def test_each_joint_turns_in_its_own_order(orders):
    assert_posed(read_one("a.bvh", bvh_text(orders=orders)))


def test_position_channels_replace_the_offset():
    assert_posed(read_one("a.bvh", bvh_text(six_channels=True)))


def test_the_pelvis_is_the_hips_and_not_a_dummy_root():
    rig = {"Root": (None, (0, 0, 0))} | RIG | {"Hips": ("Root", (0, 0.3, 0))}
    motion = read_one("a.bvh", bvh_text(rig))
    np.testing.assert_allclose(motion.landmark("pelvis"), rig_poses(rig=rig)[1]["Hips"], atol=1e-5)


def test_end_sites_have_positions_and_differ_from_joints_named_end():
    rig = RIG | {"Head_End": ("Head", (0, 0.1, 0)), "Zero": ("Hips", (0, 0, 0))}
    motion = read_one("a.bvh", bvh_text(rig))
    assert_posed(motion, rig)
    assert "Head_End end site" in motion.joints
    foot_m = np.linalg.norm(motion.landmark("left_foot") - motion.landmark("left_ankle"), axis=1)
    np.testing.assert_allclose(foot_m, np.linalg.norm(END_SITE), atol=1e-5)


@pytest.mark.parametrize("stated", [3, 999_999_999_999])
def test_every_row_is_used_whatever_the_header_says(stated):
    motion = read_one("a.bvh", bvh_text().replace("Frames: 8", f"Frames: {stated}"))
    assert motion.frame_count == 8
    assert f"{stated:,}" in notes_on(motion, "frames")


def test_a_t_pose_as_first_frame_is_dropped():
    turns = rig_poses()[0]
    for joint, degrees in (("LeftArm", -80), ("RightArm", 80)):
        turns[joint] = Rotation.from_rotvec([(0, 0, 8)] + [(0, 0, degrees)] * 7, degrees=True)
    motion = read_one("a.bvh", bvh_text(turns=turns))
    assert motion.frame_count == 7
    assert "reference pose" in notes_on(motion, "frames")


@pytest.mark.parametrize("per_metre", [1, 100, 1000, 1 / 0.0254, 0.45 / 0.0254])
@pytest.mark.parametrize("size", [0.6, 1, 1.2])
def test_the_unit_follows_from_body_size_and_bodies_keep_theirs(per_metre, size):
    motion = read_one("a.bvh", bvh_text(per_metre=per_metre * size))
    assert_posed(motion, scale=size)
    assert notes_on(motion, "unit")


def test_z_up_is_stood_upright():
    turns = rig_poses()[0]
    turns["Hips"] = Rotation.from_euler("x", 89, degrees=True) * turns["Hips"]
    motion = read_one("a.bvh", bvh_text(turns=turns))
    assert (motion.landmark("head") - motion.landmark("left_ankle"))[:, 1].min() > 1.3
    assert notes_on(motion, "up_axis").startswith("Z")


def test_two_roots_are_two_bodies():
    tree, _, motion = bvh_text().partition("MOTION")
    top, _, rows = motion.partition("3333\n")
    doubled = "".join(f"{row} {row}\n" for row in rows.splitlines())
    text = f"{tree}{tree.removeprefix('HIERARCHY')}MOTION{top}3333\n{doubled}"
    first, second = read_bytes("a.bvh", text.encode())
    assert (first.body, second.body) == ("1", "2")
    assert_posed(second)


def test_only_conversions_of_cmu_take_its_rates():
    cmu = bvh_text(RIG | {"LHipJoint": ("Hips", (0, 0, 0))})
    assert read_one("79_01.bvh", cmu).fps == 60
    assert read_one("07_01.bvh", cmu).fps == read_one("79_01.bvh", bvh_text()).fps == 120


def test_frames_that_blend_out_of_a_t_pose_go_with_it():
    top, _, rows = bvh_text().partition("3333\n")
    rows = np.loadtxt(rows.splitlines()).repeat(3, axis=0)
    rows[:4, 6:] += np.array([[60], [45], [30], [15]])
    motion = read_one("a.bvh", f"{top}3333\n{lines(rows.tolist(), ' ')}")
    assert motion.frame_count == 20


def test_a_tiny_rig_on_one_line_keeps_every_frame():
    channels = "Zrotation Xrotation Yrotation"
    text = (
        f"HIERARCHY\nROOT a {{ OFFSET 0 0 0 CHANNELS 3 {channels} JOINT b {{ OFFSET 0 1 0 "
        f"CHANNELS 3 {channels} End Site {{ OFFSET 0 1 0 }} }} }}\n"
        "MOTION\nFrames: 3\nFrame Time: 0.1\n0 0 0 0 0 0\n0 0 0 90 0 0\n0 0 0 90 0 0\n"
    )
    tips = read_one("a.bvh", text, unit="m").positions[:, -1]
    np.testing.assert_allclose(tips, [(0, 2, 0), (-1, 1, 0), (-1, 1, 0)], atol=1e-6)


@pytest.mark.parametrize(
    ("frame_time", "fps"),
    [(".0083", 120), ("0.033", 30), ("0.0166", 60), ("0.008", 125), ("0.0333667", 29.97)],
)
def test_a_rounded_frame_time_gives_the_rate_that_it_came_from(frame_time, fps):
    motion = read_one("a.bvh", bvh_text().replace(".0083333", frame_time))
    assert motion.fps == pytest.approx(fps, abs=1e-3)


def test_a_small_child_in_centimetres_is_no_giant_in_inches():
    assert_posed(read_one("a.bvh", bvh_text(per_metre=50)), scale=0.5)
