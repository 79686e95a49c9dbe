import csv
from dataclasses import replace
from io import BytesIO, StringIO

import numpy as np
import pytest
from asgiref.sync import async_to_sync, sync_to_async

from gait_core import formats
from gait_core.reading import read_bytes
from gait_core.skeletons import Skeleton
from gait_core.synthetic import SyntheticWalker
from portal.jobs.runner import Run
from portal.recordings.models import Recording
from tests.walks import walk_file, walk_files


@pytest.fixture
def recording(imported):
    imported({"a/walk.npz": walk_file()})
    return Recording.objects.get()


def gait(api, recording):
    return api.get(f"recordings/{recording.pk}/gait/").json()


def cadence(api, recording):
    return next(p["value"] for p in gait(api, recording)["parameters"] if p["name"] == "cadence")


def override(api, run_jobs, recording, **overrides):
    body = {"recordings": [recording.pk], **overrides}
    job = api.post(f"studies/{recording.study_id}/overrides/", body).json()["job"]
    run_jobs(may_fail=True)
    recording.refresh_from_db()
    return api.get(f"jobs/{job}/").json()


def test_a_window_of_frames_is_that_part_of_the_file(api, recording):
    [motion] = read_bytes("walk.npz", walk_file())

    window = api.get(f"recordings/{recording.pk}/frames/?start=170&count=50").json()

    np.testing.assert_allclose(window["positions"], motion.positions[170:], atol=1e-4)
    assert len(window["angles"]["left_knee"]) == 10


def test_a_new_rate_is_recomputed_and_can_be_taken_back(api, run_jobs, recording):
    before = cadence(api, recording)

    override(api, run_jobs, recording, fps=36)
    assert cadence(api, recording) == pytest.approx(before * 1.2, rel=0.02)

    override(api, run_jobs, recording, fps=None)
    assert (cadence(api, recording), recording.overrides) == (before, {})


def test_a_study_s_gait_parameters_download_as_one_table(api, study, imported):
    walker = SyntheticWalker()
    still = formats.to_npz(walker.walk(0.5))
    imported({"=a/walk.npz": formats.to_npz(walker.walk(8)), "b/short.npz": still}, site="Hall")

    def table(query=""):
        response = api.get(f"studies/{study.pk}/parameters/{query}")
        return list(csv.DictReader(StringIO(response.getvalue().decode())))

    walk, short = table()

    assert (walk["walker"], walk["site"], walk["tag"]) == ("'=a", "Hall", "")
    assert float(walk["stride_time_s"]) == pytest.approx(walker.stride_s, rel=0.03)
    assert float(walk["speed_m_per_s"]) == pytest.approx(walker.stride_m / walker.stride_s, 0.05)
    assert (short["cycles"], short["cadence_steps_per_min"]) == ("0", "")
    assert table("?q=short") == [short]


def test_rerunning_an_old_correction_does_not_undo_a_later_one(api, run_jobs, recording):
    old = override(api, run_jobs, recording, fps=36)
    override(api, run_jobs, recording, fps=33)

    api.post(f"jobs/{old['id']}/rerun/")
    run_jobs(may_fail=True)

    assert Recording.objects.get().overrides == {"fps": 33}


def test_a_correction_saved_meanwhile_is_kept_too(api, run_jobs, recording, monkeypatch):
    meanwhile = [{"revision": recording.revision + 100, "overrides": {"unit": "m"}}]
    monkeypatch.setattr(
        Run, "progress", lambda *_: meanwhile and Recording.objects.update(**meanwhile.pop())
    )

    override(api, run_jobs, recording, fps=36)

    assert (recording.overrides, recording.fps) == ({"unit": "m", "fps": 36}, 36)


def test_an_override_that_cannot_be_read_changes_nothing(api, run_jobs, recording):
    job = override(api, run_jobs, recording, mapping={"pelvis": ["no such joint"]})

    assert (job["state"], recording.overrides) == ("failed", {})
    assert "unchanged" in job["error"]
    assert gait(api, recording)["cycles"]


def test_an_excluded_cycle_stays_excluded_through_recomputing(api, run_jobs, recording):
    second = gait(api, recording)["cycles"][1]

    after = api.post(f"recordings/{recording.pk}/exclusions/", {"frame": second["start"]}).json()
    assert after["cycle_count"] == recording.cycle_count - 1

    override(api, run_jobs, recording, fps=33)
    [excluded] = [cycle for cycle in gait(api, recording)["cycles"] if cycle["excluded"]]
    assert excluded["start"] == pytest.approx(second["start"], abs=2)
    exported = np.load(BytesIO(api.get(f"studies/{recording.study_id}/cycles/").content))
    assert excluded["start"] not in exported["start"]


def test_a_saved_mapping_is_used_on_later_files_with_those_joints(api, study, imported):
    motion = SyntheticWalker.random(0).walk(6)
    joints = [f"m{number}" for number in range(len(motion.joints))]
    unnamed = formats.to_npz(replace(motion, skeleton=Skeleton(tuple(joints), (), {})))
    mapping = {landmark: [joint] for landmark, joint in zip(motion.joints, joints, strict=True)}
    api.post("mappings/", {"study": study.pk, "name": "Ours", "joints": joints, "mapping": mapping})

    imported({"walk.npz": unnamed})

    assert Recording.objects.get().cycle_count >= 4


