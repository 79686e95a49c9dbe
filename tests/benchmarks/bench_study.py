"""Every page and list, and all else that is done to a study, with 1,000 recordings a scale."""

import re
import subprocess
import sys
import tempfile
from itertools import count
from pathlib import Path

from tests.benchmarks.harness import Work, case
from tests.benchmarks.portals import running_portal
from tests.large_studies import bring_up_to_date, browser, fill_study, many_walks
from tests.portal.rules import rules
from tests.serving import Portal, wait_for
from tests.walks import walk_file

NOT_READS = ("/cycles/", "/parameters/", "/welcome/")  # two have rows of their own; one is spent


def ended(portal, response):
    portal.finished(response.raise_for_status().json()["job"], 900)


def reads(portal, ids):
    client = browser(portal)
    for _, method, address, _ in rules(ids):
        if method == "GET" and not any(part in address for part in NOT_READS):
            name = re.sub(r"\d+", "N", address.removeprefix("/api/v1/"))
            yield (
                f"`{name}` ({'page' if name.startswith('/') else 'REST'})",
                lambda address=address: client.get(address).raise_for_status(),
            )


def analyses(portal, ids):
    api, study, recording = portal.api, ids["study"], ids["recording"]
    query = {"data": {"study": study}, "files": {"file": ("new.npz", walk_file(0, 9))}}
    default = next(one["id"] for one in portal.results("models/") if one["is_default"])

    def cluster_again():
        cluster = portal.results("clusters/", recording=recording)[0]["id"]
        api.post(f"clusters/{cluster}/release/").raise_for_status()
        wait_for(lambda: api.get(f"studies/{study}/clustering/").json()["is_current"], 900)

    def post(path, **body):
        return lambda: ended(portal, api.post(path, json={"study": study, **body}))

    def export(what):
        with api.stream("GET", f"studies/{study}/{what}") as response:
            sum(map(len, response.raise_for_status().iter_raw()))

    yield "Search by a file", lambda: api.post("searches/", **query).raise_for_status()
    yield "Cluster, calibrate and score", cluster_again
    yield "Fit signature with labels", post("models/", method="signature")
    yield "Extract templates", post("extractions/", model=default)
    yield "Export cycles as NPZ", lambda: export("cycles/?format=npz")
    yield "Export cycles as CSV", lambda: export("cycles/?format=csv")
    yield "Export gait parameters", lambda: export("parameters/")


def changes(portal, ids):
    api, study, numbers = portal.api, ids["study"], count()
    walkers = portal.results("walkers/", study=study)

    def settled(request):
        def run():
            request().raise_for_status()
            portal.settle()

        return run

    def for_all(action, **body):
        return settled(lambda: api.post(f"studies/{study}/{action}/", json={"filter": {}, **body}))

    def add_walks():
        portal.finished(portal.upload(study, many_walks(20_000 + next(numbers), 5)))

    def erase_walker():
        return api.delete(f"walkers/{walkers.pop()['id']}/")

    yield "Import five more walks", add_walks
    yield "Relabel every recording", for_all("relabel", tag="new")
    yield "Correct every recording's rate", for_all("overrides", fps=32)
    yield "Erase a walker, and fit again", settled(erase_walker)


def commands(portal, folder):
    names = count()

    def restore():
        (home := folder / f"home-{next(names)}").mkdir()
        Portal(home).command("restore", min(folder.glob("*.zip")))

    def restart():
        portal.stop()
        portal.start().api.get(f"{portal.url}/login/").raise_for_status()

    yield "verify", lambda: portal.command("verify")
    yield "backup", lambda: portal.command("backup", folder / f"{next(names)}.zip")
    yield "restore", restore
    yield "Stop, start again and serve a page", restart


@case("A study's pages, lists, searches, exports, corrections, backup and erasure", "all")
def whole_study(scale):
    size = f"{1000 * scale:,} recordings"
    with running_portal() as portal, tempfile.TemporaryDirectory() as folder:
        ids, upload = fill_study(portal, 1000 * scale)
        yield Work(upload, size, name="Import synthetic walks (REST)", runs=1)
        bring_up_to_date(portal, ids)
        for name, run in reads(portal, ids):
            yield Work(run, size, name=name)
        for name, run in [*analyses(portal, ids), *changes(portal, ids)]:
            yield Work(run, size, name=f"{name} (REST)")
        for name, run in commands(portal, Path(folder)):
            yield Work(run, size, name=f"{name} (command)")

        def erase():
            portal.api.delete(f"studies/{ids['study']}/").raise_for_status()

        yield Work(erase, size, name="Erase the study (REST)", runs=1)


@case("Start Python and import gait_core", "command")
def import_package(scale):
    yield Work(lambda: subprocess.run([sys.executable, "-c", "import gait_core"], check=True), "")
