import csv
from io import BytesIO, StringIO

import numpy as np
import pytest

import gait_core
from gait_core.methods import METHODS, Method, load_model
from gait_core.reading import read_bytes
from portal.identification.handlers import compile_searches
from portal.identification.models import Extraction, GaitModel, Index
from portal.studies.models import Membership
from portal.studies.services import create_study
from tests.walks import walk_file, walk_files


@pytest.fixture
def created(api, run_jobs):
    def create(address, **body):
        response = api.post(address, body)
        assert response.status_code == 202, response.json()
        run_jobs()
        return response.json()["id"]

    return create


@pytest.fixture
def auxiliary(api, run_jobs):
    """Another study of the owner, with other walkers."""
    other = create_study(api.user, "Auxiliary")
    api.upload(other, {f"aux-{w}/{t}.npz": walk_file(w, t) for w in (7, 8, 9) for t in (0, 1)})
    run_jobs()
    return other


def test_every_method_fits_and_searches(study, imported, ids, created, search):
    imported(walk_files(3, 2))
    for name in METHODS:
        model = created("models/", study=study.pk, method=name)
        answer = search(recording=ids()["walker-01/0.npz"], model=model, explain=True)
        assert len(answer["matches"]) == 5
        if name != "ali":  # whose two features tell few people apart
            assert answer["matches"][0]["path"] == "walker-01/1.npz", name
        assert bool(answer["matches"][0]["components"]) == (name in ("signature", "components"))
        if METHODS[name].supervised:
            assert answer["model"]["saw_query_label"]


def test_impossible_requests_are_refused_before_they_are_queued(api, api_as, study, imported):
    assert api.post("models/", {"study": study.pk, "method": "raw"}).status_code == 400
    imported(walk_files(1, 2))
    for body, cause in [
        ({"method": "magic"}, "no method"),
        ({"method": "mmc"}, "two labelled walkers"),
        ({"method": "signature", "parameters": {"size": 0}}, "size"),
        ({"method": "signature", "kind": "silhouette"}, "needs skeleton"),
        ({"method": "raw", "parameters": {"name": 1}}, "has no"),
        ({}, "either"),
    ]:
        assert cause in api.post("extractions/", {"study": study.pk, **body}).content.decode()
    assert api_as("viewer").post("models/", {"study": study.pk, "method": "raw"}).status_code == 403
    assert api.delete(f"models/{GaitModel.objects.get().pk}/").status_code == 400


def test_templates_download_with_their_walkers_and_takes(api, study, walks, created):
    extraction = api.get(f"extractions/{created('extractions/', study=study.pk, method='mmc')}/")
    model = load_model(api.get(f"models/{extraction.json()['model']}/export/").content)
    address = f"extractions/{extraction.json()['id']}/templates/"
    assert extraction.json()["download"].endswith(address)
    recording = api.patch(f"recordings/{walks['walker-02/1.npz']}/", {"walker": "=new"}).json()

    arrays = np.load(BytesIO(api.get(address).content))
    own = arrays["recording"] == recording["id"]
    cycles = gait_core.detect_cycles(read_bytes("walk.npz", walk_file(2, 1))[0])
    np.testing.assert_allclose(arrays["templates"][own], model.transform(cycles), atol=1e-3)
    assert set(zip(arrays["walker"][own], arrays["take"][own], strict=True)) == {
        ("=new", recording["take"])
    }
    header, *rows = csv.reader(StringIO(api.get(address, {"format": "csv"}).getvalue().decode()))
    numbers = [row[header.index("feature_0") :] for row in rows]
    np.testing.assert_array_equal(np.array(numbers, arrays["templates"].dtype), arrays["templates"])
    assert rows[own.argmax()][header.index("walker")] == "'=new"


def test_a_model_serves_another_study_only_for_those_who_read_both(
    api, api_as, study, walks, auxiliary, created, search, run_jobs
):
    model = created("models/", study=auxiliary.pk, method="signature")
    extraction = created("extractions/", study=study.pk, model=model)
    query = {"recording": walks["walker-01/0.npz"], "model": model}
    assert api.post("searches/", query).status_code == 202
    run_jobs()
    answer = search(**query)
    assert answer["matches"][0]["walker_label"] == "walker-01"
    assert (answer["model"]["saw_query"], answer["model"]["labelled_count"]) == (False, 6)

    editor = api_as("editor")
    assert editor.post("searches/", query).status_code == 400
    assert editor.post("extractions/", {"study": study.pk, "model": model}).status_code == 400
    for address in (f"models/{model}/export/", f"extractions/{extraction}/templates/"):
        assert editor.get(address).status_code == 404
    assert b"Auxiliary" not in editor.get(f"/studies/{study.pk}/models/").content
    Membership.objects.create(study=auxiliary, user=editor.user, role="viewer")
    assert search(editor, **query)["matches"] == answer["matches"]


@pytest.mark.parametrize("erased", ["recording", "study"])
def test_erasure_reaches_what_a_model_made_in_other_studies(
    api, study, walks, auxiliary, created, stored, run_jobs, erased
):
    own_files, model = stored(), created("models/", study=auxiliary.pk, method="mmc")
    created("extractions/", study=study.pk, model=model)
    api.post("searches/", {"recording": walks["walker-01/0.npz"], "model": model})
    run_jobs()
    assert len(stored() - own_files) == 2

    recording = auxiliary.recording_set.first().pk
    api.delete(f"recordings/{recording}/" if erased == "recording" else f"studies/{auxiliary.pk}/")
    assert (stored(), stored(auxiliary)) == (own_files, set())
    assert not Extraction.objects.exists()
    assert Index.objects.get().model == GaitModel.objects.get()
    run_jobs()
    refitted = [model.recording_count for model in GaitModel.objects.exclude(study=study)]
    assert refitted == ([5] if erased == "recording" else [])


def test_a_model_outlives_a_recording_that_it_never_saw(
    api, walks, imported, ids, run_jobs, search
):
    model = GaitModel.objects.get()
    imported({"new.npz": walk_file(0, 5)})
    api.delete(f"recordings/{ids()['new.npz']}/")
    assert not Index.objects.exists()
    run_jobs()
    answer = search(recording=walks["walker-00/0.npz"])
    assert (answer["model"]["id"], answer["searched"]) == (model.pk, 18)


def test_a_starting_worker_runs_each_compiled_distance_that_a_search_needs(
    study, imported, created, monkeypatch
):
    imported(walk_files(2, 1))
    for name in ("jiang", "jiang", "preis"):
        created("models/", study=study.pk, method=name)
    ran = []
    monkeypatch.setattr(Method, "distances", lambda self, *_: ran.append(type(self)))

    compile_searches()

    assert ran == [METHODS["jiang"]]
