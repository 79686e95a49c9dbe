from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.transform import Rotation

from gait_core.errors import ReadError
from gait_core.reading import read_bytes
from gait_core.skeletons import AZURE_KINECT, KINECT_V1, KINECT_V2
from tests.sample_files import (
    as_layout,
    azure_json,
    body_of,
    kgbd_text,
    lines,
    long_table,
    notes_on,
    read_one,
    walk,
    wide_table,
)

JOINTS = as_layout(KINECT_V2, walk())


def assert_walk(motion, atol=1e-4):
    assert motion.fps == 30
    np.testing.assert_allclose(body_of(motion), body_of(walk()), atol=atol)


def test_layouts_are_numbered_as_their_sdks_do():
    assert [len(k.joints) for k in (KINECT_V1, KINECT_V2, AZURE_KINECT)] == [20, 25, 32]
    assert [KINECT_V2.joints[j] for j in (2, 7, 13, 20, 24)] == (
        ["Neck", "HandLeft", "KneeLeft", "SpineShoulder", "ThumbRight"]
    )
    assert [AZURE_KINECT.joints[j] for j in (10, 12, 21, 26, 29)] == (
        ["THUMB_LEFT", "SHOULDER_RIGHT", "FOOT_LEFT", "HEAD", "EAR_LEFT"]
    )


@pytest.mark.parametrize("layout", [KINECT_V1, KINECT_V2, AZURE_KINECT], ids=["v1", "v2", "azure"])
@pytest.mark.parametrize("header", [True, False])
def test_wide_and_long_tables_of_each_kinect(layout, header):
    positions = as_layout(layout, walk())
    for text in (
        wide_table(positions, layout, header=header),
        long_table(positions, layout, header=header),
        long_table(positions, layout, header=header, named=False),
    ):
        motion = read_one("a.csv", text)
        assert_walk(motion)
        assert motion.skeleton == layout


@pytest.mark.parametrize(
    "row",
    [
        lambda n, pose: pose.ravel().tolist(),
        lambda n, pose: [n, *pose.ravel().tolist(), 5000 + n * 100 / 3],
        lambda n, pose: [n / 30, *np.column_stack([np.arange(25), pose]).ravel().tolist()],
        lambda n, pose: [
            f"10:00:{n / 30:09.6f}",
            *np.column_stack([pose, [2] * 25]).ravel().tolist(),
        ],
    ],
    ids=["bare", "clock last", "numbered", "time of day and states"],
)
def test_other_shapes_without_a_header(row):
    assert_walk(read_one("a.txt", lines((row(n, pose) for n, pose in enumerate(JOINTS)), " ")))


@pytest.mark.parametrize(
    "name", ["{}.Position.{}", "{}_{} (m)", "{1}_{0}", "{}_p{}", "{}[{}]", "joint{2}_{1}"]
)
def test_other_headers(name):
    header = [name.format(j, a, n) for n, j in enumerate(KINECT_V2.joints) for a in "xyz"]
    turns = [f"Head.Orientation.{axis}" for axis in "XYZW"]
    rows = [[*pose.ravel().tolist(), 0, 0, 0, 1] for pose in JOINTS]
    assert_walk(read_one("a.csv", lines([header + turns, *rows])))


def test_a_header_of_two_rows():
    names = [cell for joint in KINECT_V2.joints for cell in (joint, "", "")]
    assert_walk(read_one("a.csv", lines([names, "XYZ" * 25, *JOINTS.reshape(90, -1).tolist()])))


def test_kgbd_keeps_its_frames_and_its_sensor():
    motion = read_one("1.txt", kgbd_text(walk()))
    assert_walk(motion)
    np.testing.assert_array_equal(motion.sensor_position, 0)


def test_azure_json_is_turned_upright_and_not_mirrored():
    positions = as_layout(AZURE_KINECT, walk())
    first, second = read_bytes("a.json", azure_json({1: positions, 7: positions[:20]}).encode())
    assert_walk(first)
    assert (second.body, second.frame_count, second.clock_s) == ("7", 20, 0.2)


def test_confidence_is_kept_and_the_origin_is_missing():
    positions, states = JOINTS.copy(), np.full((90, 25), 2)
    states[:, 7], states[:30, 11], positions[:30, 3] = 1, 0, 0
    motion = read_one("a.csv", long_table(positions, states=states))
    assert motion.confidence[10, [0, 7, 11, 3]].tolist() == [1, 0.5, 0, 0]
    assert np.isnan(motion.positions[:30, [3, 11]]).all()


def test_a_blank_state_keeps_its_point():
    motion = read_one("a.csv", long_table(JOINTS, states=np.full((90, 25), "")))
    assert_walk(motion)


