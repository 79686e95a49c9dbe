"""A database of the first release opens whole."""

import math

import pytest
from django.core.management import call_command

from gait_core.sensors import replay
from gait_core.synthetic import SyntheticWalker
from portal.capture.models import Stream
from portal.capture.services import finish_tracks
from portal.identification.models import Cluster
from portal.jobs.models import Job
from tests.portal.furnishing import store_feed
from tests.walks import walk_files

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def upgrade():
    """Take the rows back to the first release's tables, and then forward."""

    def back_and_forth():
        try:
            for app in ("identification", "capture"):
                call_command("migrate", app, "0001", verbosity=0)
        finally:
            call_command("migrate", verbosity=0)

    return back_and_forth


def test_recordings_clusters_and_searches_outlast_the_migrations(api, imported, run_jobs, upgrade):
    imported(walk_files(3, 3))
    recordings = api.results("recordings/")
    Cluster.objects.update(number=0, name="Named")
    clusters = api.results("clusters/")

    def matches():
        return api.post("searches/", {"recording": recordings[0]["id"]}).json()["matches"]

    found = [(match["recording"], match["accepted"]) for match in matches()]

    upgrade()

    assert api.results("recordings/") == recordings
    assert api.results("clusters/") == [one | {"number": one["id"]} for one in clusters]
    assert [(match["recording"], match["accepted"]) for match in matches()] == found
    run_jobs()
    assert Job.objects.get(kind="index").state == "succeeded"  # it set the thresholds again
    assert [(match["recording"], match["accepted"]) for match in matches()] == found


def test_a_track_with_no_checksum_is_intact_and_can_be_saved(api, study, run_jobs, upgrade):
    walk = SyntheticWalker().walk(4)
    store_feed(study.pk, *replay([walk], math.inf))

    upgrade()

    assert "intact" in call_command("verify")
    finish_tracks(Stream.objects.get())
    run_jobs()
    [recording] = api.results("recordings/")
    assert recording["frame_count"] == len(walk.positions)
