"""C3D and TRC."""

import re
from itertools import product

import ezc3d
import numpy as np
import pytest

from gait_core import detect_cycles, method, read
from gait_core.errors import GaitError, ReadError
from gait_core.formats import to_csv, to_npz
from gait_core.reading import read_bytes
from tests.sample_files import c3d_bytes, markers, notes_on, read_one, trc_text, walk

both_formats = pytest.mark.parametrize(
    ("name", "write"),
    [("a.c3d", c3d_bytes), ("a.trc", lambda *args: trc_text(*args).encode())],
    ids=["c3d", "trc"],
)


def assert_markers(motion, points, atol=1e-5):
    for marker, path in points.items():
        np.testing.assert_allclose(
            motion.positions[:, motion.joints.index(marker)], path, atol=atol
        )


@both_formats
def test_a_lower_body_has_hips_and_cycles(name, write):
    motion = read_one(name, write(markers(walk(4))))
    assert_markers(motion, markers(walk(4)))
    np.testing.assert_allclose(motion.landmark("left_hip"), walk(4).landmark("left_hip"), atol=0.01)
    cycles = detect_cycles(motion)
    assert len(cycles) >= 2
    with pytest.raises(GaitError, match="left_elbow"):
        method("bone-lengths").fit(cycles, range(len(cycles))).transform(cycles)


@both_formats
@pytest.mark.parametrize("mark", ":_")
def test_two_people_are_two_motions_that_keep_no_names(name, write, mark):
    points = {
        f"{person}{mark}{marker}": path + offset
        for person, offset in (("Ada", (0, 0, 0)), ("Grace", (1, 0, 0)))
        for marker, path in markers(walk()).items()
    }
    first, second = read_bytes(name, write(points | {f"Ball{mark}M1": np.ones((90, 3))}))
    assert (first.body, second.body) == ("1", "2")
    np.testing.assert_allclose((second.positions - first.positions)[..., 0], 1, atol=1e-5)
    assert b"Grace" not in to_csv(second)


def test_names_and_diagnoses_stay_in_the_file():
    points = {f"Lovelace:{marker}": path for marker, path in markers(walk()).items()}
    data = c3d_bytes(points, SUBJECTS_NAMES=["Lovelace"], SUBJECTS_DIAGNOSIS=["ataxia"])
    motion = read_one("a.c3d", data)
    for secret in ("Lovelace", "ataxia"):
        assert secret not in repr(motion) + to_csv(motion).decode()
        assert secret.encode("utf-32-le") not in to_npz(motion)


@both_formats
@pytest.mark.parametrize("hidden", [0, np.nan])
def test_gaps_are_missing_and_short_ones_are_filled(name, write, hidden):
    whole = markers(walk(3, 100))
    points = markers(walk(3, 100))
    points["LKNE"][50:60] = points["LKNE"][100:160] = hidden
    motion = read_one(name, write(points, 100))
    knee = motion.joints.index("LKNE")
    np.testing.assert_allclose(motion.positions[:100, knee], whole.pop("LKNE")[:100], atol=0.01)
    assert np.isnan(motion.positions[100:160, knee]).all()
    assert motion.confidence[[49, 55, 130], knee].tolist() == [1, 0.5, 0]
    assert notes_on(motion, "gaps")
    assert_markers(motion, whole)


@both_formats
def test_an_unknown_set_asks_for_a_mapping_and_takes_one(name, write):
    points = {f"M{number}": path for number, path in enumerate(markers(walk(4)).values())}
    (request,) = (n for n in read_one(name, write(points)).notes if n.level == "warning")
    assert request.topic == "mapping"
    mapping = {
        f"{side}_{part}": [f"M{first + number}" for number in numbers]
        for side, first in (("left", 0), ("right", 6))
        for part, numbers in (("hip", [0, 1]), ("knee", [2]), ("ankle", [3]), ("foot", [5]))
    }
    mapped = read_one(name, write(points), mapping=mapping)
    assert detect_cycles(mapped)
    assert not notes_on(mapped, "mapping")
    with pytest.raises(ReadError, match="'M99'"):
        read_one(name, write(points), mapping={"head": ["M99"]})


def test_a_marker_of_the_calibration_alone_makes_no_landmark():
    points = markers(walk())
    points["LMED"] = np.where(np.arange(90)[:, None] < 5, points["LANK"], np.nan)
    assert np.isfinite(read_one("a.c3d", c3d_bytes(points)).landmark("left_ankle")).all()


