"""Real portals for the cases that need one."""

import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.serving import Portal, wait_for


@contextmanager
def running_portal(workers=2):
    options = "--no-demo", "--workers", str(workers)
    with tempfile.TemporaryDirectory() as home, Portal(Path(home), *options) as portal:
        wait_for(lambda: portal.api.get("health/").json()["workers"] > workers)
        yield portal


def imported(portal, files, **fields):
    """The id of a new study of these files."""
    portal.finished(portal.upload(study := portal.new_study(), files, **fields))
    return study
