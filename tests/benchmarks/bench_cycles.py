"""Cycle detection against the cost of reading, events against gaitkit, and growth with length."""

from dataclasses import replace
from functools import partial

import numpy as np

import gait_core
from gait_core import cycles
from gait_core.synthetic import SyntheticWalker
from tests.benchmarks.harness import Work, case, unpacked


def against_reading(name, pattern, scale):
    with unpacked(name) as folder:
        paths = sorted(folder.glob(pattern))[:30] * scale
        motions = [gait_core.read(path) for path in paths]
        yield Work(
            lambda: [cycles.detect_cycles(motion) for motion in motions],
            f"{len(paths):,} files",
            lambda: [gait_core.read(path) for path in paths],
            "reading them",
        )


for _title, _files in {
    "KGBD": ("kgbd-001-064", "*/1.txt"),
    "GIST": ("gist-normal", "*/*.csv"),
    "AMC": ("cmu-amc", "*/*.amc"),
    "BVH": ("formats", "bvh/cmu/*.bvh"),
    "C3D": ("formats", "c3d/*/*.c3d"),
    "TRC": ("formats", "trc/*.trc"),
}.items():
    case(f"Detect cycles, {_title}")(partial(against_reading, *_files))


@case("Foot events for cycles")
def foot_events(scale):
    import gaitkit

    with unpacked("formats") as folder:
        paths = sorted(folder.glob("c3d/norm-walkers/*.c3d"))
        motions = [gait_core.read(path) for path in paths] * scale
        trials = [gaitkit.load_c3d(str(path)) for path in paths] * scale
    yield Work(
        lambda: [cycles.foot_events(motion) for motion in motions],
        f"{len(motions)} trials",
        lambda: [gaitkit.detect(trial, method="zeni") for trial in trials],
        "gaitkit, Zeni",
    )


@case("Cycles, parameters and curves of a long walk")
def long_walk(scale):
    walk = SyntheticWalker().walk(360 * scale, 120, curve_deg_per_m=5)

    def analyse():
        found = cycles.analyse_gait(walk)
        cycles.gait_parameters(walk, found.cycles, found.events)
        cycles.angle_curves(walk, found.cycles, found.events)

    yield Work(analyse, f"{6 * scale} minutes at 120 Hz")


@case("Load stored cycles")
def load_cycles(scale):
    walk = SyntheticWalker().walk(12)
    stored = [cycles.cycles_to_arrays(cycles.detect_cycles(walk))] * 1000 * scale
    yield Work(
        lambda: [cycles.cycles_from_arrays(arrays, walk.skeleton) for arrays in stored],
        f"{len(stored):,} recordings",
    )


@case("Find recordings with the same cycles")
def same_walks(scale):
    rng = np.random.default_rng(0)
    walks = [replace(SyntheticWalker.random(seed).walk(), clock_s=100.0) for seed in range(200)]
    # Varied at random, since making every walk would take minutes.
    prints = {
        key: fingerprint * rng.uniform(0.8, 1.2, len(fingerprint))
        for key, fingerprint in enumerate(list(map(cycles.walk_fingerprint, walks)) * 50 * scale)
    }
    folders = {key: key // 6 for key in prints}
    yield Work(lambda: cycles.same_walks(prints, {}, folders), f"{len(prints):,} recordings")
