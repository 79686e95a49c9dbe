"""The real command, with real worker processes."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import httpx
import psutil
import pytest

from tests.serving import Portal, wait_for
from tests.walks import walk_files, zipped

pytestmark = pytest.mark.own_portal
EXAMPLE = Path(__file__).parents[2] / "docs" / "examples" / "first_study.py"


@pytest.fixture(scope="module")
def portal(tmp_path_factory):
    with Portal(tmp_path_factory.mktemp("home"), "--no-demo", "--workers", 1) as running:
        yield running


@pytest.fixture(scope="module")
def kgbd(data_folder):
    return {"kgbd.zip": (data_folder / "kgbd-001-064.zip").read_bytes()}


def recording_count(portal, study):
    return portal.api.get(f"studies/{study}/totals/").json()["recordings"]


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


def test_workers_import_an_upload(portal):
    study = portal.new_study()

    job = portal.finished(portal.upload(study, {"walks.zip": zipped(walk_files())}))

    assert job["result"]["recordings"] == 6
    assert wait_for(lambda: portal.api.get("health/").json() == {"workers": 2})


def test_the_example_script_runs(portal, tmp_path):
    (walks := tmp_path / "walks.zip").write_bytes(zipped(walk_files(8, 2)))
    token = portal.command("token", "owner")

    printed = subprocess.check_output(
        [sys.executable, EXAMPLE, portal.url, token, walks], text=True
    )

    assert "16 recordings" in printed
    assert "signature: equal error rate 0." in printed
    assert re.search(r"Nearest to walker-00/0.npz\nwalker-00/1.npz \S+ accepted", printed)


def test_the_first_link_signs_in_once(portal):
    link = re.search(r"http\S+/welcome/\S+", portal.log.read_text()).group()
    with httpx.Client(follow_redirects=True) as browser:
        form = browser.get(link)
        password = dict.fromkeys(["new_password1", "new_password2"], "a long enough phrase")
        browser.post(
            form.url, data={**password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        )

        assert browser.get(f"{portal.url}/api/v1/studies/").status_code == 200
    assert "new_password1" not in httpx.get(link, follow_redirects=True).text


def test_it_answers_only_to_its_own_name(portal):
    assert httpx.get(f"{portal.url}/login/", headers={"Host": "elsewhere.test"}).status_code == 400


def test_the_ingest_command_imports_a_folder(portal, tmp_path):
    for path, data in (walk_files(2, 1) | {"bad.bvh": b""}).items():
        (tmp_path / path).parent.mkdir(exist_ok=True)
        (tmp_path / path).write_bytes(data)

    printed = portal.command("ingest", tmp_path, "--study", "From a folder")

    assert "2 recordings" in printed
    assert "bad.bvh" in printed
    [study] = [one for one in portal.results("studies/") if one["name"] == "From a folder"]
    assert len(portal.results("walkers/", study=study["id"])) == 2


@pytest.mark.parametrize("victim", ["workers", "portal"])
def test_an_import_survives_a_kill_with_nothing_lost_or_doubled(portal, kgbd, victim):
    study = portal.new_study()
    job = portal.upload(study, kgbd)
    before = wait_for(lambda: recording_count(portal, study))

    workers = portal.workers()
    if victim == "portal":
        portal.process.kill()
    for worker in workers:
        worker.kill()
    if victim == "portal":
        portal.process.wait()
        portal.start()

    ended = portal.finished(job)
    assert before < 321
    assert "resuming" in ended["log"]
    assert (ended["result"]["recordings"], ended["result"]["duplicate"]) == (321, 1)
    cycles = [one["cycle_count"] for one in portal.results("recordings/", study=study)]
    assert len(portal.results("walkers/", study=study)) == 64
    assert len(cycles) == 321
    assert sum(cycles) / 321 >= 9
    assert sum(map(bool, cycles)) / 321 >= 0.99


@pytest.mark.skipif(os.name == "nt", reason="Windows sends Ctrl-C to the whole console")
@pytest.mark.parametrize("how", ["SIGINT", "SIGKILL"])
def test_no_worker_outlives_the_portal(portal, how):
    workers = wait_for(lambda: len(portal.workers()) >= 2 and portal.workers())

    portal.process.send_signal(getattr(signal, how))

    assert portal.process.wait(20) == (0 if how == "SIGINT" else -9)
    assert wait_for(lambda: all(map(has_ended, workers)), 30)
    portal.start()
