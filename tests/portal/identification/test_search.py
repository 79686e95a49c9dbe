import csv
import json
from io import BytesIO, StringIO

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

import gait_core
from gait_core import formats
from gait_core.methods import load_model
from gait_core.reading import read_bytes
from gait_core.skeletons import COMPONENTS
from gait_core.synthetic import SyntheticWalker
from portal.identification.searching import match_cycles
from portal.studies import files
from portal.studies.models import AuditEntry
from portal.studies.services import create_study
from tests.walks import walk_file, walk_files, zipped

QUERY = "walker-01/0.npz"
OWN_OTHERS = {"walker-01/1.npz", "walker-01/2.npz"}


def cycles_in(data):
    return gait_core.detect_cycles(read_bytes("walk.npz", data)[0])


def accepted(answer):
    return {match["path"] for match in answer["matches"] if match["accepted"]}


def by_file(api, study, name, data, address="searches/", **more):
    body = {"study": study.pk, "file": SimpleUploadedFile(name, data), **more}
    return api.post(address, body, format="multipart")


def test_a_search_ranks_the_others_by_the_distances_of_the_downloaded_model(api, walks, search):
    answer = search(recording=walks[QUERY])

    model = load_model(api.get(f"models/{answer['model']['id']}/export/").content)
    pooled = {p: model.pool(model.transform(cycles_in(d))) for p, d in walk_files(6, 3).items()}
    query = pooled.pop(QUERY)
    expected = {path: np.linalg.norm(template - query) for path, template in pooled.items()}
    distances = [match["distance"] for match in answer["matches"]]
    assert {m["path"]: m["distance"] for m in answer["matches"]} == pytest.approx(
        expected, abs=1e-3
    )
    assert distances == sorted(distances)
    assert accepted(answer) == OWN_OTHERS
    assert (answer["model"]["saw_query"], answer["model"]["saw_query_label"]) == (True, False)


def test_the_take_of_the_query_is_left_out_even_before_the_index_follows(api, study, walks, search):
    same_take = [walks[QUERY], walks["walker-01/1.npz"]]
    api.post(f"studies/{study.pk}/join-takes/", {"recordings": same_take})
    for one in ({}, {"frame": 90}):
        found = {match["recording"] for match in search(recording=walks[QUERY], **one)["matches"]}
        assert found == set(walks.values()) - set(same_take)


def test_one_cycle_a_cluster_and_a_rate_each_change_the_question(api, walks, search):
    one = search(recording=walks[QUERY], frame=90, limit=2, explain=True)
    assert one["query"]["cycle_count"] == 1
    assert {match["path"] for match in one["matches"]} == OWN_OTHERS
    assert one["matches"][0]["components"].keys() == COMPONENTS.keys()
    assert np.median(one["genuine"]) < one["threshold"] < np.median(one["impostor"])
    assert np.shape(one["stride"]["positions"]) == (32, 20, 3)

    assert accepted(search(recording=walks[QUERY], accept="cluster")) == OWN_OTHERS
    assert accepted(search(recording=walks[QUERY], false_match_rate=0.5)) > OWN_OTHERS
    assert api.post("searches/", {"recording": walks[QUERY], "frame": 9999}).status_code == 400


@pytest.mark.parametrize("count", [1, 3])
def test_a_tiny_study_without_labels_answers_sensibly(imported, ids, search, count):
    tiny = {"a0.npz": walk_file(0, 0), "a1.npz": walk_file(0, 1), "b.npz": walk_file(1, 0)}
    imported(dict(list(tiny.items())[:count]))
    assert accepted(search(recording=ids()["a0.npz"])) == ({"a1.npz"} if count == 3 else set())
    assert not search(recording=list(ids().values())[-1])["matched"]


