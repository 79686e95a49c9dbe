import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from gait_core.errors import GaitError
from portal.recordings.labels import labels_in_path, labels_in_table, read_label_table
from portal.recordings.models import Recording
from tests.walks import walk_file, walk_files

GIST = "human3_normal2/human3_normal2_SkeletonData5.csv"
TABLE = "path,walker,take,site,time\nd/1.npz,Zoë-1,first,Hall,2026-03-31 14:05\n"
ROW = {
    "walker": "Zoë-1",
    "take": "first",
    "site": "Hall",
    "recorded_at": "2026-03-31T14:05:00+00:00",
}


@pytest.mark.parametrize(
    ("rule", "path", "expected"),
    [
        ("folders", "set/p1/1.txt", {"walker": "p1"}),
        ("folders", "1.txt", {}),
        ("none", "p1/1.txt", {}),
        ("human{walker}_normal{take}/*", f"gist/{GIST}", {"walker": "3", "take": "2"}),
        ("{walker}_{take}", GIST, {"walker": "human3", "take": "normal2"}),
        ("{walker}_*/*Data{sensor}", GIST, {"walker": "human3", "sensor": "5"}),
        ("{walker}_{take}.amc", "all/07/07_01.AMC", {"walker": "07", "take": "01"}),
        ("{walker}/{take}", "p1/2.txt", {"walker": "p1", "take": "2"}),
        ("{walker}/{take}.txt", "set/p1/2.txt", {"walker": "p1", "take": "2"}),
        ("subject{walker}/*", "p1/2.txt", {}),
        ("*a" * 60 + "{walker}b", "a" * 400, {}),
    ],
)
def test_labels_in_a_path(rule, path, expected):
    assert labels_in_path(rule, path) == expected


def test_a_sequence_of_images_is_tagged_by_its_own_folder():
    assert labels_in_path("folders", "person04/d2", True) == {"walker": "person04", "tag": "d2"}


@pytest.mark.parametrize("rule", ["folder", "{person}/*", "{walker}/{walker}"])
def test_a_bad_rule_is_refused_before_anything_is_queued(api, study, rule):
    response = api.upload(study, walk_files(1, 1), labels=rule)

    assert (response.status_code, list(response.json())) == (400, ["labels"])


@pytest.mark.parametrize(
    "data",
    [
        TABLE.encode(),
        TABLE.encode("utf-8-sig"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(",", ";").replace("\n", "\r\n").encode("cp1252"),
        TABLE.replace("Zoë-1", "Zoë-1\0\0").encode(),
        TABLE.replace("2026-03-31", "2026/03/31").encode("utf-16-be"),
        f"Our walks,,,,\n\n{TABLE},,,,\n".replace("path", '"Path"').replace("/", "\\").encode(),
    ],
)
def test_a_label_table_reads_the_same_however_it_was_saved(data):
    assert read_label_table(data) == {"d/1.npz": ROW}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,walker\na,b\n", "`path` column"),
        ("path,time\na,01/02/2026\n", "line 2: write the time '01/02/2026' year first"),
        ("path,walker\na,b\na,c\n", "line 3: a is listed before"),
        ("path,walker\na,b,c\n", "line 2: it has more cells"),
        ('path,walker\na,"b\nc,d\n', "line 3: a label runs over several lines"),
        ("path,subject\na,b\n", "line 1: no column is named walker"),
        ("path,walker,Walker\na,b,c\n", "line 1: two columns are named walker"),
    ],
)
def test_an_ambiguous_label_table_is_refused(text, cause):
    with pytest.raises(GaitError, match=cause):
        read_label_table(text.encode())


@pytest.mark.parametrize("path", ["Zoe\u0308/walk 1.npz", "Zoë/walk\xa01.npz"])
def test_a_table_finds_a_path_as_macos_spells_it(path):
    table = read_label_table("path,walker\nZoë/walk\xa01.npz,Zoë\n".encode())

    assert labels_in_table(table, [f"set/{path}"]) == {f"set/{path}": {"walker": "Zoë"}}


@pytest.mark.parametrize(
    ("rows", "paths", "walkers"),
    [
        (["C:\\lab\\a\\1.txt", "/lab/b/1.txt"], ["a/1.txt", "b/1.txt"], ["0", "1"]),
        (["a/1.txt", "b/1.txt"], ["1.txt"], [None]),
        (["a/1.txt"], ["a/1.txt", "1.txt"], ["0", None]),
        (["lab/aa/1.txt"], ["a/1.txt"], [None]),
    ],
)
def test_a_row_with_more_folders_labels_a_file_only_beyond_doubt(rows, paths, walkers):
    text = "path,walker\n" + "".join(f"{row},{number}\n" for number, row in enumerate(rows))

    found = labels_in_table(read_label_table(text.encode()), paths)

    assert [found.get(path, {}).get("walker") for path in paths] == walkers


def test_a_table_beats_the_fields_which_beat_the_folders(imported):
    table = SimpleUploadedFile("labels.csv", TABLE.encode())
    walks = {"set/d/1.npz": walk_file(0), "set/d/2.npz": walk_file(1)}

    job = imported(walks, label_table=table, site="Yard", recorded_at="2026-01-01T09:00:00Z")

    assert "The label table names 1 of 2 files." in job["log"]
    labelled = [(r.walker.label, r.site.name, r.recorded_at.month) for r in Recording.objects.all()]
    assert labelled == [("Zoë-1", "Hall", 3), ("d", "Yard", 1)]


def test_a_named_take_joins_one_walkers_files_across_uploads(imported):
    imported({"a_1/x.npz": walk_file(0, 0), "b_1/x.npz": walk_file(1)}, labels="{walker}_{take}/*")
    imported({"a_1/y.npz": walk_file(0, 1)}, labels="{walker}_{take}/*")

    takes = dict(Recording.objects.values_list("path", "take"))
    assert takes["a_1/x.npz"] == takes["a_1/y.npz"] != takes["b_1/x.npz"]


def test_the_preview_shows_what_an_upload_would_get(api, study):
    body = {"labels": "human{walker}_normal{take}", "paths": [GIST, "other.csv"]}

    preview = api.post(f"studies/{study.pk}/label-preview/", body).json()

    assert preview == {GIST: {"walker": "3", "take": "2"}, "other.csv": {}}
