"""From frames to recordings, and what operators and erasure do on the way."""

import math
from dataclasses import replace
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import numpy as np
import pytest
from django.utils import timezone
from websockets.exceptions import ConnectionClosed

import gait_core
from gait_core.formats import Source, kgbd
from gait_core.sensors import Body, Feed, Frame, Layout, protocol, replay
from gait_core.sensors.tracks import as_motion
from gait_core.synthetic import SyntheticWalker
from portal.capture import storing
from portal.capture.models import Stream, Track
from portal.capture.services import tend_streams
from portal.jobs.models import Job
from portal.recordings.models import Recording
from portal.recordings.selectors import cycles_of, frames_of
from portal.studies.accounts import issue_token
from portal.studies.models import Walker
from portal.workflows import tracks as saving
from portal.workflows.verify import is_damaged, stored_files
from tests.portal.test_erasure import held  # noqa: F401
from tests.sample_files import samples
from tests.streaming import accepted_matches, first_message, send_feed
from tests.walks import walk_file, walk_files

LABEL = "someone-who-passed-by"


def spans(cycles):
    return [(cycle.start, cycle.stop, cycle.side) for cycle in cycles]


def recorded(run_jobs):
    run_jobs()
    return list(Recording.objects.filter(track__isnull=False))


def track_of(body):
    return f"tracks/{Track.objects.get(body=body).pk}/"


@pytest.fixture
def stream(url, api, study):
    token = issue_token(api.user)[1]
    return lambda feed, **labels: send_feed(url, study.pk, token, feed, **labels)


def test_each_body_becomes_a_recording_and_its_chunks_go(sensor, run_jobs, settings):
    sending = sensor(walkers=(0, 1), sensor="Door", site="Hall", walker="ada")

    sending.end()

    recordings = recorded(run_jobs)
    for recording, walk in zip(recordings, sending.walks, strict=True):
        np.testing.assert_array_equal(frames_of(recording).positions, walk.positions)
        assert (recording.sensor, recording.site.name) == ("Door", "Hall")
        assert abs(recording.recorded_at - timezone.now()) < timedelta(minutes=1)
    assert [str(recording.walker) for recording in recordings] == ["ada", "None"]
    assert not list(settings.MEDIA_ROOT.glob("studies/*/tracks/*"))
    assert Job.objects.filter(kind="save-tracks").count() == 1


def test_views_of_one_walk_at_one_site_become_one_take(stream, run_jobs):
    for seed, site in enumerate(["Hall", "Hall", "Yard"]):
        walk = SyntheticWalker.random(0).walk(6 - seed, seed=5, noise_m=0.01 * seed)
        stream(*replay([walk], math.inf), site=site)
    Track.objects.update(started_at=timezone.now())  # as if they had been sent in real time

    first, second, elsewhere = (recording.take for recording in recorded(run_jobs))

    assert first == second != elsewhere


def test_a_replay_of_any_format_keeps_its_frames(stream, run_jobs, tmp_path):
    for name, data in samples().items():
        (tmp_path / name).write_bytes(data)
    files = [path for path in tmp_path.glob("*.*") if path.suffix != ".asf"]
    motions = [motion for path in files for motion in gait_core.read_all(path)]

    for motion in motions:
        stream(*replay([motion], math.inf))

    assert len(motions) > 5
    for recording, motion in zip(recorded(run_jobs), motions, strict=True):
        kept = frames_of(recording)
        np.testing.assert_array_equal(kept.positions, motion.positions)
        np.testing.assert_array_equal(kept.confidence, motion.confidence)
        assert (kept.fps, kept.skeleton) == (motion.fps, motion.skeleton)


def test_a_sensors_own_frames_are_cleaned_as_their_file_is(stream, run_jobs, unpacked):
    path = unpacked("kgbd-065-100") / "Person070" / "1.txt"
    [raw] = kgbd.read(Source(path.name, path.read_bytes()))
    frames = (Frame(50 + n / 30, [Body("1", points)]) for n, points in enumerate(raw.positions))

    stream(Feed("", Layout(raw.skeleton, 30), frames))

    [recording], motion = recorded(run_jobs), gait_core.read(path)
    np.testing.assert_allclose(frames_of(recording).positions, motion.positions, atol=1e-6)
    assert spans(cycles_of(recording)) == spans(gait_core.detect_cycles(motion)) != []


