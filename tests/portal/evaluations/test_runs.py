import pytest

import gait_core
from gait_core.experiments import EXPERIMENTS, Dataset, Evaluation, Request, Walk
from gait_core.reading import read_bytes
from portal.evaluations import handlers, inputs, launching, running
from portal.evaluations.models import Result
from portal.jobs import runner
from portal.jobs.models import Job
from portal.studies.models import Membership
from portal.studies.services import create_study
from tests.walks import walk_file, walk_files


def run_next_job():
    runner.execute(runner.claim(Job.objects.filter(state="queued").earliest("id").pk))


def other_study(api, run_jobs, files):
    other = create_study(api.user, "Another study")
    api.upload(other, files)
    run_jobs()
    return other


def strangers():
    return {f"other-{w}/{take}.npz": walk_file(w, take) for w in (20, 21, 22) for take in (0, 1)}


def test_a_study_alone_is_enough(api, study, walks, run_jobs):
    launched = api.post("evaluations/", {"study": study.pk})
    run_jobs()
    run = api.get(f"evaluations/{launched.json()['id']}/").json()
    assert launched.status_code == 202
    assert api.get(f"jobs/{launched.json()['job']}/").json()["state"] == "succeeded"
    assert [row["method"] for row in run["results"]] == run["methods"]
    assert all(row["roc_auc"] > 0.5 and row["error"] is None for row in run["results"])


def test_the_experiments_are_listed(api):
    listed = {one["name"]: one for one in api.results("experiments/")}
    assert list(listed) == list(EXPERIMENTS)
    assert "mmc" in listed["paper-suite"]["default_methods"]["skeleton"]


def test_the_numbers_are_those_of_the_library_on_the_same_files(walks, evaluated):
    cycles = {}
    for path, data in walk_files(6, 2).items():
        found = gait_core.detect_cycles(read_bytes(path, data)[0])
        cycles[Walk(path, path.split("/")[0], len(found), name=path)] = found
    request = Request(methods=["mmc", "bone-lengths"], repeats=2, seed=7)
    expected = Evaluation(request, Dataset.of(cycles)).rows()
    rows = evaluated(repeats=2, seed=7)["results"]
    assert [row["roc_auc"] for row in rows] == pytest.approx([row["roc_auc"] for row in expected])
    assert rows != evaluated(repeats=2, seed=8)["results"]


def test_the_order_of_upload_changes_no_number(api, walks, evaluated, run_jobs):
    other = create_study(api.user, "Backwards")
    for path, data in reversed(walk_files(6, 2).items()):
        api.upload(other, {path: data})
    run_jobs()
    noise = {"experiment": "noise", "options": {"percents": [30]}}
    assert evaluated(study=other.pk, **noise)["results"] == evaluated(**noise)["results"]


def test_a_run_records_what_it_did(api, study, walks, evaluated):
    run = evaluated(
        learning_walkers=2, evaluation_walkers=3, seed=5, parameters={"mmc": {"variance": 1}}
    )
    walkers = {walker["id"] for walker in api.results("walkers/")}
    [split] = run["splits"]
    assert run["recordings"] == [recording["id"] for recording in api.results("recordings/")]
    assert len({*split["learning_ids"], *split["evaluation_ids"]} & walkers) == 5
    assert (run["seed"], run["parameters"]) == (5, {"mmc": {"variance": 1}})
    assert run["version"]
    assert "walker-0" not in str(run)


@pytest.mark.parametrize("experiment", EXPERIMENTS)
def test_every_experiment_runs_and_has_a_table(api, imported, evaluated, experiment):
    imported(walk_files(4, 4, duration_s=4))
    run = evaluated(
        experiment=experiment, methods=EXPERIMENTS[experiment].defaults("skeleton")[-1:]
    )
    assert len(run["results"]) == run["cell_count"]
    assert any(row["error"] is None for row in run["results"])
    for part in run["parts"]:
        report = api.get(f"evaluations/{run['id']}/report/", {"part": part}).json()
        keys = [item["key"] for item in report["figures"] + report["tables"]]
        assert report["tables"][0]["rows"]
        assert len(set(keys)) == len(keys)
        assert api.get(f"/evaluations/{run['id']}/", {"part": part}).status_code == 200


def test_a_subset_is_chosen_by_ids_or_by_a_filter(api, study, walks, evaluated):
    ids = [recording["id"] for recording in api.results("recordings/")][:8]
    api.post(f"studies/{study.pk}/relabel/", {"recordings": ids, "tag": "indoors"})
    by_ids, by_tag = evaluated(recordings=ids), evaluated(filter={"tag": "indoors"})
    assert by_ids["recordings"] == by_tag["recordings"] == ids
    assert by_tag["results"][0]["evaluation_walkers"] == 2


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ({"methods": ["nope"]}, "no method 'nope'"),
        ({"experiment": "nope"}, "no experiment 'nope'"),
        ({"learning_walkers": 9, "evaluation_walkers": 55}, "too few walkers"),
        ({"repeats": 0}, "repeats"),
        ({"repeat": 5}, "Not fields: 'repeat'"),
        ({"filter": {"tag": "none such"}}, "Too few walkers"),
        ({"filter": {"tags": "a"}}, "Not filters"),
        ({"recordings": [999_999]}, "not in the study"),
        ({"options": {"percents": [1]}}, "percents"),
        ({"parameters": {"mmc": {"variance": "all"}}}, "variance"),
    ],
)
def test_an_impossible_request_is_refused_without_loading(walks, launch, monkeypatch, body, reason):
    monkeypatch.setattr(inputs, "cycles_of", None)
    response = launch(**body)
    assert response.status_code == 400
    assert reason in str(response.json())
    assert not Job.objects.filter(kind="evaluation").exists()


