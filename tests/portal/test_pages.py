"""What the server decides about the Study, Recording and Jobs pages."""

import re

import pytest
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from portal.recordings.models import Recording
from tests.walks import walk_files


@pytest.fixture
def paths(study, imported):
    job = imported(walk_files(2, 1), site="Hall")["id"]
    lists = [f"/studies/{study.pk}/{name}" for name in ("", "labels/", "files/")]
    return [*lists, f"/recordings/{Recording.objects.first().pk}/", f"/jobs/{job}/"]


def test_only_members_see_a_study(api_as, study, paths):
    outsider, viewer = api_as("outsider"), api_as("viewer")
    for path in paths:
        assert Client().get(path).url.startswith("/login/")
        assert outsider.get(path).status_code == 404
        assert viewer.get(path).status_code == 200
    for path in ("/", "/jobs/", f"/jobs/?study={study.pk}"):
        assert f">{study.name}<" not in outsider.get(path).text
        assert f">{study.name}<" in viewer.get(path).text


def test_a_viewer_is_offered_no_edits(api_as, paths):
    viewer, editor = api_as("viewer"), api_as("editor")
    for path in [*paths, "/jobs/"]:
        assert "data-api" not in viewer.get(path).text
        assert "data-api" in editor.get(path).text


def test_queries_do_not_grow_with_the_study(api, imported, paths):
    def query_counts():
        for path in ["/", "/jobs/", *paths]:
            with CaptureQueriesContext(connection) as queries:
                api.get(path)
            yield len(queries)

    before = list(query_counts())
    imported(walk_files(5, 3), site="Yard")
    assert list(query_counts()) == before


@pytest.mark.parametrize(
    "query",
    [
        "walker=x",
        "status=x",
        "page=99",
        "page=x",
        "sort=x",
        "q=%00",
        f"walker={10**30}",
        "job=x",
        "cluster=x",
        "resembles=x",
        "resembles=0",
    ],
)
def test_a_mistyped_address_is_no_error(api, paths, query):
    for path in ["/", "/jobs/", *paths]:
        assert api.get(f"{path}?{query}").status_code == 200


def test_a_filter_that_cannot_be_read_lists_nothing(api, paths):
    assert "Nothing matches" in api.get(f"{paths[0]}?walker=x").text


def test_a_viewer_of_a_study_can_export_its_walkers(api_as, paths):
    assert "/export/" in api_as("viewer").get(paths[1]).text


def test_recordings_sort_by_a_column(api, paths):
    text = api.get(f"{paths[0]}?sort=-walker").text
    assert text.index("walker-01/0.npz") < text.index("walker-00/0.npz")


def test_a_queued_job_offers_cancel_and_the_page_follows_it(api, study):
    job = api.upload(study, walk_files(1, 1)).json()["job"]
    assert f"jobs/{job}/cancel/" in api.get("/jobs/").text
    assert "data-poll" in api.get(f"/studies/{study.pk}/").text
    api.post(f"jobs/{job}/cancel/")
    assert f"jobs/{job}/rerun/" in api.get("/jobs/").text
    assert "data-poll" not in api.get(f"/studies/{study.pk}/").text


def test_a_recordings_neighbours_and_way_back_keep_the_lists_filter(api, study, imported):
    imported(walk_files(2, 2))
    first, last = Recording.objects.filter(name="0.npz")
    assert (
        f'href="/recordings/{first.pk}/?q=0.npz"' in api.get(f"/studies/{study.pk}/?q=0.npz").text
    )
    text = api.get(f"/recordings/{first.pk}/?q=0.npz").text
    assert f'rel="next" href="/recordings/{last.pk}/?q=0.npz"' in text
    assert f'class="back" href="/studies/{study.pk}/?q=0.npz"' in text


def test_only_a_pages_own_nonce_lets_anything_inline_run(api):
    page, docs = api.get("/"), api.get("docs/")
    [nonce] = re.findall(r'nonce="([\w-]+)"', page.text)

    def policy(response):
        return set(response["Content-Security-Policy"].split("; "))

    assert {"default-src 'self'", f"script-src 'self' 'nonce-{nonce}'"} <= policy(page)
    assert "unsafe" not in page["Content-Security-Policy"]
    assert {rule for rule in policy(docs) if "unsafe" in rule} == {
        "style-src 'self' 'unsafe-inline'"
    }
    assert "default-src 'self'" in policy(docs)
