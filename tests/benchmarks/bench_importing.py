"""Imports through REST and the command, beside the same work in one plain process."""

import tempfile
import zipfile
from collections import defaultdict
from functools import partial
from io import BytesIO
from itertools import count
from pathlib import Path, PurePosixPath

import gait_core
from gait_core import silhouettes
from gait_core.errors import ReadError
from gait_core.reading import choose_skeleton, is_skeleton_file, read_bytes
from tests.benchmarks.bench_reading import LONG_FILES
from tests.benchmarks.harness import Work, case, data_zip
from tests.benchmarks.portals import imported, running_portal
from tests.serving import Portal
from tests.walks import zipped

PLAIN = "unzip, read, detect and fit in one process"
ZIPS = {
    "KGBD": "kgbd-001-064",
    "CMU": "cmu-amc",
    "GIST": "gist-normal",
    "the mixed formats": "formats",
    "KTH": "kth-silhouettes",
}


def real_zip(name, scale):
    """The whole zip at scale 10. At scale 1, whole folders that make a tenth of it."""
    if scale >= 10:
        return data_zip(name).read_bytes()
    with zipfile.ZipFile(data_zip(name)) as archive:
        room = sum(member.file_size for member in archive.infolist()) * scale / 10
        files, folders = {}, set()
        for member in sorted(archive.infolist(), key=lambda member: member.filename):
            folder = PurePosixPath(member.filename).parent
            if room > 0 or folder in folders:
                folders.add(folder)
                files[member.filename], room = archive.read(member), room - member.file_size
    return zipped(files)


def skeleton_walks(archive):
    names = archive.namelist()
    skeletons = list(filter(is_skeleton_file, names))
    for name in names:
        asf = choose_skeleton(name, skeletons) if name.endswith(".amc") else None
        try:
            motions = read_bytes(name, archive.read(name), skeleton=asf and archive.read(asf))
        except ReadError:
            continue
        yield from map(gait_core.detect_cycles, motions)


def silhouette_walks(archive):
    sequences = defaultdict(dict)
    for name in filter(silhouettes.is_frame, archive.namelist()):
        sequences[silhouettes.sequence_of(name)][name] = archive.read(name)
    for folder, images in sequences.items():
        yield silhouettes.detect_silhouette_cycles(silhouettes.read_silhouettes(folder, images))


def import_plainly(data):
    with zipfile.ZipFile(BytesIO(data)) as archive:
        is_images = any(map(silhouettes.is_frame, archive.namelist()))
        walks = list(silhouette_walks(archive) if is_images else skeleton_walks(archive))
    cycles = [cycle for walk in walks for cycle in walk]
    takes = [take for take, walk in enumerate(walks) for _ in walk]
    gait_core.method("components" if is_images else "signature").fit(cycles, takes=takes)


def megabytes(data):
    return f"{len(data) / 1e6:.2g} MB" if len(data) < 1e8 else f"{len(data) / 1e6:.0f} MB"


def add_cases(title, name):
    @case(f"Import {title}", "REST")
    def by_rest(scale):
        data = real_zip(name, scale)
        peer = partial(import_plainly, data)
        with running_portal() as portal:
            run = partial(imported, portal, {"walks.zip": data})
            peer()  # the peer is timed with its modules and compiled code loaded
            first = f"Import {title}, first after a start (REST)"
            yield Work(run, megabytes(data), peer, PLAIN, name=first, runs=1)
            yield Work(run, megabytes(data), peer, PLAIN)

    @case(f"Import {title}", "command")
    def by_command(scale):
        with tempfile.TemporaryDirectory() as home:
            portal, path, studies = Portal(Path(home)), Path(home) / "walks.zip", count()
            path.write_bytes(data := real_zip(name, scale))
            portal.command("token", "owner")  # which makes the database
            yield Work(
                lambda: portal.command("ingest", path, "--study", next(studies)), megabytes(data)
            )


for _title, _name in ZIPS.items():
    add_cases(_title, _name)


@case("Import one long file of each format, and play it", "REST")
def long_files(scale):
    with running_portal() as portal:
        for suffix, make in LONG_FILES.items():
            content = make(2 * scale)
            files = {f"long.{suffix}": content.encode() if isinstance(content, str) else content}
            name, size = f"Import one long .{suffix} (REST)", f"{2 * scale} minutes"
            yield Work(partial(imported, portal, files), size, name=name)
        path = f"recordings/{max(one['id'] for one in portal.results('recordings/'))}"
        for title, address in {
            "A window of a long recording's frames": "frames/?start=9000&count=600",
            "A long recording's curves and parameters": "gait/",
            "Export a long recording as CSV": "export/?format=csv",
            "Export a long recording as NPZ": "export/?format=npz",
        }.items():
            get = partial(portal.api.get, f"{path}/{address}")
            yield Work(lambda get=get: get().raise_for_status(), size, name=f"{title} (REST)")
