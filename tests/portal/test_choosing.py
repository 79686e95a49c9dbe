"""A script's slip chooses or changes nothing, and what it asks for is found."""

import pytest

from portal.identification.models import Member
from portal.recordings.models import Recording
from tests.walks import walk_files


@pytest.fixture
def first(imported):
    imported(walk_files(3, 3))
    return Recording.objects.get(path="walker-00/0.npz")


def paths(api, query):
    return [one["path"] for one in api.get(f"recordings/?{query}").json()["results"]]


def test_a_field_that_a_correction_does_not_take_is_refused(api, study, first):
    answers = {
        "fps": api.patch(f"recordings/{first.pk}/", {"fps": 60}),
        "exclude": api.post(f"recordings/{first.pk}/exclusions/", {"frame": 60, "exclude": False}),
        "rate": api.post(f"studies/{study.pk}/overrides/", {"recordings": [first.pk], "rate": 60}),
        "walker": api.post(f"studies/{study.pk}/erase-recordings/", {"filter": {}, "walker": 1}),
    }
    for field, answer in answers.items():
        assert answer.status_code == 400
        assert f"Not fields: '{field}'" in answer.text
    assert Recording.objects.count() == 9


@pytest.mark.parametrize(
    "path", ["recordings/", "walkers/", "clusters/", "studies/{}/cycles/", "studies/{}/parameters/"]
)
def test_a_mistyped_filter_does_not_choose_everything(api, study, first, path):
    answer = api.get(path.format(study.pk), {"walker_label": "walker-00"})
    assert answer.status_code == 400
    assert "Not filters: walker_label." in answer.text
    assert api.get(path.format(study.pk), {"study": study.pk}).status_code == 200


def test_a_walkers_id_does_not_become_a_label(api, study, first):
    answer = api.patch(f"recordings/{first.pk}/", {"walker": first.walker_id})
    assert "not its id" in answer.json()["walker"][0]
    assert study.walker_set.count() == 3


def test_a_walker_is_found_by_its_whole_label(api, first):
    for label, found in {"walker-01": ["walker-01"], "walker-0": []}.items():
        assert [
            one["label"] for one in api.get(f"walkers/?label={label}").json()["results"]
        ] == found


def test_recordings_are_chosen_by_cluster_and_by_whom_they_resemble(api, study, first):
    cluster = Member.objects.get(recording=first).cluster_id
    assert paths(api, f"cluster={cluster}") == [f"walker-00/{take}.npz" for take in range(3)]

    Recording.objects.filter(name="2.npz").update(walker=None)
    assert paths(api, f"resembles={first.walker_id}") == ["walker-00/2.npz"]
    Recording.objects.filter(path="walker-01/2.npz").update(take=first.take)
    assert paths(api, f"resembles={first.walker_id}") == ["walker-00/2.npz", "walker-01/2.npz"]
