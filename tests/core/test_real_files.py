"""The readers, on recordings from other people's tools."""

import csv

import ezc3d
import numpy as np
import pytest

import gait_core
from gait_core.errors import MissingSkeletonError
from tests.sample_files import notes_on
from tests.validation.readers import amc_against_bvh_mm, faults, motion_files


def test_amc_and_bvh_agree_on_pelvis_and_legs(unpacked):
    differences_mm = amc_against_bvh_mm(unpacked("cmu-amc"), unpacked("formats"))
    assert differences_mm["07_01"] < 0.1
    assert max(differences_mm.values()) < 0.1


def test_a_joint_of_an_asf_is_the_far_end_of_its_bone(unpacked):
    landmarks = gait_core.read(unpacked("cmu-amc") / "07/07_01.amc").skeleton.landmarks
    assert [*landmarks["left_knee"], *landmarks["left_wrist"]] == ["lfemur", "lradius"]


@pytest.mark.parametrize(("name", "step"), [("formats", 1), ("gist-normal", 7)])
def test_files_come_out_upright_at_human_size_and_the_right_way_round(unpacked, name, step):
    for path in motion_files(unpacked(name))[::step]:
        if path.parent.name == "amc-without-skeleton":
            with pytest.raises(MissingSkeletonError):
                gait_core.read(path)
        elif path.parent.name == "no-events":
            assert "Map them" in notes_on(gait_core.read(path), "mapping")
        else:
            assert not faults(gait_core.read(path)), path.name


def test_c3d_points_are_those_that_ezc3d_reads(unpacked):
    for folder in (unpacked("formats") / "c3d").glob("*/"):
        path = min(folder.glob("*.c3d"))
        motion, peer = gait_core.read(path), ezc3d.c3d(str(path))
        labels = [label.split(":")[-1] for label in peer["parameters"]["POINT"]["LABELS"]["value"]]
        for joint in motion.joints[:12]:
            x, y, z = peer["data"]["points"][:3, labels.index(joint)] / 1000
            ours, seen = motion.positions[:, motion.joints.index(joint)], np.abs(x) > 0
            np.testing.assert_allclose(ours[seen], np.transpose([x, z, -y])[seen], atol=1e-5)


def test_c3d_events_fall_on_the_listed_frames(unpacked):
    folder = unpacked("formats") / "c3d"
    with (folder / "events.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    motions = {name: gait_core.read(folder / name) for name in {row["file"] for row in rows}}
    for row in rows:
        motion = motions[row["file"]]
        frames = [event.time_s * motion.fps for event in motion.labelled_events]
        assert np.abs(np.subtract(frames, int(row["frame_index_in_file"]))).min() < 0.51


def test_kgbd_walks_keep_their_frames_and_bones(unpacked):
    for path in sorted(unpacked("kgbd-001-064").glob("*/2.txt"))[::8]:
        raw = np.loadtxt(path, delimiter=";", usecols=(1, 2, 3)).reshape(-1, 20, 3)
        motion = gait_core.read(path)
        lowered = motion.positions - motion.sensor_position
        np.testing.assert_allclose(np.sort(lowered, axis=1), np.sort(raw, axis=1), atol=1e-5)