def test_cycles_and_matches_come_as_they_complete_and_outlast_a_drop(sensor, connect, imported):
    imported(walk_files(8, 3))
    viewer, sending = connect("watch"), sensor(walkers=(3,), duration_s=8)
    cycles = gait_core.detect_cycles(sending.walks[0])

    for count, cycle in enumerate(cycles[:-1], 1):
        if count == 3:
            sending.socket.close()
            sending.resume()
        sending.send(cycle.stop + 8)
        status = first_message(
            viewer,
            lambda heard, n=count: any(b.get("cycles") == n for b in heard.get("bodies", ())),
        )
        assert status["bodies"][0]["cycle_end_s"] == pytest.approx(cycle.stop / 30, abs=0.07)

    assert [match["walker_label"] for match in accepted_matches(status)] == ["walker-03"]


def test_an_unlabelled_earlier_pass_does_not_hide_the_walkers_label(
    sensor, connect, imported, run_jobs
):
    imported(walk_files(8, 3))
    sensor(walkers=(3,)).end()
    run_jobs()
    viewer = connect("watch")

    sensor(walkers=(3,)).send()

    matches = accepted_matches(first_message(viewer, accepted_matches))
    assert matches[0]["walker_label"] == "walker-03"


def test_frames_sent_again_are_stored_once(sensor, run_jobs):
    sending = sensor()
    sending.send(100)
    sending.resume()  # while the old connection still seems open

    assert sending.next == 100
    sending.next = 40
    sending.end()

    [recording] = recorded(run_jobs)
    np.testing.assert_array_equal(frames_of(recording).positions, sending.walks[0].positions)


def test_a_body_that_leaves_is_saved_and_drops_are_counted(sensor, api, run_jobs):
    sending = sensor()
    for number in range(60, 100):
        sending.frames[number] = replace(sending.frames[number], bodies=[])
    del sending.frames[120:123]

    sending.send()
    tend_streams()

    assert [recording.frame_count for recording in recorded(run_jobs)] == [60]
    assert [track["state"] for track in api.results("tracks/")] == ["open", "saved"]
    assert api.get(f"streams/{sending.id}/").json()["dropped_frames"] == 3


def test_only_what_comes_between_start_and_stop_is_kept(sensor, api, run_jobs):
    sending = sensor(capture=False)

    for until, capturing in ((30, True), (120, False)):
        sending.send(until)
        assert api.patch(f"streams/{sending.id}/", {"capturing": capturing}).status_code == 200
        sending.resume()  # its hello must not undo the operator's choice
    sending.end()

    [recording] = recorded(run_jobs)
    np.testing.assert_array_equal(
        frames_of(recording).positions, sending.walks[0].positions[30:120]
    )


def test_a_label_follows_its_walker_before_and_after_saving(sensor, api, imported, run_jobs):
    imported({"ada/1.npz": walk_file(1), "bob/1.npz": walk_file(2)})
    ada, bob = Walker.objects.all()
    sending = sensor()
    sending.send(30)

    api.patch(track_of("1"), {"walker": "ada"})
    api.patch(f"walkers/{ada.pk}/", {"label": "eve"})
    api.post(f"walkers/{ada.pk}/merge/", {"into": bob.pk})
    sending.end()

    assert [recording.walker for recording in recorded(run_jobs)] == [bob]
    assert api.patch(track_of("1"), {"walker": "kim"}).json()["walker"] == "kim"
    assert [str(recording.walker) for recording in recorded(run_jobs)] == ["kim"]


@pytest.mark.parametrize("when", ["in view", "finished", "being saved", "saved"])
def test_a_discarded_track_is_gone_for_good(sensor, api, run_jobs, held, monkeypatch, when):  # noqa: F811
    sending = sensor(walkers=(0, 1))
    sending.send(60)
    track, theirs = track_of("2"), sending.walks[1].positions
    api.patch(track, {"walker": LABEL})
    assert theirs[10].tobytes() in held()
    examine = saving._examined

    def discard(moment):
        if moment == when:
            assert api.delete(track).status_code == 204

    def examine_and_discard(one, *rest):
        file = examine(one, *rest)
        discard("being saved" if one.body == "2" else "")
        return file

    monkeypatch.setattr(saving, "_examined", examine_and_discard)
    discard("in view")
    sending.end()
    discard("finished")
    run_jobs()
    discard("saved")

    [kept] = recorded(run_jobs)
    np.testing.assert_array_equal(frames_of(kept).positions, sending.walks[0].positions)
    assert not [n for n in (10, 170) if theirs[n].tobytes() in held()]
    assert LABEL.encode() not in held()