def test_stray_memory_in_a_cell_is_a_missing_point():
    positions = JOINTS.copy()
    positions[40, 14, 0], positions[60, 3, 1] = 123456, 1e9
    text = wide_table(positions, header=False).replace("123456.000000", "2.4e+267")
    assert_walk(read_one("a.csv", text), atol=0.02)


def test_each_64_bit_id_is_a_motion():
    ids = [str(2**56 + n) for n in (1, 2, 3)]
    bodies = ids[:2] * 20 + [ids[2]] * 50
    motions = read_bytes("a.csv", wide_table(JOINTS, bodies=bodies).encode())
    assert [(m.body, m.frame_count) for m in motions] == list(zip(ids, (20, 20, 50), strict=True))


def test_an_id_that_numbers_the_rows_is_no_body():
    text = wide_table(JOINTS, bodies=range(90)).replace("TrackingId", "ID")
    assert_walk(read_one("a.csv", text))


def test_two_bodies_without_ids_are_refused():
    rows = long_table(JOINTS).splitlines()
    with pytest.raises(ReadError, match="line 27: this joint is listed twice"):
        read_one("a.csv", "\n".join(rows[:26] + rows[1:]))


@pytest.mark.parametrize("per_second", [1, 1e3, 1e6, 1e7, 1e9])
def test_the_clock_gives_the_rate_in_any_unit(per_second):
    motion = read_one(
        "a.csv", wide_table(JOINTS[::2], times=(500 + np.arange(45) / 15) * per_second)
    )
    assert (motion.fps, motion.frame_count) == (15, 45)
    assert motion.clock_s == pytest.approx(500)


def test_holes_are_resampled_on_device_time():
    kept = np.setdiff1d(np.arange(90), [10, 20, 21, *range(50, 70)])
    motion = read_one("a.csv", wide_table(JOINTS[kept], times=kept / 30))
    assert motion.fps == 30
    np.testing.assert_allclose(body_of(motion)[:50], body_of(walk())[:50], atol=0.03)
    np.testing.assert_allclose(body_of(motion)[70:], body_of(walk())[70:], atol=0.01)
    assert np.isnan(motion.positions[50:70]).all()
    assert "resampled" in notes_on(motion, "fps")


def test_holes_in_frame_numbers_are_kept():
    kept = np.setdiff1d(np.arange(90), [30, 31])
    text = wide_table(JOINTS[kept], times=kept.tolist()).replace("Timestamp", "Frame")
    assert_walk(read_one("a.csv", text), atol=0.03)


def test_a_clock_that_keeps_only_seconds_runs_on_past_the_minute():
    assert_walk(read_one("a.csv", wide_table(JOINTS, times=(59 + np.arange(90) / 30) % 60)))


@pytest.mark.parametrize("name", ["stamp", "elapsed_ms", "capture_time", "sec", "Milliseconds"])
def test_a_clock_is_known_by_many_names(name):
    times = np.arange(90) / 15 * (1000 if name.endswith(("ms", "seconds")) else 1)
    text = wide_table(JOINTS, times=times).replace("Timestamp", name)
    assert read_one("a.csv", text).fps == 15


def test_times_may_carry_one_unit():
    times = [f"{n * 1000 / 15:.2f} ms" for n in range(90)]
    assert read_one("a.csv", wide_table(JOINTS, times=times)).fps == 15
    with pytest.raises(ReadError, match="line 91: '6 s' is not a time in ms"):
        read_one("a.csv", wide_table(JOINTS, times=[*times[:-1], "6 s"]))


def test_the_finest_clock_wins_and_a_coarse_one_still_gives_the_rate():
    seconds = [f"2020-01-01 10:00:{n // 15:02}" for n in range(90)]
    text = wide_table(JOINTS, times=seconds, bodies=7 + np.arange(90) / 15)
    assert read_one("a.csv", text.replace("TrackingId", "RelativeTime")).clock_s == 7
    coarse = read_one("a.csv", wide_table(JOINTS, times=seconds))
    assert (coarse.fps, coarse.frame_count) == (15, 90)


def test_a_row_without_a_time_is_left_out_with_a_note():
    times = np.where(np.arange(90) == 40, np.nan, np.arange(90) / 30)
    motion = read_one("a.csv", wide_table(JOINTS, times=times))
    assert_walk(motion, atol=0.02)
    assert "no time stamp" in notes_on(motion, "frames")


def test_a_chosen_rate_keeps_the_holes():
    kept = np.setdiff1d(np.arange(90), [30, 31])
    assert_walk(read_one("a.csv", wide_table(JOINTS[kept], times=kept / 7), fps=30), atol=0.03)


