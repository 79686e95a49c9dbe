"""Which body component identifies, and which way of fusing them? After Boulgouris and Chi."""

from copy import copy
from typing import Any

import numpy as np
from scipy.stats import binomtest

from gait_core.errors import GaitError
from gait_core.experiments.base import Experiment, Result
from gait_core.experiments.bench import Bench, Cell
from gait_core.experiments.dataset import Dataset
from gait_core.methods import Batch, Method
from gait_core.methods.components import FUSIONS, Components, has_merged_sides
from gait_core.metrics import Ranking, ranking
from gait_core.silhouettes import component_groups

OTHER_TAKES = "other takes"
MEAN = "mean of the sets"


class ComponentsExperiment(Experiment):
    """Searches a gallery of whole recordings by each component alone and by each fusion rule."""

    title = "Body components"
    default_methods = ("components", "gei")
    options = {"gallery": "", "probes": []}  # tags; by default the first, and all the others
    scores = ("rank1", "rank5", "rank1_low", "rank1_high")

    def cells(self, bench: Bench) -> list[Cell]:
        request = bench.request
        gallery, probe_sets = _sets(bench)
        sweep = [
            {"gallery": gallery or "one take", "probe_set": name}
            for name in ([*probe_sets, MEAN] if len(probe_sets) > 1 else probe_sets)
        ]
        if request.learning_walkers is None and request.evaluation_walkers is None:
            repeats = 1 if gallery else request.repeats  # tags leave nothing to chance
            cells: list[Cell] = [
                {"method": name, "repeat": repeat, **point}
                for repeat in range(repeats)
                for point in sweep
                for name in request.methods
            ]
        else:
            cells = bench.split_cells(request.methods, sweep)
        rules = {name: _rules(bench, name) for name in request.methods}
        return [cell | rule for cell in cells for rule in rules[cell["method"]]]

    def run(self, bench: Bench, cell: Cell) -> Result:
        data = bench.data
        gallery, probe_sets = _choose_walks(bench, cell)
        key = tuple(gallery), tuple(map(tuple, probe_sets.values()))
        model, templates = bench.keep(
            ("pooled", cell["method"]), key, lambda: _enrol(bench, cell, gallery, probe_sets)
        )
        row: dict[str, Any] = {}
        if isinstance(model, Components):
            model = copy(model).set_params(fusion=cell["rule"])
            row = {"weights": model.weights_, "derived": model.merged_ or data.kind == "skeleton"}

        def search(probes: list[int]) -> Ranking:
            sides = probes, gallery
            return ranking(
                model.template_distances(*(np.array([templates[i] for i in s]) for s in sides)),
                *([data.walks[index].walker for index in side] for side in sides),
                *(data.walk_takes[side] for side in sides),
            )

        names = probe_sets if cell["probe_set"] == MEAN else [cell["probe_set"]]
        return _result([search(probe_sets[name]) for name in names if probe_sets[name]], row)


def _sets(bench: Bench) -> tuple[str, list[str]]:
    """The gallery's tag and the probe sets. With no tags to go by, the gallery's is ""."""
    gallery, probes = (bench.request.options.get(name) for name in ("gallery", "probes"))
    walks = [walk for walk in bench.data.walks if walk.cycle_count]
    tags = sorted({walk.tag for walk in walks} - {""})
    if not gallery and not probes and len(tags) < 2:
        if not bench.data.has_second_takes:
            raise GaitError("no walker has cycles in two takes, so there is nothing to match")
        return "", [OTHER_TAKES]
    for tag in [*([gallery] if gallery else []), *(probes or [])]:
        if tag not in tags:
            known = f"the tags are {', '.join(tags)}" if tags else "there are no tags"
            raise GaitError(f"no recording with cycles has the tag {tag!r}; {known}")
    gallery = gallery or next((tag for tag in tags if tag not in (probes or [])), "")
    probes = list(dict.fromkeys(probes or [tag for tag in tags if tag != gallery]))
    if not gallery or not probes or gallery in probes:
        raise GaitError("the gallery and the probes need different tags")
    return gallery, probes


