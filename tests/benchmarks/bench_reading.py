"""From files to clean positions, and back."""

import tempfile
from pathlib import Path

import ezc3d
import numpy as np

import gait_core
from gait_core.formats import to_csv, to_npz
from gait_core.skeletons import AZURE_KINECT, KINECT_V2
from tests import sample_files
from tests.benchmarks.harness import Work, case, unpacked


def each(read, paths):
    def run():
        for path in paths:
            read(str(path))

    return run


def with_pybvh(path):
    import pybvh

    return pybvh.read_bvh_file(
        path, world_up="+y", warn_on_world_up_disagreement=False
    ).node_positions()


def reading(paths, peer, peer_name):
    frames = sum(gait_core.read(path).frame_count for path in paths)
    size = f"{len(paths):,} files, {frames:,} frames"
    return Work(each(gait_core.read, paths), size, peer, peer_name)


@case("Read BVH")
def read_bvh(scale):
    with unpacked("formats") as folder:
        # pybvh refuses the rigs that have position channels below the root.
        paths = sorted(folder.glob("bvh/cmu*/*.bvh")) * scale
        yield reading(paths, each(with_pybvh, paths), "pybvh")


@case("Read AMC")
def read_amc(scale):
    with unpacked("cmu-amc") as cmu, unpacked("formats") as formats:
        pairs = [(a, b) for b in formats.glob("bvh/cmu/*") for a in cmu.rglob(f"{b.stem}.amc")]
        amcs, bvhs = zip(*pairs * scale, strict=True)
        yield reading(amcs, each(with_pybvh, bvhs), "pybvh, on the same trials as BVH")


@case("Read C3D")
def read_c3d(scale):
    with unpacked("formats") as folder:
        paths = sorted(folder.glob("c3d/*/*.c3d")) * scale
        yield reading(paths, each(ezc3d.c3d, paths), "ezc3d")


@case("Read KGBD text")
def read_kgbd(scale):
    def numbers_alone(path):
        return np.loadtxt(path, delimiter=";", usecols=(1, 2, 3))

    with unpacked("kgbd-001-064") as folder:
        paths = sorted(folder.rglob("*.txt"))[: 30 * scale]
        yield reading(paths, each(numbers_alone, paths), "numpy.loadtxt, with no cleaning")


@case("Export CSV")
def export_csv(scale):
    motion = sample_files.walk(60 * scale)
    yield Work(lambda: to_csv(motion), f"{motion.frame_count:,} frames")


def long_bvh(minutes):
    with unpacked("formats") as folder:
        top, rate, rows = (folder / "bvh/cmu/07_01.bvh").read_text().partition(".0083333\n")
    rows = rows.splitlines(keepends=True)[1:]
    return top + rate + "".join(rows) * round(minutes * 7200 / len(rows))


def long_walk(minutes, fps=30):
    return sample_files.walk(60 * minutes, fps)


def long_joints(layout, minutes):
    return sample_files.as_layout(layout, long_walk(minutes))


LONG_FILES = {
    "bvh": long_bvh,
    "c3d": lambda n: sample_files.c3d_bytes(sample_files.markers(long_walk(n, 100)), 100),
    "trc": lambda n: sample_files.trc_text(sample_files.markers(long_walk(n, 100)), 100),
    "csv": lambda n: sample_files.wide_table(long_joints(KINECT_V2, n)),
    "json": lambda n: sample_files.azure_json({1: long_joints(AZURE_KINECT, n)}),
    "npz": lambda n: to_npz(long_walk(n, 120)),
}


def add_long_case(suffix):
    @case(f"Read one long .{suffix}")
    def read_long(scale):
        with tempfile.TemporaryDirectory() as folder:
            path, content = Path(folder, f"long.{suffix}"), LONG_FILES[suffix](6 * scale)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
            del content
            sample_files.walk.cache_clear()
            size = f"{6 * scale} minutes, {path.stat().st_size / 1e6:.0f} MB"
            yield Work(each(gait_core.read, [path]), size)


for _suffix in LONG_FILES:
    add_long_case(_suffix)
