import zipfile
from io import BytesIO

import pytest

from portal import limits
from portal.recordings.models import Recording, SourceFile
from portal.studies import files
from tests.walks import walk_file, walk_files, zipped

ASF = b""":version 1.10
:units
 length 0.45
 angle deg
:root
 order TX TY TZ RX RY RZ
 axis XYZ
:bonedata
 begin
  name lfemur
  direction 0 -1 0
  length %d
  axis 0 0 0 XYZ
  dof rx
 end
:hierarchy
 begin
  root lfemur
 end
"""
AMC = b":DEGREES\n" + b"".join(
    b"%d\nroot 0 17 %d 0 0 0\nlfemur %d\n" % (frame, frame, frame) for frame in range(1, 6)
)


def outcomes(api, job):
    return {file["path"]: file["outcome"] for file in api.results("files/", job=job["id"])}


def test_a_zip_becomes_recordings_labelled_by_folder(api, study, imported):
    job = imported({"walks.zip": zipped(walk_files(3, 2) | {"loose.npz": walk_file(7)})})

    assert (job["state"], job["progress"], job["result"]["recordings"]) == ("succeeded", 1, 7)
    recordings = {one["path"]: one for one in api.results("recordings/", study=study.pk)}
    assert recordings["loose.npz"]["walker"] is None
    one = recordings["walker-02/1.npz"]
    assert (one["name"], one["walker_label"], one["frame_count"]) == ("1.npz", "walker-02", 180)
    assert one["cycle_count"] >= 4
    assert len({one["take"] for one in recordings.values()}) == 7
    assert len(api.results("walkers/", study=study.pk)) == 3


def test_originals_are_kept_unchanged_and_the_upload_is_not(api, study, imported):
    imported({"a/walk.npz": walk_file()})

    recording = Recording.objects.get()
    assert api.get(f"recordings/{recording.pk}/export/?format=original").content == walk_file()
    assert files.names_in(f"{study.folder}/incoming") == []


