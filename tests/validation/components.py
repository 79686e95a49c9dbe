"""The tables of docs/validation-components.md: `python -m tests.validation.components [PART]`."""

import argparse
import zipfile
from collections import defaultdict

import numpy as np

from gait_core.experiments import Dataset, Evaluation, Request, Walk
from gait_core.experiments.components import MEAN
from gait_core.methods.components import FUSIONS
from gait_core.silhouettes import (
    LABELS,
    detect_silhouette_cycles,
    is_frame,
    read_silhouettes,
    sequence_of,
)
from gait_core.silhouettes.rendering import as_silhouette_cycle
from tests.benchmarks.harness import data_zip, unpacked
from tests.studies import folder_walks
from tests.validation.synthetic_components import (
    DIFFERENCES,
    bag_rank1,
    differing_in,
    fitted,
    pooled,
)


def table(header, rows):
    for cells in [header, ["---"] * len(header), *rows]:
        print("|", " | ".join(f"{c:.1%}" if isinstance(c, float) else c for c in cells), "|")
    print(flush=True)


def by_rule(request, data):
    evaluation, results = Evaluation(request, data), defaultdict(list)
    for group in evaluation.plan():
        for cell in group:
            results[cell["rule"]].append(evaluation.run(cell))
    return results


def kth_walks():
    videos = defaultdict(dict)
    with zipfile.ZipFile(data_zip("kth-silhouettes")) as archive:
        for path in filter(is_frame, archive.namelist()):
            videos[sequence_of(path)][path] = archive.read(path)
    walks = {}
    for name, frames in videos.items():
        cycles = detect_silhouette_cycles(read_silhouettes(name, frames))
        walker, tag = name.split("/")
        walks[Walk(name, walker, len(cycles), name=name, tag=tag)] = cycles
    return walks


def kth():
    data = Dataset.of(kth_walks())
    print(f"Cycles in {sum(w.cycle_count > 0 for w in data.walks)} of {len(data.walks)} videos\n")
    tags = ["d2", "d3", "d4"]
    results = by_rule(Request("components", options={"gallery": "d1", "probes": tags}), data)
    weights = results["weighted"][0].row["weights"]
    table(
        ["Rule", "Weight", *tags, "Mean rank-1", "95% interval", "Mean rank-5"],
        [
            [
                rule,
                weights.get(rule, ""),
                *(result.row["rank1"] for result in (*sets, mean)),
                f"{mean.row['rank1_low']:.0%} to {mean.row['rank1_high']:.0%}",
                mean.row["rank5"],
            ]
            for rule, (*sets, mean) in results.items()
            if mean.row["probe_set"] == MEAN
        ],
    )

    # ranks[method, walker, set]: NaN without a video, -1 without a cycle, 0 if not in the gallery
    walkers = sorted({walk.walker for walk in data.walks})
    ranks = np.full((2, len(walkers), len(tags)), np.nan)
    for method, rule in enumerate(["weighted", "gei"]):
        for column, tag in enumerate(tags):
            found = iter(results[rule][column].curves["probes"]["rank"])
            for walk in (walk for walk in data.walks if walk.tag == tag):
                rank = next(found) if walk.cycle_count else -1
                ranks[method, walkers.index(walk.walker), column] = rank
    counted = {
        "With a cycle and an enrolled walker": ranks[0] > 0,
        "With a cycle": ranks[0] >= 0,
        "Every video": ranks[0] >= -1,
    }
    table(
        ["Probes", "Number", "Weighted", "95% interval", "gei", "Difference", "95% interval"],
        [
            [name, str(probes.sum()), *compare(ranks == 1, probes)]
            for name, probes in counted.items()
        ],
    )


def compare(hits, probes):
    """Mean rank-1 of both methods, with intervals from drawing walkers with replacement."""
    draws = np.random.default_rng(0).integers(len(probes), size=(10_000, len(probes)))
    ours, theirs = (hits.sum(axis=1) / probes.sum(axis=0)).mean(axis=1).tolist()
    drawn = (hits[:, draws].sum(axis=2) / probes[draws].sum(axis=1)).mean(axis=2)
    own, gap = np.percentile([drawn[0], drawn[0] - drawn[1]], [2.5, 97.5], axis=1).T
    return (
        ours,
        "{:.0%} to {:.0%}".format(*own),
        theirs,
        ours - theirs,
        "{:.0%} to {:.0%}".format(*gap),
    )


def kgbd():
    with unpacked("kgbd-001-064") as folder:
        found = folder_walks(folder)
    walks = {walk: list(map(as_silhouette_cycle, cycles)) for walk, cycles in found.items()}
    data, split = Dataset.of(walks), {"learning_walkers": 9, "evaluation_walkers": 55}
    print(f"{len(data.cycles)} cycles in {len(walks)} walks\n")
    results = by_rule(Request("components", repeats=3, **split), data)
    weights = [result.row["weights"] for result in results["weighted"]]

    def means(rows, *scores):
        return [np.mean([row[score] for row in rows]) for score in scores]

    def between_cycles(rule):
        name = "gei" if rule == "gei" else "components"
        parameters = {} if rule == "gei" else {name: {"fusion": rule}}
        (row,) = Evaluation(Request(methods=[name], parameters=parameters, **split), data).rows()
        return f"{row['roc_auc']:.3f}", f"{row['eer']:.3f}", row["rank1"]

    table(
        ["Rule", "Weight", "Walks: rank-1", "Rank-5", "Cycles: ROC area", "EER", "Rank-1"],
        [
            [
                rule,
                means(weights, rule)[0] if rule in LABELS else "",
                *means([result.row for result in repeats], "rank1", "rank5"),
                *between_cycles(rule),
            ]
            for rule, repeats in results.items()
        ],
    )


def synthetic():
    rows = []
    for component, respect in DIFFERENCES:
        model = fitted(walks := differing_in(component, respect))
        explanation = model.explain(*pooled(model, [walks[0, 1], walks[0, 0]]))
        others = max(weight for name, weight in model.weights_.items() if name != component)
        leader = max(LABELS, key=explanation.get)
        rows.append([f"{component}: {respect}", model.weights_[component], others, leader])
    table(["Walkers differ in", "Its weight", "Next weight", "Leads the explanation"], rows)
    table(
        ["Rule", "No bags", "Probes carry a bag", "So does a third of the gallery"],
        [*([f, *bag_rank1("components", fusion=f)] for f in FUSIONS), ["gei", *bag_rank1("gei")]],
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (kth, kgbd, synthetic)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=parts)
    chosen = parser.parse_args().part
    for name in [chosen] if chosen else parts:
        parts[name]()
