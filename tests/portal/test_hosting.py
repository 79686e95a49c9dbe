"""Moving a laptop's portal to a server, with the real commands."""

import json
import os
import secrets
import shutil
import subprocess

import pytest

from tests.hosting import COMPOSE, SERVICES, HostedPortal
from tests.serving import Portal
from tests.walks import walk_file, walk_files

pytestmark = pytest.mark.own_portal


def searches(api, study):
    recordings = api.get("recordings/", params={"study": study}).json()["results"]
    found = [api.post("searches/", json={"recording": one["id"]}).json() for one in recordings]
    return recordings, [search["matches"] for search in found]


@pytest.fixture(scope="module")
def laptop(tmp_path_factory):
    """A backup taken in the middle of an import, and what the portal answered before it."""
    backup = tmp_path_factory.mktemp("backup") / "portal.zip"
    with Portal(tmp_path_factory.mktemp("laptop"), "--no-demo", "--workers", 1) as portal:
        study = portal.new_study()
        portal.finished(portal.upload(study, walk_files(4, 3), recorded_at="2026-05-06T07:08:09Z"))
        answers = searches(portal.api, study)
        portal.settle()
        job = portal.upload(portal.new_study("Arriving"), walk_files(40, 5, duration_s=3))
        portal.command("backup", backup)
    return portal, backup, study, answers, job


def test_a_backup_restored_to_a_hosted_portal_gives_the_same_searches(laptop, postgres, tmp_path):
    old, backup, study, answers, job = laptop
    hosted = HostedPortal(tmp_path, postgres)

    hosted.command("restore", backup)

    with hosted:
        hosted.api.headers["Authorization"] = old.api.headers["Authorization"]
        assert searches(hosted.api, study) == answers
        assert hosted.finished(job)["result"]["recordings"] == 200
        later = hosted.finished(hosted.upload(study, {"new/1.npz": walk_file(50)}))
        assert later["result"]["recordings"] == 1
        assert all(map(hosted.is_healthy, SERVICES))
    assert "intact" in hosted.command("verify")
    assert not hosted.is_healthy("worker")


def test_restore_refuses_a_used_portal_and_a_damaged_backup(laptop, tmp_path):
    old, backup, *_ = laptop
    data = bytearray(backup.read_bytes())
    data[len(data) // 2] ^= 1
    (tmp_path / "damaged.zip").write_bytes(data)

    with pytest.raises(AssertionError, match="not empty"):
        old.command("restore", backup)
    with pytest.raises(AssertionError, match="is damaged"):
        Portal(tmp_path / "home").command("restore", tmp_path / "damaged.zip")


def test_verify_finds_a_changed_and_a_missing_file(laptop, tmp_path):
    portal = Portal(tmp_path)
    portal.command("restore", laptop[1])
    assert (tmp_path / "demo-offered").exists()  # or `serve` would add a demo to what came back
    changed, missing, *_ = tmp_path.glob("files/studies/*/originals/*")
    changed.write_bytes(changed.read_bytes()[:-1] + b"?")
    missing.unlink()

    with pytest.raises(AssertionError, match=r"2 of \d+ files are damaged"):
        portal.command("verify")


def test_separate_processes_refuse_the_laptops_database_and_broker(tmp_path):
    with pytest.raises(AssertionError, match=r"(?s)portal\.E003.*portal\.E004"):
        Portal(tmp_path).command("web")


def test_a_process_without_the_shared_volume_is_refused(postgres, tmp_path):
    HostedPortal(tmp_path / "shared", postgres).command("token", "owner")

    with pytest.raises(AssertionError, match=r"portal\.E002"):
        HostedPortal(tmp_path / "local", postgres).command("worker")


def test_the_deployment_check_is_clean_behind_tls(postgres, tmp_path):
    hosted = HostedPortal(tmp_path, postgres, GAIT_PORTAL_URL="https://gait.example.org")

    assert "no issues" in hosted.command("check", "--deploy", "--fail-level", "WARNING")


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not on PATH")
def test_the_compose_file_is_valid_and_has_no_default_secret():
    def config(**variables):
        command = ["docker-compose", "--file", COMPOSE, "config", "--format", "json"]
        variables |= {"PATH": os.environ["PATH"], "GAIT_PORTAL_URL": "https://gait.example.org"}
        return subprocess.run(command, env=variables, capture_output=True, text=True)

    names = ("GAIT_PORTAL_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")
    given = {name: secrets.token_hex() for name in names}

    services = json.loads(config(**given).stdout)["services"]
    assert all("healthcheck" in service for service in services.values())
    for name in names:
        assert name in config(**given | {name: ""}).stderr
