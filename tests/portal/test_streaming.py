"""`gait-portal stream` against a real portal."""

import os
import signal
import subprocess
import time
from io import BytesIO

import numpy as np
import pytest

import gait_core
from tests.hosting import HostedPortal
from tests.serving import Portal, free_port, wait_for
from tests.streaming import Relay, accepted_matches, first_message, open_socket, token_of
from tests.walks import walk_file

pytestmark = pytest.mark.own_portal


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("home"), "--no-demo", "--workers", 1) as running:
        yield running


@pytest.fixture
def stream(tmp_path):
    """Starts the command as on another machine: with no portal of its own, and making none."""
    started, home = [], tmp_path / "senders-home"

    def start(portal, study, source, *options, url=None):
        variables = {"GAIT_PORTAL_HOME": str(home), "GAIT_PORTAL_TOKEN": token_of(portal.api)}
        words = "--url", url or portal.url, "--study", study, "--source", source, *options
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        line = portal.command_line("stream", *words)
        started.append(subprocess.Popen(line, env=os.environ | variables, **pipes))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()
    assert not home.exists()


@pytest.fixture
def walk(tmp_path):
    (path := tmp_path / "walk.npz").write_bytes(walk_file(duration_s=14))
    return path


def saved_recording(portal, study, sender):
    assert sender.wait(120) == 0, sender.stdout.read()
    wait_for(lambda: all(track["recording"] for track in portal.results("tracks/", study=study)))
    [track] = portal.results("tracks/", study=study)
    return track["recording"]


def positions_of(portal, recording):
    export = portal.api.get(f"recordings/{recording}/export/?format=npz")
    return np.load(BytesIO(export.content))["positions"]


def wait_for_frames(portal, study, count):
    wait_for(lambda: any(s["next_frame"] > count for s in portal.results("streams/", study=study)))


def test_a_replayed_kgbd_walk_is_matched_as_it_plays_and_equals_its_upload(
    portal, stream, unpacked
):
    folder, study = unpacked("kgbd-065-100"), portal.new_study()
    paths = sorted(folder.glob("Person08?/*.txt"))
    held_out = folder / "Person083" / "2.txt"
    known = {f"{p.parent.name}/{p.name}": p.read_bytes() for p in paths if p != held_out}
    portal.finished(portal.upload(study, known))

    with open_socket(portal.url, study, "watch", token_of(portal.api)) as viewer:
        sender = stream(portal, study, held_out, "--speed", 3)
        match = accepted_matches(first_message(viewer, accepted_matches))[0]
        assert first_message(viewer, lambda message: message["type"] != "status")["type"] == "frame"
    streamed = saved_recording(portal, study, sender)
    job = portal.finished(portal.upload(study, {"again.txt": held_out.read_bytes()}))["id"]
    uploaded = portal.results("recordings/", job=job)[0]["id"]

    assert match["walker_label"] == "Person083"
    assert len(portal.results("recordings/", study=study)) == len(paths) + 1
    np.testing.assert_array_equal(positions_of(portal, streamed), positions_of(portal, uploaded))
    gaits = [portal.api.get(f"recordings/{one}/gait/").json() for one in (streamed, uploaded)]
    assert gaits[0]["cycles"]
    assert gaits[0] == gaits[1]


def test_a_network_drop_and_a_killed_portal_lose_no_frame_and_double_none(portal, stream, walk):
    study, relay = portal.new_study(), Relay(portal.port)
    sender = stream(portal, study, walk, url=relay.url)

    wait_for_frames(portal, study, 20)
    relay.cut(5)
    wait_for_frames(portal, study, 170)
    time.sleep(0.5)  # so that it dies holding frames that it has not stored
    portal.process.kill()
    portal.process.wait()
    portal.start()

    recording = saved_recording(portal, study, sender)
    relay.close()
    np.testing.assert_array_equal(positions_of(portal, recording), gait_core.read(walk).positions)
    assert sender.stdout.read().count("The portal is lost") == 2


@pytest.mark.skipif(os.name == "nt", reason="a child cannot be sent Ctrl-C")
def test_ctrl_c_keeps_what_was_read(portal, stream, walk):
    study = portal.new_study()
    sender = stream(portal, study, walk)
    wait_for_frames(portal, study, 0)

    sender.send_signal(signal.SIGINT)

    kept = positions_of(portal, saved_recording(portal, study, sender))
    assert f"all {len(kept)} frames" in sender.stdout.read()
    assert len(kept) < gait_core.read(walk).frame_count


def test_mistakes_are_told_plainly(portal, stream, walk):
    study, unused = portal.new_study(), f"http://127.0.0.1:{free_port()}"
    senders = {
        "editor": stream(portal, study, walk, "--token", "wrong"),
        "neither a file": stream(portal, study, "kinect-v3"),
        "as a browser shows it": stream(portal, study, walk, url="portal"),
        "No portal answers": stream(portal, study, walk, url=unused),
    }

    for words, sender in senders.items():
        printed, _ = sender.communicate(timeout=60)
        assert (sender.returncode, words in printed, "Traceback" in printed) == (1, True, False)


def test_every_viewer_of_a_hosted_portal_sees_the_stream(postgres, stream, walk, tmp_path):
    with HostedPortal(tmp_path, postgres) as hosted:
        study, token = hosted.new_study(), token_of(hosted.api)
        viewers = [open_socket(hosted.url, study, "watch", token) for _ in range(8)]
        sender = stream(hosted, study, walk, "--speed", 4)

        for viewer in viewers:  # spread over the web processes
            with viewer:
                assert first_message(viewer, lambda message: message["type"] == "frame")["bodies"]
        kept = positions_of(hosted, saved_recording(hosted, study, sender))

    np.testing.assert_array_equal(kept, gait_core.read(walk).positions)
