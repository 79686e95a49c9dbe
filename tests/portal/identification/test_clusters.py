import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from portal.identification.models import GaitModel
from tests.walks import walk_file, walk_files


@pytest.fixture
def cluster_of(api, ids):
    return lambda path: api.results("clusters/", recording=ids()[path])[0]


def test_clusters_are_the_walkers_with_or_without_labels(api, study, imported, ids, cluster_of):
    imported(walk_files(6, 3), labels="none")
    summary = api.get(f"studies/{study.pk}/clustering/").json()
    assert (summary["cluster_count"], summary["scores"]) == (6, None)
    own = [ids()[f"walker-02/{take}.npz"] for take in range(3)]
    assert cluster_of("walker-02/0.npz")["recordings"] == own


def test_a_wrong_label_lowers_the_score_and_is_pointed_out(api, study, walks, run_jobs):
    assert api.get(f"studies/{study.pk}/clustering/").json()["scores"]["f_measure"] == 1
    api.patch(f"recordings/{walks['walker-00/0.npz']}/", {"walker": "walker-03"})
    run_jobs()
    scores = api.get(f"studies/{study.pk}/clustering/").json()["scores"]
    assert scores["f_measure"] == pytest.approx(2 * 16 / (18 + 19))
    (suspect,) = api.results("mislabelled/", study=study.pk)
    assert suspect["recording"] == walks["walker-00/0.npz"]
    assert suspect["likely_walker"] == api.results("walkers/", study=study.pk)[0]["id"]


def test_names_merges_and_splits_survive_a_refit(api, walks, imported, ids, cluster_of, run_jobs):
    named, merged, into, split, plain = (cluster_of(f"walker-0{n}/0.npz")["id"] for n in range(5))
    api.patch(f"clusters/{named}/", {"name": "Tall one"})
    api.post(f"clusters/{merged}/merge/", {"into": into})
    apart = api.post(f"clusters/{split}/split/", {"recordings": [walks["walker-03/2.npz"]]}).json()
    model = GaitModel.objects.get()
    imported({f"new-{walker}.npz": walk_file(walker, 5) for walker in (0, 1, 4, 7, 8, 9)})
    assert GaitModel.objects.get() != model

    assert (cluster_of("new-0.npz")["id"], cluster_of("new-0.npz")["name"]) == (named, "Tall one")
    assert {cluster_of(f"walker-0{n}/1.npz")["id"] for n in (1, 2)} == {into}
    assert cluster_of("walker-03/2.npz")["recordings"] == apart["recordings"]
    assert cluster_of("walker-03/0.npz")["id"] == split
    assert cluster_of("new-4.npz")["id"] == plain

    api.post(f"clusters/{apart['id']}/release/")
    run_jobs()
    assert cluster_of("walker-03/2.npz")["id"] == split


def test_decisions_that_make_no_sense_or_lack_the_role_are_refused(api, api_as, walks, cluster_of):
    own = cluster_of("walker-00/0.npz")
    address = f"clusters/{own['id']}/"
    for recordings in ([], own["recordings"], [walks["walker-01/0.npz"]]):
        assert api.post(f"{address}split/", {"recordings": recordings}).status_code == 400
    assert api.post(f"{address}merge/", {"into": own["id"]}).status_code == 400
    assert api_as("viewer").patch(address, {"name": "x"}).status_code == 403
    assert api_as("outsider").get(address).status_code == 404
    assert cluster_of("walker-00/0.npz") == own


def test_erasure_takes_a_walkers_cluster_and_their_label_in_any_name(
    api, study, walks, cluster_of, run_jobs
):
    names = {"walker-00": "Tall one", "walker-01": "Twin of walker-00", "walker-02": "Kept"}
    for walker, name in names.items():
        api.patch(f"clusters/{cluster_of(f'{walker}/0.npz')['id']}/", {"name": name})
    api.delete(f"walkers/{api.results('walkers/', study=study.pk)[0]['id']}/")
    api.delete(f"recordings/{walks['walker-02/0.npz']}/")
    assert [one["name"] for one in api.results("clusters/")] == ["", "Kept", "", "", ""]
    run_jobs()
    assert len(cluster_of("walker-02/1.npz")["pinned"]) == 2


def test_the_map_is_drawn_on_demand_and_marks_what_fits(api, study, walks, cluster_of, run_jobs):
    address = f"studies/{study.pk}/map/"
    api.patch(f"clusters/{cluster_of('walker-04/0.npz')['id']}/", {"name": "Tall one"})
    run_jobs()
    assert api.get(address).json()["job"]
    run_jobs()
    drawn = api.get(address, {"q": "tall"}).json()
    assert drawn["job"] is None
    assert sorted(drawn["recording"]) == sorted(walks.values())
    assert sorted(drawn["chosen"]) == [walks[f"walker-04/{take}.npz"] for take in range(3)]
    places = [complex(*place) for place in zip(drawn["x"], drawn["y"], strict=True)]
    for row, place in enumerate(places):
        nearest = sorted(range(len(places)), key=lambda other: abs(places[other] - place))[1]
        assert drawn["walker"][nearest] == drawn["walker"][row]


def test_query_counts_do_not_grow(api, study, imported, ids, cluster_of, run_jobs):
    def counts():
        pages = [f"/studies/{study.pk}/{page}/" for page in ("walkers", "search", "models")]
        lists = ["clusters/", "models/", "mislabelled/", f"studies/{study.pk}/map/"]
        own = f"/clusters/{cluster_of('walker-00/0.npz')['id']}/"
        for address in [*pages, *lists, own, f"traces/?recording={ids()['walker-00/0.npz']}"]:
            with CaptureQueriesContext(connection) as queries:
                assert api.get(address).status_code == 200
            yield address, len(queries)
        run_jobs()

    imported(walk_files(2, 2), site="Hall")
    small = dict(counts())
    imported(walk_files(6, 3), site="Gate")
    assert dict(counts()) == small
