"""A hosted portal: the compose file's own commands, run natively on PostgreSQL and Redis."""

import os
import re
import secrets
import subprocess
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import psycopg
import yaml

from tests.serving import Portal, wait_for

COMPOSE = Path(__file__).parents[1] / "docker" / "compose.yaml"
SERVICES = ("web", "worker", "reaper")


@contextmanager
def scratch_database():
    """The URL of an empty database, on the server that GAIT_TEST_POSTGRES names."""
    server, name = os.environ["GAIT_TEST_POSTGRES"], f"gait_test_{secrets.token_hex(4)}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        try:
            yield urlsplit(server)._replace(path=f"/{name}").geturl()
        finally:
            connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


class HostedPortal(Portal):
    def __init__(self, home, database, redis=None, workers=1, **variables):
        redis = redis or os.environ["GAIT_TEST_REDIS"]
        super().__init__(
            home, GAIT_PORTAL_DATABASE_URL=database, GAIT_PORTAL_REDIS_URL=redis, **variables
        )
        self.worker_count, self.services = workers, {}
        self.log = home / "serve.log"

    def in_compose(self, service, *keys):
        """A service's command, on loopback and on this portal's port."""
        words = yaml.safe_load(COMPOSE.read_text())["services"][service]
        for key in keys:
            words = words[key]
        text = "\n".join(words).replace("0.0.0.0", "127.0.0.1").replace("8000", str(self.port))
        return re.sub(r"\$\{GAIT_PORTAL_WORKERS.*?\}", str(self.worker_count), text).split("\n")

    def start_service(self, service):
        with self.log.open("a") as log:
            self.services[service] = subprocess.Popen(
                self.in_compose(service, "command"), env=self.environment, stdout=log, stderr=log
            )

    def is_healthy(self, service):
        _, *check = self.in_compose(service, "healthcheck", "test")
        return not subprocess.run(check, env=self.environment, capture_output=True).returncode

    def start(self):
        for service in SERVICES:
            self.start_service(service)
        wait_for(lambda: self.api.get("health/").json()["workers"] > self.worker_count)
        return self

    __enter__ = start

    def stop(self):
        for process in self.services.values():
            process.terminate()
        for process in self.services.values():
            process.wait(30)