@pytest.mark.parametrize("limit", ["MAX_CYCLES", "MAX_PAIRS"])
def test_an_oversized_request_is_refused(walks, launch, monkeypatch, limit):
    monkeypatch.setattr(launching, limit, 10)
    assert "Choose" in launch().json()["detail"]


def test_results_appear_as_they_finish_and_a_rerun_does_the_rest(
    api, walks, launch, evaluated, run_jobs, monkeypatch
):
    whole = evaluated(repeats=3)["results"]
    launched = launch(repeats=3).json()
    run_next_job()
    run_next_job()
    api.post(f"jobs/{launched['job']}/cancel/")
    assert api.get(f"evaluations/{launched['id']}/").json()["results"] == whole[:2]

    Result.objects.filter(evaluation=launched["id"], position=0).delete()
    ran, run = [], running.Runner.run
    monkeypatch.setattr(running.Runner, "run", lambda self, at: ran.append(at) or run(self, at))
    api.post(f"jobs/{launched['job']}/rerun/")
    run_jobs()
    assert ran == [0, 2, 3, 4, 5]
    assert api.get(f"evaluations/{launched['id']}/").json()["results"] == whole


def test_a_worker_loads_each_recording_once(walks, evaluated, monkeypatch):
    loaded, load = [], inputs.cycles_of
    monkeypatch.setattr(inputs, "cycles_of", lambda one: loaded.append(one.pk) or load(one))
    monkeypatch.setattr(handlers, "MOST_JOBS", 3)
    assert len(evaluated(repeats=5)["results"]) == 10
    assert Job.objects.filter(kind="evaluation-cells").count() == 3
    assert len(loaded) == 12


def test_learning_on_another_study(api, api_as, walks, evaluated, launch, run_jobs):
    other = other_study(api, run_jobs, strangers())
    run = evaluated(learning_study=other.pk)
    theirs = [walker["id"] for walker in api.results("walkers/", study=other.pk)]
    assert sorted(run["splits"][0]["learning_ids"]) == sorted(theirs)
    assert run["results"][0]["evaluation_walkers"] == 6

    editor = api_as("editor")
    seen = editor.get(f"evaluations/{run['id']}/").json()
    assert seen["learning_recordings"] == seen["splits"][0]["learning_ids"] == []
    assert other.name not in editor.get(f"/evaluations/{run['id']}/").text
    assert launch(editor, learning_study=other.pk).status_code == 400
    membership = Membership.objects.create(study=other, user=editor.user, role="viewer")
    job = launch(editor, learning_study=other.pk).json()["job"]
    membership.delete()
    run_jobs(may_fail=True)
    assert "no longer a member" in api.get(f"jobs/{job}/").json()["error"]


def test_viewers_read_and_outsiders_get_nothing(api, api_as, study, walks, evaluated, launch):
    path = f"evaluations/{evaluated()['id']}/"
    viewer, outsider = api_as("viewer"), api_as("outsider")
    for address in (
        path,
        f"{path}report/",
        f"{path}export/",
        f"/{path}",
        f"/studies/{study.pk}/evaluations/",
    ):
        assert (viewer.get(address).status_code, outsider.get(address).status_code) == (200, 404)
    assert outsider.results("evaluations/") == []
    assert launch(viewer).status_code == viewer.delete(path).status_code == 403
    assert api.delete(path).status_code == 204
    assert not Result.objects.exists()


def test_a_changed_recording_makes_a_run_stale_and_a_new_name_does_not(
    api, walks, evaluated, imported
):
    path = f"evaluations/{evaluated()['id']}/"
    first = api.results("recordings/")[0]
    api.patch(f"walkers/{first['walker']}/", {"label": "renamed"})
    imported(strangers())
    assert api.get(path).json()["stale"] is False
    api.patch(f"recordings/{first['id']}/", {"walker": ""})
    assert api.get(path).json()["stale"] is True
    assert "is stale" in api.get(f"{path}export/", {"item": "scores", "format": "tex"}).text


def test_a_run_does_not_mix_old_and_new_cycles(api, walks, launch, run_jobs):
    job = launch().json()["job"]
    recording = api.results("recordings/")[0]["id"]
    frame = api.get(f"recordings/{recording}/gait/").json()["cycles"][0]["start"]
    api.post(f"recordings/{recording}/exclusions/", {"frame": frame, "excluded": True})
    run_jobs(may_fail=True)
    assert "have changed" in api.get(f"jobs/{job}/").json()["error"]


def test_erasure_makes_runs_stale_in_every_study_and_stops_unfinished_ones(
    api, walks, evaluated, launch, run_jobs
):
    other = other_study(api, run_jobs, strangers())
    finished, untouched = evaluated(learning_study=other.pk), evaluated()
    unfinished = launch(learning_study=other.pk, repeats=3).json()
    run_next_job()
    run_next_job()
    api.delete(f"walkers/{api.results('walkers/', study=other.pk)[0]['id']}/")
    run_jobs(may_fail=True)
    assert "erased" in api.get(f"jobs/{unfinished['job']}/").json()["error"]
    assert len(api.get(f"evaluations/{unfinished['id']}/").json()["results"]) == 2

    api.delete(f"studies/{other.pk}/")
    after = api.get(f"evaluations/{finished['id']}/").json()
    assert "erased" in after["stale_reason"]
    assert after["results"] == finished["results"]
    assert api.get(f"/evaluations/{finished['id']}/").status_code == 200
    assert api.get(f"evaluations/{untouched['id']}/").json()["stale"] is False
