"""Each body component and fusion rule of Boulgouris and Chi, and the weights on a body."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count

import numpy as np

from gait_core.experiments.components import MEAN
from gait_core.silhouettes import component_groups
from gait_core.skeletons import BODY_LANDMARKS, COMPONENTS
from portal.evaluations.reports.builders import chance_series, score_table, sentences
from portal.evaluations.reports.items import Column, Figure, Row, Series, Table, Value
from portal.evaluations.reports.results import Results
from portal.evaluations.reports.scores import in_words, score

CURVES = {"fusion": "Cumulative match by fusion rule", "component": "Cumulative match by component"}
DERIVED = "The components are derived, from masks or from skeletons."


def components(results: Results) -> Iterator[Figure | Table]:
    results = replace(results, rows=[_named(row, results) for row in results.rows])
    derived = DERIVED if any(row.get("derived") for row in results.rows) else ""
    probe_sets = sorted(results.by("probe_set"), key=lambda group: group[0] != (MEAN,))
    for number, ((name,), rows) in enumerate(probe_sets):
        caption = sentences(_protocol(rows), derived, rows.spread)
        figures = [_rank1_figure(rows), *(_cmc_figure(rows, kind) for kind in CURVES)]
        for figure in figures:
            yield replace(
                figure,
                key=f"{figure.key}-{number}",
                caption=sentences(figure.caption, caption),
                variant="Mean" if name == MEAN else name,
            )
    yield from _weights(
        results.where(lambda r: r["rule"] == "weighted" and "weights" in r), derived
    )
    yield _summary(results, derived)
    counts = ["rank1", "rank1_low", "rank1_high", "rank5", "probes", "unmatched_probes"]
    details = score_table(results, ["probe_set", "rule_title"], counts, "details", "Every score")
    titles = ["Rank-1", "95% from", "95% to", "Rank-5", "Scored", "Not in the gallery"]
    yield replace(
        details,
        headings=["Method", "Probes", "Rule", *details.headings[3:]],
        columns=[Column(title, 3 if index < 4 else 0) for index, title in enumerate(titles)],
    )


def _named(row: dict, results: Results) -> dict:
    title = {
        "component": in_words(row["rule"]),
        "fusion": f"{in_words(row['rule'])} fusion",
        "baseline": results.titles[row["method"]],
    }[row["rule_kind"]]
    return row | {"rule_title": title}


def _protocol(rows: Results) -> str:
    first = rows.first
    return sentences(
        f"Gallery: {first['gallery']}. Probes: {first['probe_set']}.",
        f"{first['probes']} recordings are scored." if first.get("probes") else "",
        f"{left_out} more are of walkers who are not in the gallery."
        if (left_out := first.get("unmatched_probes"))
        else "",
    )


def _rank1_figure(rows: Results) -> Figure:
    series = []
    for line in rows.lines():
        rules = {title: part for (title,), part in line.by("rule_title")}
        low, high = (
            [r.value(end).mean for r in rules.values()] for end in ("rank1_low", "rank1_high")
        )
        dots = line.series(list(rules), [rule.value("rank1") for rule in rules.values()])
        series.append(replace(dots, low=low, high=high))
    titles = list(dict.fromkeys(row["rule_title"] for row in rows.rows))
    series += chance_series(titles, [rows.chance("rank1")] * len(titles))
    return Figure("rank1", "Rank-1", "dots", "Rule", "Rank-1", series, "Bars are 95% intervals.")


def _cmc_figure(rows: Results, kind: str) -> Figure:
    scored = rows.where(lambda row: row["rule_kind"] in (kind, "baseline") and row["curves"])
    walkers = max((len(row["curves"]["cmc"]["rank"]) for row in scored.rows), default=0)
    ranks = np.arange(1, walkers + 1)
    series: list[Series] = []
    spare_styles = count(len(rows.titles))
    for (title,), rule in scored.by("rule_title"):
        # A method's own colour goes to its own rule, as in the page's legend.
        is_own = rule.first["rule_kind"] == "baseline" or rule.first["rule"] == "weighted"
        style = list(rows.titles).index(rule.first["method"]) if is_own else next(spare_styles)
        for line in rule.lines():
            if curve := line.curve("cmc", "rank", "rate", ranks):
                named = line.series(curve.x, list(map(Value, curve.y)), title)
                series.append(replace(named, style=style, method=""))
    series += chance_series(ranks.tolist(), [rank / walkers for rank in ranks.tolist()])
    return Figure(f"cmc-{kind}", CURVES[kind], "curve", "Rank", "Share of probes matched", series)


def _weights(results: Results, derived: str) -> Iterator[Figure | Table]:
    if not results.rows:
        return
    groups = component_groups(merged=True) | component_groups(merged=False)
    series, table = [], []
    for line in results.lines():
        fits = replace(line, rows=[p.first | p.first["weights"] for _, p in line.by("repeat")])
        weights = {name: fits.value(name) for name in groups if name in line.first["weights"]}
        at = {
            landmark: weight
            for name, weight in weights.items()
            for member in groups[name]
            for landmark in COMPONENTS[member]
        }
        series.append(line.series(BODY_LANDMARKS, [at[landmark] for landmark in BODY_LANDMARKS]))
        table += [Row([line.series([], [], in_words(n)).name], [w]) for n, w in weights.items()]
    caption = sentences("Learned from the gallery. Those of the components sum to 1.", derived)
    yield Figure("weights", "Component weights", "body", "Landmark", "Weight", series, caption)
    yield Table("weights-table", "Weights", ["Component"], [Column("Weight")], table, caption)


def _summary(results: Results, derived: str) -> Table:
    """As the paper sets it out: a row a rule, and two columns a probe set."""
    columns = [
        (name, rank) for (name,), _ in results.by("probe_set") for rank in ("rank1", "rank5")
    ]
    rows = []
    for line in results.lines():
        for (title,), rule in line.by("rule_title"):
            sets = {name: part for (name,), part in rule.by("probe_set")}
            values = [sets.get(name, replace(rule, rows=[])).value(rank) for name, rank in columns]
            error = next((row["error"] for row in rule.rows if row["error"]), "")
            rows.append(Row([rule.series([], [], title).name], values, error))
    return Table(
        "scores",
        "Scores",
        ["Rule"],
        [Column(f"{'Mean' if n == MEAN else n}: {score(rank).title}") for n, rank in columns],
        rows,
        sentences(f"Gallery: {results.first['gallery']}.", derived, results.spread),
        leads=True,
    )
