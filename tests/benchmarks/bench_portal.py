"""Import, export, erasure and start-up, on a real portal."""

import subprocess
import sys
import tempfile
import zipfile
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path

from tests.benchmarks.harness import Work, case, data_zip
from tests.serving import Portal, wait_for
from tests.walks import walk_files, zipped

PLAIN = "unzip, read, detect and fit in this process"


@contextmanager
def running_portal(*options):
    with tempfile.TemporaryDirectory() as home, Portal(Path(home), "--no-demo", *options) as portal:
        wait_for(lambda: portal.api.get("health/").json()["workers"] > 1)
        yield portal


def kgbd(scale):
    """The whole zip at scale 10, and a tenth of its walkers at scale 1."""
    if scale >= 10:
        return data_zip("kgbd-001-064").read_bytes()
    with zipfile.ZipFile(data_zip("kgbd-001-064")) as archive:
        names = [name for name in sorted(archive.namelist()) if name.endswith(".txt")]
        return zipped({name: archive.read(name) for name in names[: 32 * scale]})


def import_plainly(data):
    import gait_core
    from gait_core.reading import read_bytes

    cycles, takes = [], []
    with zipfile.ZipFile(BytesIO(data)) as archive:
        for name in filter(lambda name: name.endswith(".txt"), archive.namelist()):
            found = gait_core.detect_cycles(read_bytes(name, archive.read(name))[0])
            cycles += found
            takes += [name] * len(found)
    gait_core.method("signature").fit(cycles, takes=takes)


@case("Import KGBD", "REST")
def import_by_rest(scale):
    data = kgbd(scale)
    with running_portal() as portal:

        def run():
            portal.finished(portal.upload(portal.new_study(), {"kgbd.zip": data}))

        for _ in range(3):  # so that every worker has loaded its compiled code, as the peer has
            portal.finished(portal.upload(portal.new_study(), {"kgbd.zip": kgbd(1)}))
        yield Work(run, f"{len(data) / 1e6:.0f} MB zip", lambda: import_plainly(data), PLAIN)


@case("Import KGBD", "command")
def import_by_command(scale):
    with tempfile.TemporaryDirectory() as home:
        portal, path, studies = Portal(Path(home)), Path(home) / "kgbd.zip", iter(range(99))
        path.write_bytes(kgbd(scale))
        yield Work(
            lambda: portal.command("ingest", path, "--study", next(studies)),
            f"{path.stat().st_size / 1e6:.0f} MB zip",
        )


@contextmanager
def study_of(walkers):
    with running_portal() as portal:
        study = portal.new_study()
        portal.finished(portal.upload(study, {"walks.zip": zipped(walk_files(walkers, 5))}))
        yield portal, study, f"{walkers * 5:,} recordings"


@case("Export cycles as NPZ", "REST")
def export_npz(scale):
    with study_of(20 * scale) as (portal, study, size):
        yield Work(lambda: portal.api.get(f"studies/{study}/cycles/").raise_for_status(), size)


@case("Export cycles as CSV", "REST")
def export_csv(scale):
    with study_of(20 * scale) as (portal, study, size):
        address = f"studies/{study}/cycles/?format=csv"
        yield Work(lambda: portal.api.get(address).raise_for_status(), size)


@case("Erase a walker", "REST")
def erase(scale):
    with study_of(20 * scale) as (portal, study, size):
        walkers = portal.results("walkers/", study=study)
        yield Work(
            lambda: portal.api.delete(f"walkers/{walkers.pop()['id']}/").raise_for_status(), size
        )


@case("Start again, serve a page and stop", "command")
def start(scale):
    with study_of(20 * scale) as (portal, _, size):

        def run():
            portal.stop()
            portal.start()
            portal.api.get(f"{portal.url}/login/").raise_for_status()

        yield Work(run, size)


@case("Start Python and import gait_core", "command")
def import_package(scale):
    yield Work(lambda: subprocess.run([sys.executable, "-c", "import gait_core"], check=True), "")