def test_labels_past_255_are_joined_and_model_outputs_left_out():
    outputs = {f"A{number}": np.ones((90, 3)) for number in range(250)}
    points = outputs | markers(walk()) | {"LKneeMoment": np.ones((90, 3))}
    motion = read_one("a.c3d", c3d_bytes(points, POINT_ANGLES=list(outputs)))
    assert motion.joints[:-2] == tuple(markers(walk()))
    assert_markers(motion, markers(walk()))


@pytest.mark.parametrize(
    "length", [{}, {"POINT_LONG_FRAMES": 70_000.0}, {"TRIAL_ACTUAL_END_FIELD": [4464, 1]}], ids=str
)
def test_over_65535_frames(length):
    points = {"M1": np.linspace((1, 1, 1), (2, 2, 2), 70_000)}
    assert_markers(read_one("a.c3d", c3d_bytes(points, 100, **length)), points)


@pytest.mark.parametrize("frames", [90, 66_001])
def test_files_that_ezc3d_writes(tmp_path, frames):
    path_m = np.linspace((1, 1, 1), (2, 2, 2), frames)
    file = ezc3d.c3d()
    file["parameters"]["POINT"]["RATE"]["value"] = [100]
    file["parameters"]["POINT"]["LABELS"]["value"] = ["M1"]
    file["data"]["points"] = np.vstack([path_m.T, np.ones(frames)])[:, None]
    file.write(str(tmp_path / "a.c3d"))
    assert_markers(read(tmp_path / "a.c3d", unit="m", up_axis="y"), {"M1": path_m})


def test_event_times_are_minutes_and_seconds_from_the_first_frame():
    events = {"EVENT_LABELS": ["Foot Strike", "RTO"], "EVENT_CONTEXTS": ["Left", ""]}
    data = c3d_bytes(markers(walk()), first_frame=1801, EVENT_TIMES=[[1, 0.5], [1, 2.0]], **events)
    motion = read_one("a.c3d", data)
    assert motion.frame_count == 90
    assert [(e.side, e.time_s) for e in motion.labelled_events] == [("left", 0.5), ("right", 2.0)]


@pytest.mark.parametrize("dec", [False, True])
@pytest.mark.parametrize("integers", [False, True])
@pytest.mark.parametrize("unit", ["mm", "m", ""])
def test_number_formats_wrong_units_and_latin_1(dec, integers, unit):
    points = markers(walk()) | {"Épaule": walk().landmark("neck")}
    motion = read_one("a.c3d", c3d_bytes(points, dec=dec, integers=integers, POINT_UNITS=unit))
    assert_markers(motion, points, atol=2e-4)
    assert bool(notes_on(motion, "unit")) == (unit != "mm")


@pytest.mark.parametrize("size", [10, 600, 1100, -100])
def test_a_c3d_cut_short_is_refused(size):
    with pytest.raises(ReadError, match=r"^lab/a\.c3d: .*cut short"):
        read_one("lab/a.c3d", c3d_bytes(markers(walk()))[:size])


def test_no_damaged_byte_of_c3d_parameters_hangs_or_crashes():
    data, refused = c3d_bytes(markers(walk(0.2))), 0
    for at, value in product(range(516, 640), (0, 128, 255)):
        try:
            read_one("a.c3d", data[:at] + bytes([value]) + data[at + 1 :])
        except ReadError as error:
            refused += 1
            assert error.__cause__ is None  # noqa: PT017 - a foreseen refusal
    assert refused > 50


def test_trc_rows_that_are_missing_leave_time_in_place():
    lines = trc_text(markers(walk())).splitlines()
    motion = read_one("a.trc", "\n".join(lines[:30] + lines[32:]))
    assert_markers(motion, markers(walk()), atol=0.03)


@pytest.mark.parametrize("names", [r"\1\1\1", r"\1_x\1_y\1_z"])
def test_trc_names_may_head_each_of_their_columns(names):
    text = re.sub(r"(\t[A-Z]{4})\t\t", names, trc_text(markers(walk())))
    assert_markers(read_one("a.trc", text), markers(walk()))


@pytest.mark.parametrize("written", [lambda s: f"{s:.1f}", lambda s: f"{1000 * s:.1f}"])
def test_trc_times_that_are_rounded_or_in_milliseconds_yield_to_the_rate(written):
    text = re.sub(
        r"(?m)^(\d+\t)(\d\.\d+)", lambda m: m[1] + written(float(m[2])), trc_text(markers(walk()))
    )
    motion = read_one("a.trc", text)
    assert motion.fps == 30
    assert_markers(motion, markers(walk()))
