import csv

import numpy as np
import pytest

from gait_core.errors import MissingSkeletonError, ReadError
from gait_core.formats.cmu import is_cmu_at_60_hz
from gait_core.reading import choose_skeleton
from tests.sample_files import acclaim_texts, notes_on, read_one


@pytest.mark.parametrize(("radians", "length"), [(False, 0.45), (True, 0.45), (False, 0.6)])
def test_axes_orders_and_units_are_obeyed(radians, length):
    asf, amc, ends = acclaim_texts(radians=radians, length=length)
    motion = read_one("a.amc", amc, asf)
    expected = np.stack([ends[joint] for joint in motion.joints], axis=1)
    np.testing.assert_allclose(motion.positions, expected, atol=1e-5)
    np.testing.assert_allclose(motion.landmark("left_knee"), ends["lfemur"], atol=1e-5)
    np.testing.assert_allclose(motion.landmark("right_ankle"), ends["rtibia"], atol=1e-5)


def test_it_waits_for_its_skeleton_and_refuses_a_wrong_one():
    asf, amc, _ = acclaim_texts()
    with pytest.raises(MissingSkeletonError, match=r"a\.amc"):
        read_one("a.amc", amc)
    with pytest.raises(ReadError, match="'ltibia'"):
        read_one("a.amc", amc, asf.replace("ltibia", "lshin"))
    with pytest.raises(ReadError, match="cut short"):
        read_one("a.amc", amc, asf[:400])


@pytest.mark.parametrize(
    ("amc", "asfs", "chosen"),
    [
        ("07/07_01.amc", ["08/08.asf", "07/07.asf"], "07/07.asf"),
        ("07_01.amc", ["skeletons/07.ASF"], "skeletons/07.ASF"),
        ("a/07_01.amc", ["b/07.asf", "a/07.asf"], "a/07.asf"),
        ("anna/walk.amc", ["anna/body.asf", "ben/body.asf"], "anna/body.asf"),
        ("07/07_01.amc", ["07/skeleton.asf"], "07/skeleton.asf"),
        ("anna/walk_01.amc", ["anna/anna.asf"], "anna/anna.asf"),
        ("38_01.amc", ["07.asf"], None),
        ("38_01.amc", ["skeleton.asf"], None),
        ("105_01.amc", ["10.asf"], None),
        ("07_01.amc", ["a/07.asf", "b/07.asf"], None),
        ("anna/walk.amc", ["ben/walk.asf"], None),
        ("anna/01.amc", ["ben/01.asf"], None),
        ("anna/walk1.amc", ["ben/walk1.asf"], None),
        ("anna_walk.amc", ["ben.asf"], None),
        ("walk.amc", ["anna.asf", "ben.asf"], None),
    ],
)
def test_it_never_borrows_another_walkers_skeleton(amc, asfs, chosen):
    assert choose_skeleton(amc, asfs) == chosen


def test_the_rate_is_assumed_looked_up_stated_or_overridden():
    asf, amc, _ = acclaim_texts()
    assumed, listed = read_one("07_01.amc", amc, asf), read_one("cmu/79_01.amc", amc, asf)
    assert (assumed.fps, listed.fps) == (120, 60)
    assert "assumed" in notes_on(assumed, "fps")
    assert "CMU" in notes_on(listed, "fps")
    assert read_one("a.amc", ":SAMPLES-PER-SECOND 100\n" + amc, asf).fps == 100
    chosen = read_one("79_01.amc", amc, asf, fps=90)
    assert (chosen.fps, notes_on(chosen, "fps")) == (90, "")


def test_the_slow_trials_are_those_that_cmu_lists(data_folder):
    with (data_folder / "cmu-trials.tsv").open(encoding="utf-8") as file:
        listed = {
            row["trial"] for row in csv.DictReader(file, delimiter="\t") if row["fps"] == "60"
        }
    names = (f"{subject:02}_{trial:02}" for subject in range(1, 145) for trial in range(1, 100))
    assert set(filter(is_cmu_at_60_hz, names)) == listed
