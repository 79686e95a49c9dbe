"""A real `gait-portal serve` on a scratch folder, for tests and benchmarks."""

import os
import socket
import subprocess
import sys
import time
from contextlib import suppress
from functools import cached_property

import httpx
import psutil


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=120, interval_s=0.05):
    """The condition's first true value. A portal that does not answer yet counts as false."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with suppress(httpx.TransportError):
            if value := condition():
                return value
        time.sleep(interval_s)
    raise TimeoutError(f"Still false after {seconds} s: {condition}")


class Portal:
    """`with Portal(home) as portal:` then `portal.api` is an httpx client of the user `owner`."""

    def __init__(self, home, *options, **variables):
        self.home, self.options, self.port = home, options or ["--no-demo"], free_port()
        self.environment = {
            **{name: text for name, text in os.environ.items() if "GAIT_PORTAL_" not in name},
            "GAIT_PORTAL_HOME": str(home),
            **variables,
        }
        self.url = f"http://127.0.0.1:{self.port}"

    @cached_property
    def api(self):
        return self.client("owner")

    def command_line(self, *arguments):
        return [sys.executable, "-m", "portal.management.main", *map(str, arguments)]

    def command(self, *arguments):
        """Run a command beside the portal, and return what it printed."""
        ran = subprocess.run(
            self.command_line(*arguments), env=self.environment, capture_output=True, text=True
        )
        assert ran.returncode == 0, ran.stderr
        return ran.stdout.strip()

    def client(self, user):
        headers = {"Authorization": f"Token {self.command('token', user)}"}
        return httpx.Client(base_url=f"{self.url}/api/v1/", headers=headers, timeout=120)

    def start(self):
        api = self.api  # first, so that `owner` is the administrator
        self.log = self.home / "serve.log"
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command_line("serve", "--port", self.port, *self.options),
                env=self.environment,
                stdout=log,
                stderr=log,
            )
        wait_for(lambda: self.process.poll() is not None or api.get("health/").is_success)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def workers(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    __enter__ = start

    def __exit__(self, *error):
        self.stop()

    def new_study(self, name="A study"):
        return self.api.post("studies/", json={"name": name}).json()["id"]

    def upload(self, study, files, **fields):
        """Send {path: bytes}, and return the job's id."""
        named = [("file", (path, data)) for path, data in files.items()]
        response = self.api.post(f"studies/{study}/uploads/", files=named, data=fields)
        assert response.status_code == 202, response.text
        return response.json()["job"]

    def finished(self, job, seconds=300):
        """Wait for a job, which must succeed, and return its JSON."""
        wait_for(lambda: self.api.get(f"jobs/{job}/").json()["finished_at"], seconds)
        ended = self.api.get(f"jobs/{job}/").json()
        assert ended["state"] == "succeeded", f"{ended}\n{self.log.read_text()}"
        return ended

    def settle(self):
        """Wait for every job."""
        wait_for(lambda: all(job["finished_at"] for job in self.results("jobs/")), 900, 0.1)

    def results(self, path, **query):
        return self.api.get(path, params={"page_size": 1000, **query}).json()["results"]
