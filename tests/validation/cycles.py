"""Figures of cycle detection on the real recordings: `python -m tests.validation.cycles`."""

import csv
import os
from collections import defaultdict
from itertools import combinations
from pathlib import Path

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

import gait_core
from gait_core.cycles import same_walks, walk_fingerprint
from tests.benchmarks.harness import unpacked

# The estimates "eFS" and "eFO" in the force-plate trials are not truth.
KINDS = {
    **dict.fromkeys(["mFS", "Foot Strike", "LHS", "RHS"], "strike"),
    **dict.fromkeys(["mFO", "Foot Off", "LTO", "RTO"], "off"),
}
MISSED_MS = 100


def read_folder(folder, pattern):
    return {path.relative_to(folder): gait_core.read(path) for path in sorted(folder.glob(pattern))}


def cycle_counts(motions):
    return np.array([len(gait_core.detect_cycles(motion)) for motion in motions])


def cmu_by_activity(motions, data_folder):
    """The motions that CMU describes as a plain walk, as only running, and as only jumping."""
    with (data_folder / "cmu-trials.tsv").open(encoding="utf-8") as file:
        words = {row["trial"]: row["description"] for row in csv.DictReader(file, delimiter="\t")}
    activities = defaultdict(list)
    for path, motion in motions.items():
        description = words[path.stem]
        if description in ("walk", "slow walk"):
            activities["plain walks"].append(motion)
        for word, activity in (("run", "runs"), ("jump", "jumps"), ("dance", "dances")):
            if word in description:
                activities[activity].append(motion)
    return activities


def event_errors_ms(c3d_folder):
    """For each source and kind, the nearest detected event's error at each labelled event."""
    labelled = defaultdict(list)
    with (c3d_folder / "events.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            labelled[row["file"]].append(row)
    errors = defaultdict(list)
    for name, rows in labelled.items():
        events = gait_core.foot_events(gait_core.read(c3d_folder / name))
        for row in rows:
            kind, side = KINDS[row["label"]], (row["side"] or row["label"])[0].lower()
            time_s = float(row["time_s"]) - int(row["first_frame_0based"]) / float(row["rate_hz"])
            found = [e.time_s - time_s for e in events if e.kind == kind and e.side[0] == side]
            source = "norm-walkers" if name.startswith("norm-walkers") else name
            errors[source, kind].append(1000 * min(found, key=abs, default=np.inf))
    return {key: np.array(values) for key, values in errors.items()}


def joined_pairs(motions):
    """Every pair of paths that `same_walks` chains into one walk."""
    prints = {path: walk_fingerprint(motion) for path, motion in motions.items()}
    prints = {path: values for path, values in prints.items() if values is not None}
    walks = DisjointSet(prints)
    for pair in same_walks(prints, {}, {path: path.parent for path in prints}):
        walks.merge(*pair)
    return {pair for walk in walks.subsets() for pair in combinations(sorted(walk), 2)}


def print_counts(name, motions):
    counts = cycle_counts(motions)
    print(f"{name}: {(counts > 0).sum()} of {len(counts)} have a cycle, {counts.mean():.1f} each")


def print_same_walks(others, gist):
    pairs = joined_pairs(others | gist)
    views = {(a, b) for a, b in combinations(sorted(gist), 2) if a.parent == b.parent}
    print(f"Pairs of GIST views joined: {len(pairs & views)} of {len(views)}")
    print(f"Other pairs joined, among {len(others | gist)} recordings:")
    for first, second in sorted(pairs - views):
        print(f"  {first} and {second}")


def main():
    others = {}
    for name in ("kgbd-001-064", "kgbd-065-100"):
        with unpacked(name) as folder:
            others |= (kgbd := read_folder(folder, "*/*.txt"))
        print_counts(name, kgbd.values())
    with unpacked("gist-normal") as folder:
        gist = read_folder(folder, "*/*.csv")
    print_counts("GIST", gist.values())
    with unpacked("cmu-amc") as folder:
        others |= (cmu := read_folder(folder, "*/*.amc"))
    for activity, motions in cmu_by_activity(cmu, Path(os.environ["GAIT_TEST_DATA"])).items():
        print_counts(f"CMU {activity}", motions)
    with unpacked("formats") as folder:
        others |= read_folder(folder, "bvh/cmu/*.bvh") | read_folder(folder, "c3d/cmu/*.c3d")
        for (source, kind), errors in sorted(event_errors_ms(folder / "c3d").items()):
            print(
                f"{source}, {len(errors)} {kind}s: mean absolute error {np.abs(errors).mean():.1f}"
                f" ms, bias {errors.mean():+.1f} ms, {(np.abs(errors) > MISSED_MS).sum()} missed"
            )
    print_same_walks(others, gist)


if __name__ == "__main__":
    main()
