"""Our own CSV and NPZ."""

import csv
import io
import zipfile
from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gait_core.errors import ReadError
from gait_core.formats import to_csv, to_npz
from gait_core.motion import LabelledEvent, Motion, Note
from gait_core.skeletons import Skeleton
from tests.sample_files import body_of, read_one, samples, walk

NAMES = ("=cmd|' /C calc'!A0", '-Tête, "gauche"', "'quoted; 膝")
NUMBERS = st.floats(-1e4, 1e4, width=32) | st.just(np.nan)
FULL = Motion(
    np.full((2, 3, 3), -1.5, np.float32),
    Skeleton(NAMES, ((0, 2),), {"head": {NAMES[0]: 1.25, NAMES[1]: -0.25}}),
    fps=1000 / 33,
    confidence=np.array([[0, 0.5, 1]] * 2, np.float32),
    sensor_position=np.array([0.1, -0.7, 0]),
    body="72057594037927937",
    notes=(Note("fps", "@risk, twice", "warning"),),
    labelled_events=(LabelledEvent("Foot Strike", "left", -0.25),),
    clock_s=19.143,
)


def saved(**members):
    np.savez_compressed(file := io.BytesIO(), **members)
    return file.getvalue()


@given(arrays(np.float32, (2, 3, 3), elements=NUMBERS))
@pytest.mark.parametrize(("name", "write"), [("a.csv", to_csv), ("a.npz", to_npz)])
def test_an_export_reads_back_losslessly(name, write, positions):
    motion = replace(FULL, positions=positions)
    again = read_one(name, write(motion))
    for field in fields(Motion):
        np.testing.assert_equal(getattr(again, field.name), getattr(motion, field.name))


def test_csv_guards_text_and_leaves_negative_numbers_alone():
    cells = {cell for row in csv.reader(to_csv(FULL).decode().splitlines()) for cell in row}
    assert {cell for cell in cells if cell[:1] in tuple("=+-@")} == {"-1.5", "-0.25", "-0.7"}


def test_csv_without_its_description_is_an_ordinary_table():
    table = b"".join(line for line in io.BytesIO(to_csv(walk())) if not line.startswith(b"#"))
    np.testing.assert_allclose(body_of(read_one("a.csv", table)), body_of(walk()), atol=1e-5)


def test_csv_with_its_columns_edited_is_an_ordinary_table():
    edited = to_csv(walk()).replace(b"time_s,", b"Time,")
    np.testing.assert_allclose(body_of(read_one("a.csv", edited)), body_of(walk()), atol=1e-5)


def test_npz_opens_in_numpy_and_plain_arrays_are_cleaned():
    stored = np.load(io.BytesIO(to_npz(walk())))
    data = saved(positions=stored["positions"] * 100, joints=stored["joints"], fps=stored["fps"])
    np.testing.assert_allclose(body_of(read_one("a.npz", data)), body_of(walk()), atol=1e-5)


def test_a_newer_version_says_to_upgrade():
    with pytest.raises(ReadError, match="upgrade"):
        read_one("a.npz", saved(**dict(np.load(io.BytesIO(to_npz(FULL))), gait_portal_version=2)))


@pytest.mark.parametrize("frames", [1_900_000, 10**12])
def test_a_zip_bomb_is_refused_by_its_header(frames):
    file = io.BytesIO(saved(joints=walk().joints, fps=30))
    with zipfile.ZipFile(file, "a") as archive, archive.open("positions.npy", "w") as member:
        header = {"descr": "<f4", "fortran_order": False, "shape": (frames, 20, 3)}
        np.lib.format.write_array_header_1_0(member, header)
    with pytest.raises(ReadError, match="limit"):
        read_one("a.npz", file.getvalue())


def test_pickles_are_not_loaded():
    with pytest.raises(ReadError, match="damaged"):
        read_one("a.npz", saved(positions=FULL.positions, joints=np.array(NAMES, object), fps=30))


def test_a_name_too_long_to_export_is_refused_on_the_way_in():
    table = samples()["long.csv"]
    motion = read_one("a.csv", table.replace(b"ThumbRight", b"x" * 1000))
    assert read_one("a.npz", to_npz(motion)).joints == motion.joints
    with pytest.raises(ReadError, match="100,000 characters, and the limit is 1,000"):
        read_one("a.csv", table.replace(b"ThumbRight", b"x" * 100_000))