def test_a_file_finds_its_walker_and_leaves_nothing_behind(api, study, walks):
    before = set(files.path("").rglob("*"))
    for accept in ("threshold", "cluster"):
        data = zipped({"in/new.npz": walk_file(1, 7)})
        answer = by_file(api, study, "new.zip", data, accept=accept).json()
        assert accepted(answer) == {QUERY, *OWN_OTHERS}
        assert not answer["model"]["saw_query"]
    assert not by_file(api, study, "x.npz", walk_file(40), accept="cluster").json()["matched"]
    assert set(files.path("").rglob("*")) == before
    assert list(AuditEntry.objects.values_list("action", flat=True)) == ["searched"] * 3

    # The study holds this very walk, in these bytes and so also in another format.
    as_csv = formats.to_csv(read_bytes("walk.npz", walk_file(1, 0))[0])
    for name, data in (("same.npz", walk_file(1, 0)), ("same.csv", as_csv)):
        assert accepted(by_file(api, study, name, data).json()) == OWN_OTHERS

    standing = formats.to_npz(SyntheticWalker.random(1).walk(0.5))
    for name, data in {"a.bvh": b"", "b.zip": b"PK", "c.npz": standing}.items():
        refusal = by_file(api, study, name, data)
        assert refusal.status_code == 400
        assert name in refusal.json()["detail"]


def test_a_file_finds_a_recording_that_has_no_fingerprint(api, study, walks):
    """As one has in which the walker mostly stands."""
    study.recording_set.filter(path=QUERY).update(fingerprint=b"")

    assert QUERY in accepted(by_file(api, study, "new.npz", walk_file(1, 7)).json())


def test_a_search_stays_in_its_study_and_among_its_members(api, api_as, walks, run_jobs, search):
    other = create_study(api.user, "Other")
    api.upload(other, {"twin.npz": walk_file(1, 9)})
    run_jobs()
    answer = search(api_as("viewer"), recording=walks[QUERY])
    assert {match["recording"] for match in answer["matches"]} < set(walks.values())
    assert api.post("searches/", {"recording": walks[QUERY], "study": other.pk}).status_code == 400

    outsider = api_as("outsider")
    refusals = [outsider.post("searches/", {"recording": pk}) for pk in (walks[QUERY], 9999)]
    assert {refusal.status_code for refusal in refusals} == {400}
    assert outsider.get("traces/", {"recording": walks[QUERY]}).status_code == 400
    assert outsider.get(f"recordings/{walks[QUERY]}/stride/").status_code == 404


def test_loose_cycles_match_one_recording_a_person(study, imported, django_assert_num_queries):
    assert match_cycles(study, cycles_in(walk_file(1, 7))) == []
    imported(walk_files(6, 3))
    with django_assert_num_queries(3):
        matches = match_cycles(study, cycles_in(walk_file(1, 7))[:2])
    assert [match.accepted for match in matches] == [True, False, False]
    assert matches[0].walker_label == "walker-01"
    assert len({match.walker for match in matches}) == 3


def test_a_trace_lists_times_and_sites_and_exports_them(api, study, walks, run_jobs):
    for path, site, time in [("walker-01/1.npz", "=Gate", "12"), ("walker-01/2.npz", "Hall", "09")]:
        api.patch(
            f"recordings/{walks[path]}/", {"site": site, "recorded_at": f"2026-05-01T{time}:00"}
        )
    hall = api.results("sites/", study=study.pk)[1]
    api.patch(f"sites/{hall['id']}/", {"latitude": 49.2, "longitude": 16.6})
    run_jobs()

    def trace(**more):
        return api.get("traces/", {"recording": walks[QUERY], **more})

    answer = trace().json()
    assert [match["site_name"] for match in answer["matches"]] == ["Hall", "=Gate"]
    assert trace(false_match_rate=0.5).json()["accepted_count"] > answer["accepted_count"] == 2
    rows = list(csv.DictReader(StringIO(trace(format="csv").content.decode())))
    assert [(row["site"], row["latitude"]) for row in rows] == [("Hall", "49.2"), ("'=Gate", "")]
    features = json.load(BytesIO(trace(format="geojson").content))["features"]
    point = {"type": "Point", "coordinates": [16.6, 49.2]}
    assert [feature["geometry"] for feature in features] == [point, None]
    assert AuditEntry.objects.filter(action="traced").count() == 4
    assert AuditEntry.objects.filter(action="exported").count() == 2

    whole = api.get("traces/", {"cluster": answer["query"]["cluster"], "accept": "cluster"}).json()
    assert [match["path"] for match in whole["matches"]][2:] == [QUERY]
    assert by_file(api, study, "new.npz", walk_file(1, 7), "traces/").json()["accepted_count"] == 3