def test_a_discarded_body_is_no_longer_shown(sensor, api, connect):
    sending = sensor(walkers=(0, 1))
    sending.send(30)
    api.delete(track_of("2"))
    sending.send(31)
    viewer = connect("watch")
    first_message(viewer, bool)

    sending.send(32)

    for kind in ("frame", "status"):
        message = first_message(viewer, lambda heard, kind=kind: heard["type"] == kind)
        assert [body["id"] for body in message["bodies"]] == ["1"]


def test_erasing_a_walker_reaches_into_a_capture(sensor, api, imported, run_jobs, held):  # noqa: F811
    imported({f"{LABEL}/1.npz": walk_file(5)})
    sending = sensor(walker=LABEL)
    sending.send(60)

    api.delete(f"walkers/{Walker.objects.get().pk}/")
    sending.resume()
    sending.end()

    assert not recorded(run_jobs)
    assert not Stream.objects.get().is_capturing
    assert LABEL.encode() not in held()
    assert sending.walks[0].positions[10].tobytes() not in held()


def test_erasing_a_study_in_mid_capture_leaves_no_file(sensor, api, study, settings):
    sending = sensor()
    sending.send(60)

    api.delete(f"studies/{study.pk}/")

    with pytest.raises(ConnectionClosed, match=str(protocol.FORBIDDEN)):
        sending.send()
    assert not list(settings.MEDIA_ROOT.glob("studies/*"))


def test_an_abandoned_track_is_saved_and_its_stream_later_dropped(sensor, run_jobs):
    sending = sensor()
    sending.send(90)
    sending.socket.close()
    tend_streams()
    assert not recorded(run_jobs)

    Stream.objects.update(seen_at=timezone.now() - timedelta(days=8))
    tend_streams()
    assert [recording.frame_count for recording in recorded(run_jobs)] == [90]
    tend_streams()

    assert (Stream.objects.count(), Recording.objects.count()) == (0, 1)


def test_a_very_long_stay_is_split_with_its_label(sensor, run_jobs, monkeypatch):
    monkeypatch.setattr(storing, "LONGEST_TRACK_S", 3)
    sending = sensor(walker="ada")
    sending.send(90)

    sending.end()

    parts = [(str(one.walker), one.frame_count) for one in recorded(run_jobs)]
    assert parts == [("ada", 90), ("ada", 90)]


def test_a_walkers_export_holds_the_frames_of_their_unsaved_track(sensor, api, imported):
    imported({"ada/1.npz": walk_file(5)})
    sending = sensor(walkers=(0, 1), walker="ada")
    sending.send(60)

    archive = ZipFile(BytesIO(api.get(f"walkers/{Walker.objects.get().pk}/export/").content))

    [name] = [name for name in archive.namelist() if name.startswith("tracks/")]
    track, walk = np.load(archive.open(name)), sending.walks[0]
    np.testing.assert_array_equal(track["positions"], walk.positions[:60])
    np.testing.assert_allclose(np.diff(track["time_s"]), 1 / 30, atol=1e-5)
    assert tuple(track["joints"]) == walk.joints


def test_verify_checks_the_frames_of_an_unsaved_track(sensor, settings):
    def damaged():
        return [file.pk for file in stored_files() if is_damaged(file)]

    sending = sensor()
    for until in (30, 60):
        sending.send(until)
    [path], track = settings.MEDIA_ROOT.glob("studies/*/tracks/*"), Track.objects.get()
    data = path.read_bytes()

    path.write_bytes(data + b"a chunk that was cut short")
    assert damaged() == []
    path.write_bytes(data[:100] + b"??" + data[102:])
    assert damaged() == [track.pk]
    Track.objects.update(crc32=None)  # as an earlier release left it
    assert damaged() == []
    path.write_bytes(data[:-1])
    assert damaged() == [track.pk]


def test_a_track_that_cannot_be_saved_keeps_its_frames_and_costs_no_other(
    sensor, api, run_jobs, monkeypatch, settings
):
    def fail_for_one(rows, layout, body):
        return as_motion(rows, layout, body) if body == "2" else 1 / 0

    monkeypatch.setattr(saving, "as_motion", fail_for_one)
    sensor(walkers=(0, 1)).end()

    assert len(recorded(run_jobs)) == 1
    Stream.objects.update(seen_at=timezone.now() - timedelta(days=8))
    tend_streams()
    assert api.get(track_of("1")).json()["state"] == "failed"
    assert len(list(settings.MEDIA_ROOT.glob("studies/*/tracks/*"))) == 1
    api.delete(track_of("1"))
    assert not list(settings.MEDIA_ROOT.glob("studies/*/tracks/*"))
