"""The paper's evaluation on KGBD, as the tables of docs/validation.md."""

import argparse
import os

import numpy as np

from gait_core.experiments import Request
from gait_core.experiments.base import COSTLY_METHODS, PAPER_METHODS
from gait_core.experiments.noise import NOISE_KINDS
from tests.benchmarks.harness import unpacked
from tests.studies import folder_walks, rows_in_processes, shuffled

PAPER_SCORES = {"ROC": "roc_auc", "PR": "pr_auc", "DBI": "dbi", "Silhouette": "silhouette"}
CLUSTER_SCORES = {
    "Purity": "purity",
    "Rand": "rand_index",
    "F": "f_measure",
    "Jaccard": "jaccard",
    "Fowlkes-Mallows": "fowlkes_mallows",
}


def column(rows, score, spread=False, digits=3, **where):
    """A function from a table line's own conditions to the mean of the rows that meet both."""

    def cell(**line):
        wanted = (where | line).items()
        values = [row[score] for row in rows if all(row.get(k) == v for k, v in wanted)]
        if not values or None in values:
            return ""
        return f"{np.mean(values):.{digits}f}" + (
            f" ± {np.std(values, ddof=1):.3f}" if spread else ""
        )

    return cell


def table(title, key, lines, columns):
    print(f"\n### {title}\n\n| | {' | '.join(columns)} |\n|---|{'---|' * len(columns)}")
    for line in lines:
        cells = (cell(**{key: line}) for cell in columns.values())
        print(f"| {f'`{line}`' if key == 'method' else line} | {' | '.join(cells)} |", flush=True)


def comparisons(run, walks):
    methods = [*PAPER_METHODS, "raw", "bone-lengths"]
    rows = run(walks, methods=[*methods, *COSTLY_METHODS])
    scores = {"EER": "eer", "Rank-1": "rank1", "mAP": "mean_ap"}
    columns = {name: column(rows, s, name == "ROC") for name, s in (PAPER_SCORES | scores).items()}
    table("Comparison", "method", [*methods, *COSTLY_METHODS], columns)
    print("\nChance:", {s: column(rows, f"chance_{s}")() for s in ("pr_auc", "rank1")})

    all_pairs = run(walks, methods=methods, all_pairs=True)
    mixed_up = run(shuffled(walks), methods=methods)
    columns = {
        "All pairs: ROC": column(all_pairs, "roc_auc"),
        "All pairs: PR": column(all_pairs, "pr_auc"),
        "All pairs: rank-1": column(all_pairs, "rank1"),
        "Common skeleton: ROC": column(
            run(walks, methods=methods, common_skeleton=True), "roc_auc"
        ),
        "Shuffled: ROC": column(mixed_up, "roc_auc"),
        "Shuffled: rank-1": column(mixed_up, "rank1"),
    }
    table("Other protocols", "method", methods, columns)


def sweeps(run, walks):
    rows = run(walks, experiment="learning-size")
    columns = {f"{n}": column(rows, "roc_auc", learning_walkers=n) for n in (2, 5, 10, 20, 32)}
    for n in (10, 32):
        for name, score in list(PAPER_SCORES.items())[1:]:
            columns[f"{name} at {n}"] = column(rows, score, learning_walkers=n)
    table("Learning size", "method", PAPER_METHODS, columns)

    percents = [10, 30, 50, 100]
    rows = run(walks, experiment="noise", options={"percents": [0, *percents]})
    columns = {"None": column(rows, "roc_auc", noise_percent=0)}
    for kind in NOISE_KINDS:
        for percent in percents:
            name = f"{kind.capitalize()} {percent}%"
            columns[name] = column(rows, "roc_auc", noise=kind, noise_percent=percent)
    table("Noise", "method", PAPER_METHODS, columns)

    rows = run(walks, experiment="missing-joints")
    groups = [row for row in rows if row["excluded_kind"] == "group"]
    singles = [row for row in rows if row["excluded_kind"] == "joint"]
    for title, part in (("Missing groups", groups), ("Missing joints", singles)):
        columns = {n: column(part, f"{s}_percent", digits=1) for n, s in PAPER_SCORES.items()}
        table(title, "excluded", dict.fromkeys(row["excluded"] for row in part), columns)

    rows = run(walks, experiment="clusterability", all_pairs=True)
    columns = {name: column(rows, score) for name, score in CLUSTER_SCORES.items()}
    table("Clusterability, all pairs", "method", PAPER_METHODS, columns)
    print("\nChance:", {name: column(rows, f"chance_{s}")() for name, s in CLUSTER_SCORES.items()})


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--workers", type=int, default=os.cpu_count())
    workers = parser.parse_args().workers
    with unpacked("kgbd-001-064") as folder:
        walks = folder_walks(folder)
    print(f"{len(walks)} walks, {sum(map(len, walks.values()))} cycles")

    def run(walks, **request):
        return rows_in_processes(Request(repeats=5, **request), walks, workers)

    sweeps(run, walks)
    comparisons(run, walks)


if __name__ == "__main__":
    main()
