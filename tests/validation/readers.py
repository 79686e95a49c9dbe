"""Check the readers on every real recording: `python -m tests.validation.readers`."""

import numpy as np

import gait_core
from gait_core.reading import FORMATS
from gait_core.skeletons import SIDES
from tests.benchmarks.harness import unpacked

LEGS = [f"{side}_{part}" for part in ("hip", "knee", "ankle", "foot") for side in SIDES]


def motion_files(folder):
    suffixes = {suffix for format_ in FORMATS for suffix in format_.suffixes}
    return sorted(p for p in folder.rglob("*") if p.suffix in suffixes and p.name != "events.csv")


def amc_against_bvh_mm(cmu, formats):
    """For each trial in both forms, the largest distance between their pelvis and leg landmarks."""
    differences = {}
    for bvh in sorted((formats / "bvh/cmu").glob("*.bvh")):
        for amc in cmu.rglob(f"{bvh.stem}.amc"):
            first, second = (gait_core.read(p).landmarks(["pelvis", *LEGS]) for p in (amc, bvh))
            differences[bvh.stem] = 1000 * np.linalg.norm(first - second, axis=2).max()
    return differences


def faults(motion):
    """Which of upright, of human size and left on the left a motion is not."""
    hips, knees, ankles, feet = np.split(motion.landmarks(LEGS), 4, axis=1)
    leg_m = np.nanmedian(np.linalg.norm([hips - knees, knees - ankles], axis=3).sum(axis=0))
    left = sum(part[:, 0] - part[:, 1] for part in (hips, knees, ankles))
    facing = (feet - ankles + knees - (hips + ankles) / 2).sum(axis=1)
    legs = hips - ankles
    checks = {
        "not upright": np.nanmedian(legs[..., 1] / np.linalg.norm(legs, axis=2)) > 0.85,
        "not of human size": 0.5 < leg_m < 1.1,
        "sides swapped": np.nanmedian(np.cross(facing, left)[:, 1]) > 0,
    }
    return [fault for fault, is_sound in checks.items() if not is_sound]


def main():
    for name in ("formats", "gist-normal", "cmu-amc", "kgbd-001-064", "kgbd-065-100"):
        with unpacked(name) as folder:
            outcomes = {path: outcome(path) for path in motion_files(folder)}
        print(f"{name}: {sum(not o for o in outcomes.values())} of {len(outcomes)} files are sound")
        for path, text in outcomes.items():
            if text:
                print(f"  {path.relative_to(folder)}: {text}")
    with unpacked("cmu-amc") as cmu, unpacked("formats") as formats:
        for trial, millimetres in amc_against_bvh_mm(cmu, formats).items():
            print(f"{trial}: AMC and BVH differ by at most {millimetres:.4f} mm")


def outcome(path):
    try:
        motion = gait_core.read(path)
    except gait_core.ReadError as error:
        return error.cause
    return ", ".join([n.text for n in motion.notes if n.level == "warning"] or faults(motion))


if __name__ == "__main__":
    main()