def test_each_bad_file_fails_alone_with_its_cause(api, imported):
    good = zipped({"w/good.npz": walk_file(), "w/notes.md": b"# Notes", "__MACOSX/w/._a.npz": b"0"})
    job = imported(
        {
            "good.zip": good,
            "broken.zip": good[: len(good) // 2],
            "empty.bvh": b"",
            "cut.npz": walk_file(1)[:5000],
            "letter.txt": b"Dear colleague,\nhere are the walks.\n",
            "photo.pdf": b"%PDF",
        }
    )

    assert outcomes(api, job) == {
        "w/good.npz": "imported",
        **dict.fromkeys(["w/notes.md", "__MACOSX/w/._a.npz"], "skipped"),
        **dict.fromkeys(
            ["broken.zip", "empty.bvh", "cut.npz", "letter.txt", "photo.pdf"], "failed"
        ),
    }
    reasons = {file["path"]: file["reason"] for file in job["result"]["files"]}
    assert "cut short" in reasons["broken.zip"]
    assert "empty" in reasons["empty.bvh"]
    assert "not motion data" in reasons["letter.txt"]


def test_a_damaged_member_costs_no_other(api, imported):
    data = bytearray(zipped({"a.npz": walk_file(0), "b.npz": walk_file(1)}))
    data[2000:2100] = bytes(100)

    job = imported({"walks.zip": bytes(data)})

    assert outcomes(api, job) == {"a.npz": "failed", "b.npz": "imported"}


def test_the_same_bytes_are_a_duplicate_in_one_upload_and_in_the_next(api, imported):
    first = imported({"a/1.npz": walk_file(), "a/2.npz": walk_file()})
    second = imported({"b/1.npz": walk_file()})

    assert outcomes(api, first) == {"a/1.npz": "imported", "a/2.npz": "duplicate"}
    assert second["result"]["files"][0]["reason"] == "The same bytes as a/1.npz."
    assert Recording.objects.count() == 1


def test_an_amc_waits_for_its_own_skeleton(api, imported):
    job = imported({"07/07_01.amc": AMC}, site="Hall")
    imported({"08/08.asf": ASF % 9})
    assert outcomes(api, job) == {"07/07_01.amc": "waiting"}

    imported({"07/07.asf": ASF % 7})

    assert outcomes(api, job) == {"07/07_01.amc": "imported"}
    recording = Recording.objects.get()
    assert (recording.walker.label, recording.site.name) == ("07", "Hall")
    assert recording.source.skeleton.path == "07/07.asf"


def test_a_waiting_amc_can_be_sent_again_with_its_skeleton(imported):
    imported({"walks/07_01.amc": AMC})

    imported({"07/07.asf": ASF % 7, "07/07_01.amc": AMC})

    assert Recording.objects.get().walker.label == "07"
    assert not SourceFile.objects.filter(outcome="waiting").exists()


def test_skeletons_of_one_name_stay_with_their_walkers(imported):
    imported({"rig.asf": ASF % 7}, walker="short")
    imported({"rig.asf": ASF % 9}, walker="tall")

    imported({"rig.amc": AMC}, walker="short")

    assert Recording.objects.get().source.skeleton.walker_label == "short"


@pytest.mark.parametrize("path", ["../up.npz", "/etc/walk.npz", "C:\\walk.npz", "a/../../b.npz"])
def test_a_path_that_leaves_the_folder_is_refused(imported, path):
    result = imported({"walks.zip": zipped({path: walk_file()})})["result"]

    assert (result["failed"], result["recordings"]) == (1, 0)
    assert "leaves" in result["files"][0]["reason"]


def test_a_zip_that_unpacks_to_far_more_than_its_size_is_refused_unread(imported):
    with (
        zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive,
        archive.open("zeros.txt", "w") as member,
    ):
        for _ in range(210):
            member.write(bytes(1 << 20))

    assert (
        "unpacks to 210 MB" in imported({"b.zip": data.getvalue()})["result"]["files"][0]["reason"]
    )


def test_a_file_past_the_limit_is_refused(imported, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1000)

    assert "limit" in imported({"a.npz": walk_file()})["result"]["files"][0]["reason"]


def test_thousands_of_files_each_get_an_outcome(imported):
    many = {f"deep/er/{number}/notes.md": b"x" for number in range(3000)}

    result = imported({"many.zip": zipped(many | walk_files(1, 2))})["result"]

    assert (result["skipped"], result["imported"]) == (3000, 2)


def test_hundreds_of_files_fit_in_one_request(imported):
    assert imported({f"a/{n}.md": b"x" for n in range(300)})["result"]["skipped"] == 300


def test_a_cancelled_import_reruns_with_nothing_doubled(api, study, run_jobs, monkeypatch):
    from portal.workflows.ingest import job as importing

    job = api.upload(study, walk_files(3, 2)).json()["job"]
    monkeypatch.setattr(importing, "BATCH_FILES", 2)
    with monkeypatch.context() as patch:
        patch.setattr(importing.Run, "progress", lambda *_: api.post(f"jobs/{job}/cancel/"))
        run_jobs()
    assert Recording.objects.count() == 2

    api.post(f"jobs/{job}/rerun/")
    run_jobs()

    assert sorted(SourceFile.objects.values_list("path", flat=True)) == list(walk_files(3, 2))
    assert Recording.objects.count() == 6


def test_a_full_disk_fails_the_job_and_a_rerun_finishes_it(api, study, run_jobs, monkeypatch):
    def no_space(*_):
        raise OSError(28, "No space left on device")

    job = api.upload(study, walk_files(1, 2)).json()["job"]
    with monkeypatch.context() as patch:
        patch.setattr(files, "write", no_space)
        run_jobs(may_fail=True)
        assert api.upload(study, walk_files(1, 1)).status_code == 507
    assert "No space left" in api.get(f"jobs/{job}/").json()["error"]

    api.post(f"jobs/{job}/rerun/")
    run_jobs()

    assert Recording.objects.count() == 2
