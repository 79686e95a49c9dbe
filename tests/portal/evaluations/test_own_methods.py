import csv
from io import BytesIO, StringIO

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist

import gait_core
from gait_core.errors import GaitError
from portal.evaluations import own_files
from portal.evaluations.own_files import read_own_file
from portal.studies import files


def npz(**arrays):
    np.savez_compressed(data := BytesIO(), **arrays)
    return data.getvalue()


def as_csv(header, rows):
    csv.writer(text := StringIO()).writerows([header, *rows])
    return text.getvalue().encode()


@pytest.fixture
def cycles(api, study, walks):
    return np.load(BytesIO(api.get(f"studies/{study.pk}/cycles/").content))


@pytest.fixture
def templates(cycles):
    """What `raw` computes, from the download alone."""
    flat = cycles["positions"][:, :, :20].reshape(len(cycles["start"]), -1)
    return flat.astype(float)


@pytest.fixture
def send(api, study):
    def post(name, data, **fields):
        body = {"study": study.pk, "file": SimpleUploadedFile(name, data), **fields}
        return api.post("own-methods/", body, format="multipart")

    return post


def test_every_form_of_upload_scores_as_the_library_does(cycles, templates, send, evaluated, api):
    order = np.random.default_rng(0).permutation(len(templates))
    keys = {name: cycles[name][order] for name in ("recording", "start")}
    mixed, names = templates[order], list(zip(*keys.values(), strict=True))

    def table(values):
        rows = [[*key, "x", *row] for key, row in zip(names, values, strict=True)]
        return as_csv([*keys, "walker", *range(values.shape[1])], rows)

    uploads = {
        "in order.npz": npz(templates=templates),
        "keyed.npz": npz(templates=mixed, **keys),
        "matrix.npz": npz(distances=cdist(mixed, mixed), **keys),
        "table.csv": table(mixed),
        "square.csv": table(cdist(mixed, mixed)),
    }
    own = [send(name, data).json()["name"] for name, data in uploads.items()]
    run = evaluated(methods=["mmc", *own])

    labels = {walker["id"]: walker["label"] for walker in api.results("walkers/")}
    kept = np.isin(cycles["walker"], [labels[one] for one in run["splits"][0]["evaluation_ids"]])
    expected = gait_core.separability(templates[kept], cycles["walker"][kept], cycles["take"][kept])
    assert [row["method"] for row in run["results"]] == ["mmc", *sorted(own)]
    for row in run["results"][1:]:
        assert row["pr_auc"] == pytest.approx(expected.pr_auc, abs=1e-4)
        assert row["silhouette"] == pytest.approx(expected.silhouette, abs=1e-4)


def test_rows_must_be_the_studys_cycles(cycles, templates, send, launch):
    keys = {name: cycles[name] for name in ("recording", "start")}

    def refusal(**arrays):
        return send("mine.npz", npz(**arrays)).json()["detail"]

    assert "and the study has" in refusal(templates=templates[1:])
    assert "has no cycle" in refusal(templates=templates, **keys | {"start": keys["start"] + 1})
    assert "two rows" in refusal(templates=templates[:2], **{k: v[[0, 0]] for k, v in keys.items()})
    assert "symmetric" in refusal(distances=np.triu(cdist(templates, templates)))
    assert "built-in" in send("mmc.npz", npz(templates=templates)).json()["detail"]
    send("some.npz", npz(templates=templates[1:], **{k: v[1:] for k, v in keys.items()}))
    assert "no row for 1 of" in launch(methods=["some"]).json()["detail"]
    assert "already has" in send("some.npz", npz(templates=templates)).json()["detail"]


def test_an_upload_is_refused_once_its_cycles_change(api, cycles, templates, send, launch):
    send("mine.npz", npz(templates=templates))
    cycle = {"frame": int(cycles["start"][0]), "excluded": True}
    api.post(f"recordings/{cycles['recording'][0]}/exclusions/", cycle)
    assert "have changed" in launch(methods=["mine"]).json()["detail"]