def side_by_side(**columns):
    positions = np.stack([JOINTS, JOINTS + np.array([1, 0, 0])], axis=1).reshape(180, 25, 3)
    return wide_table(positions, times=np.arange(90).repeat(2) / 30, **columns)


@pytest.mark.parametrize("name", ["user", "track_id", "body_number", "BodyTrackingId"])
def test_a_body_column_is_known_by_many_names(name):
    text = side_by_side(bodies=[7, 8] * 90).replace("TrackingId", name)
    first, second = read_bytes("a.csv", text.encode())
    assert_walk(first)
    assert second.body == "8"


def test_rows_that_alternate_between_bodies_without_ids_are_refused():
    with pytest.raises(ReadError, match="line 2: the rows alternate between bodies"):
        read_one("a.csv", side_by_side())


@pytest.mark.parametrize(
    "fields",
    [
        lambda name, point: [*point, 0.5, 0.5, -0.5, 0.5],
        lambda name, point: [*point, 0.5, 0.5, -0.5, 0.5, 2],
        lambda name, point: [2, *point],
        lambda name, point: [*point, 0.9],
        lambda name, point: [name, *point, "Tracked"],
    ],
    ids=["quaternion", "quaternion and state", "state first", "score", "name and state"],
)
def test_other_fields_of_a_joint_without_a_header(fields):
    frames = [list(map(fields, KINECT_V2.joints, pose, strict=True)) for pose in JOINTS.tolist()]
    wide = [
        [n / 30, *(cell for joint in frame for cell in joint)] for n, frame in enumerate(frames)
    ]
    assert_walk(read_one("a.csv", lines(wide)))


def test_a_last_column_of_times_is_not_mistaken_when_x_rises_too():
    motion = walk(3, 30, 90)
    poses = as_layout(KINECT_V2, motion).reshape(90, -1).tolist()
    found = read_one("a.csv", lines([*pose, n / 30] for n, pose in enumerate(poses)))
    np.testing.assert_allclose(body_of(found), body_of(motion), atol=1e-4)


@pytest.mark.parametrize("stamp", ["frame", "time_ms"])
def test_a_long_table_sorted_by_joint_or_with_a_row_missing(stamp):
    header, *rows = long_table(JOINTS).splitlines()
    header = header.replace("time_ms" if stamp == "frame" else "frame", "other")
    by_joint = sorted(rows, key=lambda row: row.split(",")[2])
    for changed in (by_joint, rows[:22] + rows[23:]):
        assert_walk(read_one("a.csv", "\n".join([header, *changed])))


def test_a_row_of_totals_is_no_joint():
    with pytest.raises(ReadError, match="line 2252: 'Total' is not a joint"):
        read_one("a.csv", long_table(JOINTS) + ",,Total,1.5,2.5,3.5,4\n")


def test_states_may_carry_their_sdks_prefix():
    states = np.full((90, 25), "TrackingState.Tracked", object)
    states[:, 7] = "K4ABT_JOINT_CONFIDENCE_LOW"
    motion = read_one("a.csv", long_table(JOINTS, states=states))
    assert motion.confidence[0, 6:8].tolist() == [1, 0.5]


def test_a_floor_plane_among_the_titles_levels_even_a_part_of_the_joints():
    legs = [0, *range(12, 20)]
    layout = replace(KINECT_V2, joints=tuple(KINECT_V2.joints[j] for j in legs))
    tilt = Rotation.from_euler("x", 9, degrees=True).as_matrix()
    title = "Floor\t{{'X': {:f}, 'Y': {:f}, 'Z': {:f}, 'W': 0.9}}\n".format(*tilt[:, 1])
    motion = read_one("a.csv", title + wide_table((JOINTS[:, legs] - (0, 0.9, 0)) @ tilt.T, layout))
    np.testing.assert_allclose(motion.positions, JOINTS[:, legs], atol=1e-4)


def test_a_long_table_without_a_header_may_begin_empty_and_hold_two_bodies():
    positions = JOINTS.copy()
    positions[:10] = 0
    rows = [
        [frame / 30, body, joint, *point, 2]
        for frame, pose in enumerate(positions.tolist())
        for body in (5, 6)
        for joint, point in enumerate(pose)
    ]
    _, second = read_bytes("a.csv", lines(rows).encode())
    np.testing.assert_allclose(second.positions[10:], JOINTS[10:], atol=1e-4)


def test_a_joint_that_lacks_an_axis_is_left_out_with_a_warning():
    whole = wide_table(JOINTS)

    motion = read_one("a.csv", whole.replace("ThumbLeftZ", "Comment"))

    assert "ThumbLeft" not in motion.joints
    assert "column: ThumbLeft." in notes_on(motion, "markers")
    assert not notes_on(read_one("a.csv", whole), "markers")