def _rules(bench: Bench, name: str) -> list[Cell]:
    if not isinstance(bench.model(name), Components):
        return [{"rule": name, "rule_kind": "baseline"}]
    data, merged = bench.data, False
    if data.kind == "silhouette":  # one recording tells masks from label images
        merged = has_merged_sides(data.load_cycles(data.walks[data.recordings[0]])[0])
    return [
        *({"rule": component, "rule_kind": "component"} for component in component_groups(merged)),
        *({"rule": fusion, "rule_kind": "fusion"} for fusion in FUSIONS),
    ]


def _choose_walks(bench: Bench, cell: Cell) -> tuple[list[int], dict[str, list[int]]]:
    """The gallery and each probe set, as indices into the data set's walks."""
    data = bench.data
    chosen = set(bench.split(cell).evaluation if "learning_walkers" in cell else data.labels)
    walks = {i: w for i, w in enumerate(data.walks) if w.cycle_count and w.walker in chosen}
    tag, probe_tags = _sets(bench)
    if tag:
        tagged = {t: [i for i, w in walks.items() if w.tag == t] for t in [tag, *probe_tags]}
        return tagged.pop(tag), tagged
    order = np.random.default_rng([bench.request.seed, cell["repeat"]]).permutation(list(walks))
    enrolled = {walks[index].walker: data.walk_takes[index] for index in order}
    gallery = [i for i, walk in walks.items() if data.walk_takes[i] == enrolled[walk.walker]]
    return gallery, {OTHER_TAKES: sorted(set(walks) - set(gallery))}


def _enrol(
    bench: Bench, cell: Cell, gallery: list[int], probe_sets: dict[str, list[int]]
) -> tuple[Method, dict[int, np.ndarray]]:
    """The method, fitted on the gallery alone, and each walk's pooled template."""
    data = bench.data
    if bench.request.common_skeleton and "learning_walkers" not in cell:
        raise GaitError("a common skeleton is the learning walkers' mean, so give their number")
    if "learning_walkers" in cell:
        cycles = bench.cycles(bench.split(cell))
    else:
        cycles = bench.keep("all cycles", None, lambda: Batch(data.cycles))
    rows = np.flatnonzero(np.isin(data.recordings, gallery))
    model = bench.model(cell["method"]).fit(cycles.part(rows), data.walkers[rows], data.takes[rows])
    walks = [*gallery, *(index for probes in probe_sets.values() for index in probes)]
    return model, {i: model.pool(model.transform(cycles.part(_rows(data, i)))) for i in walks}


def _rows(data: Dataset, walk: int) -> np.ndarray:
    return np.arange(*data.recordings.searchsorted([walk, walk + 1]))


def _result(searches: list[Ranking], row: dict[str, Any]) -> Result:
    """Probe sets count alike in the scores. The 95% interval is Wilson's, over all their probes."""
    scored = [search for search in searches if search.ranks.any()]
    if not scored:
        raise GaitError("no probe's walker is in the gallery")
    ranks = np.concatenate([search.ranks for search in searches])
    cmc = np.mean([search.cmc for search in scored], axis=0)
    low, high = binomtest(np.sum(ranks == 1), np.sum(ranks > 0)).proportion_ci(method="wilson")
    scores = {
        "rank1": cmc[0],
        "rank5": cmc[:5][-1],
        "rank1_low": low,
        "rank1_high": high,
        "probes": np.sum(ranks > 0),
        "unmatched_probes": np.sum(ranks == 0),
        "chance_rank1": 1 / len(cmc),
    }
    curve = {"rank": np.arange(1, len(cmc) + 1), "rate": cmc.round(5)}
    return Result(scores | row, {"cmc": curve, "probes": {"rank": ranks}})