def test_the_exemplar_filter_rejects_unlike_cycles_with_a_reason(api, study, imported, run_jobs):
    imported(walk_files(2, 1))
    exemplar, other = Recording.objects.all()
    body = {"recording": exemplar.pk, "frame": 90, "max_distance": 0.0001}

    api.post(f"studies/{study.pk}/exemplar/", body)
    run_jobs()
    assert list(Recording.objects.values_list("cycle_count", flat=True)) == [1, 0]
    assert "exemplar" in gait(api, other)["rejected"][1]["reason"]

    api.post(f"studies/{study.pk}/exemplar/", {"recording": None})
    run_jobs()
    assert Recording.objects.last().cycle_count == other.cycle_count


def test_relabel_rename_and_merge(api, study, imported):
    imported(walk_files(3, 2))
    first, second, third = (walker["id"] for walker in api.results("walkers/"))

    api.post(f"studies/{study.pk}/relabel/", {"filter": {"q": "walker-00/1"}, "walker": "new"})
    assert api.post(f"walkers/{third}/merge/", {"into": second}).status_code == 204
    assert api.patch(f"walkers/{first}/", {"label": "new"}).status_code == 400
    api.patch(f"walkers/{first}/", {"label": "renamed"})

    counts = {walker["label"]: walker["recording_count"] for walker in api.results("walkers/")}
    assert counts == {"new": 1, "renamed": 1, "walker-01": 4}


@pytest.mark.parametrize("mistake", [{"wakler": "7"}, {"walker": ""}])
def test_a_mistaken_filter_chooses_nothing(api, study, recording, mistake):
    response = api.post(f"studies/{study.pk}/erase-recordings/", {"filter": mistake})

    assert (response.status_code, Recording.objects.count()) == (400, 1)


def test_two_views_of_one_walk_become_one_take_until_separated(api, study, imported):
    [motion] = read_bytes("walk.npz", walk_file())
    turned = replace(motion, positions=motion.positions[..., [2, 1, 0]] * [1, 1, -1])
    imported(walk_files(1, 2))

    imported({"other-view.npz": formats.to_npz(turned)})

    joined = api.results("recordings/", status="take-guessed")
    assert [one["path"] for one in joined] == ["walker-00/0.npz", "other-view.npz"]
    assert joined[0]["take"] == joined[1]["take"]
    api.post(f"studies/{study.pk}/separate-takes/", {"filter": {"take": joined[0]["take"]}})
    assert len({one["take"] for one in api.results("recordings/")}) == 3


def test_exported_cycles_keep_labels_as_text_and_numbers_as_numbers(api, study, imported):
    imported({"walk.npz": walk_file()}, walker="=1+1")

    arrays = np.load(BytesIO(api.get(f"studies/{study.pk}/cycles/").content))
    table = api.get(f"studies/{study.pk}/cycles/?format=csv").getvalue().decode()

    rows = list(csv.DictReader(StringIO(table)))
    assert (set(arrays["walker"]), rows[0]["walker"]) == ({"=1+1"}, "'=1+1")
    ankle = arrays["positions"][:, :, list(arrays["landmarks"]).index("left_ankle"), 1]
    np.testing.assert_allclose([float(r["left_ankle_y"]) for r in rows], ankle.ravel(), atol=1e-5)


def test_cycles_as_csv_are_made_as_they_are_sent(api, study, imported, monkeypatch):
    monkeypatch.setattr("portal.api.cycles.BATCH_RECORDINGS", 1)
    imported(walk_files(3, 1), tag='a "b", null')
    first, erased, last = (one["id"] for one in api.results("recordings/"))

    async def receive(response):
        parts = aiter(response)
        header = await anext(parts)
        await sync_to_async(api.delete)(f"recordings/{erased}/")
        return b"".join([header, *[part async for part in parts]])

    table = async_to_sync(receive)(api.get(f"studies/{study.pk}/cycles/?format=csv"))

    arrays = np.load(BytesIO(api.get(f"studies/{study.pk}/cycles/").content))
    _, *rows = csv.reader(StringIO(table.decode()))
    cycles, frames = arrays["positions"].shape[:2]
    assert {(int(row[0]), row[5]) for row in rows} == {(pk, 'a "b", null') for pk in (first, last)}
    assert [int(row[8]) for row in rows] == [*range(frames)] * cycles
    numbers = [float(cell or "nan") for row in rows for cell in row[9:]]
    np.testing.assert_allclose(numbers, arrays["positions"].ravel(), atol=6e-6)


@pytest.mark.parametrize("form", ["csv", "npz"])
def test_an_export_reads_back_as_the_recording(api, recording, form):
    exported = api.get(f"recordings/{recording.pk}/export/?format={form}").content

    [motion], [original] = read_bytes(f"a.{form}", exported), read_bytes("a.npz", walk_file())

    np.testing.assert_allclose(motion.positions, original.positions, atol=1e-5)
