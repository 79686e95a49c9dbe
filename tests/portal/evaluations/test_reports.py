import csv
from io import BytesIO, StringIO
from statistics import mean, stdev

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from portal.evaluations.models import Evaluation
from portal.evaluations.reports.registry import REPORTS


def report_of(api, run, **query):
    report = api.get(f"evaluations/{run['id']}/report/", query).json()
    return {item["key"]: item for item in report["figures"] + report["tables"]}


def exported(api, run, **query):
    return list(csv.DictReader(StringIO(api.get(f"evaluations/{run['id']}/export/", query).text)))


def test_tables_and_curves_agree_with_the_cells(api, walks, evaluated):
    run = evaluated(repeats=3)
    areas = [row["roc_auc"] for row in run["results"] if row["method"] == "mmc"]
    table = exported(api, run, item="scores")
    assert [row["Method"] for row in table] == ["MMC", "Bone lengths", "Chance"]
    assert float(table[0]["ROC area"]) == pytest.approx(mean(areas))
    assert float(table[0]["ROC area SD"]) == pytest.approx(stdev(areas))
    assert float(table[2]["Rank-1"]) == 1 / 4

    curve = report_of(api, run)["roc"]["series"][0]
    assert np.trapezoid(curve["y"], curve["x"]) == pytest.approx(mean(areas), abs=0.01)
    points = [row for row in exported(api, run, item="roc") if row["Series"] == "MMC"]
    assert [float(row["True accept rate"]) for row in points] == curve["y"]
    assert [float(row["eer"]) for row in exported(api, run)] == [r["eer"] for r in run["results"]]


def test_a_joint_matters_by_what_is_lost_without_it(api, walks, evaluated):
    run = evaluated(experiment="missing-joints", methods=["mmc"])
    [row] = [r for r in run["results"] if r["landmarks"] == ["left_hand"]]
    [body] = report_of(api, run)["body-dbi"]["series"]
    assert body["y"][body["x"].index("left_hand")] == pytest.approx(100 - row["dbi_percent"])


def test_two_runs_are_overlaid_for_those_who_may_see_both(api, walks, evaluated):
    first, second = evaluated(), evaluated(methods=["raw", "mmc"], common_skeleton=True)
    series = report_of(api, first, against=second["id"])["roc"]["series"]
    assert [(one["name"], one["role"]) for one in series[:2]] == [
        (f"MMC, run {first['id']}", "result"),
        (f"MMC, run {second['id']}", "overlay"),
    ]
    assert series[0]["style"] == series[1]["style"]
    unlike = evaluated(experiment="clusterability")["id"]
    assert api.get(f"evaluations/{first['id']}/report/", {"against": unlike}).status_code == 400


def test_a_run_of_another_study_is_not_overlaid_for_outsiders(api_as, walks, evaluated):
    hidden, outsider = evaluated(), api_as("outsider")
    own = evaluated()["id"]
    theirs = outsider.post("studies/", {"name": "Theirs"}).json()["id"]
    Evaluation.objects.filter(pk=own).update(study=theirs)
    query = {"against": hidden["id"]}
    assert outsider.get(f"evaluations/{own}/report/").status_code == 200
    assert outsider.get(f"evaluations/{own}/report/", query).status_code == 400
    assert outsider.get(f"/evaluations/{own}/", query).status_code == 404


def test_an_experiment_without_a_report_has_a_table(api, walks, evaluated, monkeypatch):
    monkeypatch.delitem(REPORTS, "noise")
    report = report_of(api, evaluated(experiment="noise", options={"percents": [0, 50]}))
    assert list(report) == ["scores"]
    assert report["scores"]["headings"] == ["Method", "Noise", "Noise percent"]
    assert len(report["scores"]["rows"]) == 8


def test_a_users_text_stays_text(api, study, walks, evaluated):
    name = r"=1+1 <b>\input{x} 5% & _"
    count = sum(recording["cycle_count"] for recording in api.results("recordings/"))
    np.save(data := BytesIO(), np.random.default_rng(0).random((count, 3)))
    body = {"study": study.pk, "name": name, "file": SimpleUploadedFile("a.npy", data.getvalue())}
    api.post("own-methods/", body, format="multipart")
    run = evaluated(methods=[name])
    assert exported(api, run, item="scores")[0]["Method"] == f"'{name}"
    assert exported(api, run, item="roc")[0]["Series"] == f"'{name}"
    latex = api.get(f"evaluations/{run['id']}/export/", {"item": "scores", "format": "tex"}).text
    assert r"=1+1 \textless{}b\textgreater{}\textbackslash{}input\{x\} 5\% \& \_ & $0." in latex
    for page in (f"/evaluations/{run['id']}/", f"/studies/{study.pk}/evaluations/"):
        assert "1+1 &lt;b&gt;" in api.get(page).text
        assert "<b>" not in api.get(page).text
