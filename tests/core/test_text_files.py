"""What holds for every text format, however the file was saved."""

import random
import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gait_core
from gait_core.errors import NotMotionError, ReadError
from gait_core.formats import Source, capture
from gait_core.formats.rows import Rows
from gait_core.reading import FORMATS, format_of
from tests.sample_files import notes_on, read_one, samples
from tests.validation.fuzz_readers import check, mutated

TABLES = [
    "kgbd.txt",
    "markers.trc",
    "wide.csv",
    "wide-bare.csv",
    "long.csv",
    "long-bare.csv",
    "own.csv",
]
ROWS = [*TABLES, "rig.bvh", "07_01.amc"]
DECIMAL = re.compile(r"-?\d+\.\d+(?:e-\d+)?")
SAVED_AGAIN = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 without a mark": lambda text: text.encode("utf-16-le"),
    "blank lines": lambda text: "\n" + text.replace("\n", "\n\n"),
    "no last newline": str.rstrip,
    "exponents": lambda text: DECIMAL.sub(lambda m: f"{float(m[0]):.12E}", text),
    "no leading zero": lambda text: re.sub(r"(?<![\d.])0\.", ".", text),
}


def read(name, content):
    return read_one(name, content, samples()["07.asf"])


def text_of(name):
    return samples()[name].decode()


def assert_same(motion, name):
    clean = read(name, samples()[name])
    np.testing.assert_allclose(motion.positions, clean.positions, atol=1e-6)
    assert (motion.fps, motion.skeleton) == (clean.fps, clean.skeleton)


@pytest.mark.parametrize("change", SAVED_AGAIN)
def test_a_file_saved_again_reads_the_same(change):
    for name in ROWS:
        assert_same(read(name.upper(), SAVED_AGAIN[change](text_of(name))), name)
    asf = SAVED_AGAIN[change](text_of("07.asf"))
    assert_same(read_one("07_01.amc", samples()["07_01.amc"], asf), "07_01.amc")


@pytest.mark.parametrize("name", ["rig.bvh", "07_01.amc"])
def test_tabs_for_spaces(name):
    assert_same(read(name, text_of(name).replace(" ", " \t")), name)


@pytest.mark.parametrize("name", TABLES)
def test_semicolons_with_decimal_commas_under_a_title(name):
    text = re.sub(r"[,\t](?! )", ";", text_of(name))
    text = "Marche de Zoé;;\n;;\n" + DECIMAL.sub(lambda m: m[0].replace(".", ","), text)
    for encoding in ("utf-8", "cp1252"):
        assert_same(read(name, text.encode(encoding)), name)


def test_quoted_decimal_commas_and_a_unicode_minus():
    text = DECIMAL.sub(lambda m: f'"{m[0].replace(".", ",")}"', text_of("wide.csv"))
    assert_same(read("wide.csv", text.replace("-", "\N{MINUS SIGN}")), "wide.csv")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_accents_in_names(encoding):
    text = text_of("rig.bvh").replace("JOINT Head", "JOINT Tête")
    assert "Tête" in read("é.bvh", text.encode(encoding)).joints


@pytest.mark.parametrize("name", ROWS)
@pytest.mark.parametrize("replacement", ["", r"\1\2\1\2", r"\1oops"], ids=["few", "many", "word"])
def test_a_wrong_row_is_refused_with_its_line(name, replacement):
    lines = text_of(name).split("\n")
    wrong = len(lines) - 4
    lines[wrong] = re.sub(r"([ ,;\t])(-?\d+\.\d+)(?=(,2)?$)", replacement, lines[wrong])
    with pytest.raises(ReadError, match=f"{name}, line {wrong + 1}: "):
        read(name, "\n".join(lines))


@pytest.mark.parametrize("name", ROWS)
def test_a_last_row_cut_short_is_dropped_with_a_note(name):
    whole, cut = read(name, samples()[name]), read(name, text_of(name)[:-15])
    assert "cut short" in notes_on(cut, "frames")
    np.testing.assert_allclose(cut.positions[:5], whole.positions[:5], atol=2e-3)
    assert cut.frame_count == whole.frame_count - (not name.startswith("long"))


@given(st.lists(st.floats(-1e30, 1e30), min_size=1), st.sampled_from(["", ".3f", "+.20E", ".9g"]))
def test_the_scanner_agrees_with_python(numbers, spec):
    cells = [format(number, spec) for number in numbers]
    rows = Rows.of(Source("numbers", "\t ".join(cells).encode()))
    scanned = rows.numbers(np.arange(len(cells)))[0]
    np.testing.assert_allclose(scanned, list(map(float, cells)), rtol=1e-15, atol=1e-250)


def test_every_format_has_a_sample_and_is_told_by_content():
    found = {format_of(Source("walk.txt", data)) for n, data in samples().items() if n != "07.asf"}
    assert found == set(FORMATS)


@pytest.mark.parametrize("name", samples())
def test_damage_gives_only_read_errors(name):
    rng = random.Random(0)
    assert check(name, samples()[name])
    assert not all([check(name, mutated(samples()[name], rng)) for _ in range(25)])  # noqa: C419


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("notes.txt", "Walked twice, then rested."),
        ("ages.csv", "walker,age,height,weight\n1,30,1.8,70\n"),
        ("photo.png", b"\x89PNG\r\n"),
        (
            "noise.csv",
            "\n".join(",".join(map(str, r)) for r in np.random.default_rng(0).random((9, 75))),
        ),
    ],
    ids=lambda value: str(value)[:12],
)
def test_other_files_are_not_motion(name, content):
    with pytest.raises(NotMotionError, match=name):
        read(name, content)


@pytest.mark.parametrize("content", ["", "hello"])
def test_a_motion_suffix_on_something_else_is_a_failure(content):
    with pytest.raises(ReadError) as failure:
        read("walk.bvh", content)
    assert not isinstance(failure.value, NotMotionError)


@pytest.mark.parametrize("limit", ["MAX_FRAMES", "MAX_JOINTS", "MAX_POINTS"])
def test_every_reader_keeps_to_the_limits(monkeypatch, limit):
    monkeypatch.setattr(capture, limit, 5)
    for name in samples().keys() - {"07.asf"}:
        with pytest.raises(ReadError, match="the limit is 5"):
            read(name, samples()[name])


def test_reading_from_a_path(tmp_path):
    for name in ("07.asf", "07_01.amc"):
        (tmp_path / name.upper()).write_bytes(samples()[name])
    assert gait_core.read(tmp_path / "07_01.AMC", fps=60).fps == 60
    with pytest.raises(ReadError, match=r"absent\.bvh"):
        gait_core.read(tmp_path / "absent.bvh")
