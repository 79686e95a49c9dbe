import pytest

from gait_core.skeletons import BODY_LANDMARKS


@pytest.mark.usefixtures("walks")
def test_the_report_shows_every_rule_and_the_weights_on_a_body(api, evaluated):
    evaluation = evaluated(experiment="components", methods=["components", "gei"], repeats=1)
    rows = {row["rule"]: row for row in evaluation["results"]}
    report = api.get(f"evaluations/{evaluation['id']}/report/").json()
    figures = {figure["key"]: figure for figure in report["figures"]}

    scores = next(table["rows"] for table in report["tables"] if table["key"] == "scores")
    assert [row["values"][0]["mean"] for row in scores] == [row["rank1"] for row in rows.values()]
    assert len(scores) == 8 + 4 + 1
    starts = {series["name"]: series["y"][0] for series in figures["cmc-component-0"]["series"]}
    assert starts["Head"] == pytest.approx(rows["head"]["rank1"], abs=1e-4)
    on_body = dict(zip(BODY_LANDMARKS, figures["weights"]["series"][0]["y"], strict=True))
    assert on_body["left_ankle"] == rows["weighted"]["weights"]["left_lower_leg"]
    assert "derived" in figures["weights"]["caption"]