def test_erasing_a_walker_removes_the_upload(api, study, templates, send, evaluated):
    send("mine.npz", npz(templates=templates))
    run = evaluated(methods=["mine"])
    assert files.names_in(f"{study.folder}/own-methods")
    api.delete(f"walkers/{api.results('walkers/')[0]['id']}/")
    assert files.names_in(f"{study.folder}/own-methods") == api.results("own-methods/") == []
    assert api.get(f"evaluations/{run['id']}/").json()["stale"]


@pytest.mark.parametrize(
    "data",
    [
        b"recording,start,a,b,c\n1,5,0.5,2,3\n1,40,1.5,-2,3\n",
        b"My method\r\n\r\nRecording;Start;a;b;c;\r\n1;5;0,5;2;3;\r\n;;;;;\r\n1;40;1,5;-2;3;\r\n",
        ',"start",recording,tag,a,b,c\n0,5,1,é,.5,2,3\n1,40,1,,1.5,-2,3e0'.encode("utf-16"),
        b'recording,start,a,b,c\n1,5,"0,5",2,3\n1,40,"1,500",-2,3\n',
        b"# recording start a b c\n1.0e0 5.0e0 0.5 2 3\n1.0e0 4.0e1 1.5 -2 3\n",
    ],
)
def test_csv_as_programs_save_it(data):
    found = read_own_file(BytesIO(data))
    assert found.keys == [(1, 5), (1, 40)]
    assert found.values.tolist() == [[0.5, 2, 3], [1.5, -2, 3]]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"", "no numbers"),
        (b"recording,start,a\n", "no rows"),
        (b"recording,start,a\n1,2,3\n1,9,x\n", "Line 3: 'x' is not a number"),
        (b"recording,start,a,b\n1,2,3\n", "Line 2 has 3 cells"),
        (b"recording,start,a\n1,2,3,5\n", "Line 2 has 4 cells"),
        (b"recording,start,a\n1,2.5,3\n", "whole number"),
        (b'recording,start,a,b\n1,2,"1,280",0.5\n', "'1,280' is not a number"),
        (b'recording,start,a\n1,2,0.5\n1,9,"1,280"\n', "Line 3: '1,280' is not a number"),
        (b'recording,start,a\n1,2,970\n1,9,"1,280"\n', "Line 3: .*thousands"),
        (b"recording;start;a\n1;2;0,5\n1;9;1.280\n", "Line 2: '0,5' is not a number"),
        (b"\x93NUMPY\x01\x00\x04\x00{'a\n", "NumPy cannot read"),
        (b"#DIV/0!,1,2\n1,2,3\n", "Line 1"),
        (b"f1,f2\n1,2\n", "must name `recording` and `start`"),
        (b"1,2,3\n4,nan,6\n", "Row 2"),
        (npz(features=np.ones((2, 3))), "This has: features"),
        (npz(templates=np.ones(3)), "table of numbers"),
        (npz(templates=np.array([[{}]])), "NumPy cannot read"),
        (npz(templates=np.ones((2, 3)))[:-9], "NumPy cannot read"),
        (npz(templates=np.ones((2, 3)), start=[1, 2]), "both"),
        (npz(templates=np.zeros((1000, 1000))), "unpacked"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(data, reason, monkeypatch):
    monkeypatch.setattr(own_files, "MAX_BYTES", 1 << 20)
    with pytest.raises(GaitError, match=reason):
        read_own_file(BytesIO(data))


SAMPLES = [b"recording,start,a\n1,5,0.5\n1,40,1.5\n", npz(templates=np.ones((2, 3)))]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.sampled_from(SAMPLES), st.floats(0, 1), st.binary(max_size=4))
def test_a_damaged_file_is_read_or_refused(sample, share, patch):
    at = int(share * len(sample))
    try:
        found = read_own_file(BytesIO(sample[:at] + patch + sample[at + len(patch) :]))
    except GaitError:
        return
    assert np.isfinite(found.values).all()
