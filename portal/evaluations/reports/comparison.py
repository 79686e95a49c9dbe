"""Methods side by side: their scores, curves and distances."""

from collections.abc import Iterator

import numpy as np

from portal.evaluations.reports.builders import chance_series, method_figure, score_table, sentences
from portal.evaluations.reports.items import Figure, Series, Table
from portal.evaluations.reports.results import Results

RATES = np.r_[0, 0.001, 0.002, 0.005, np.linspace(0.01, 1, 100).round(2)]
SMALL_RATES = np.geomspace(1e-4, 1, 81).round(7)


def comparison(results: Results) -> Iterator[Figure | Table]:
    yield score_table(results, by=[])
    for key, variant, grid in ("roc", "Linear", RATES), ("roc-log", "Logarithmic", SMALL_RATES):
        yield Figure(
            key,
            "ROC",
            "curve",
            "False accept rate",
            "True accept rate",
            _curves(results, "roc", "fpr", "tpr", grid)
            + chance_series(grid.tolist(), grid.tolist()),
            sentences("Over pairs of cycles.", results.spread),
            variant,
            logarithmic="x" if grid is SMALL_RATES else "",
        )
    yield Figure(
        "pr",
        "Precision and recall",
        "curve",
        "Recall",
        "Precision",
        _curves(results, "pr", "recall", "precision", RATES[4:])
        + chance_series([0, 1], [results.chance("pr_auc")] * 2),
        sentences("Over pairs of cycles.", results.spread),
    )
    yield cmc_figure(results)
    yield from _histograms(results)
    for name in results.scores:
        yield method_figure(results, "Methods by score", name)


def cmc_figure(results: Results) -> Figure:
    """For rows whose curves have a `cmc`, with `rank` and `rate`."""
    walkers = [len(row["curves"]["cmc"]["rank"]) for row in results.rows if "cmc" in row["curves"]]
    ranks = np.arange(1, max(walkers, default=0) + 1)
    return Figure(
        "cmc",
        "Cumulative match",
        "curve",
        "Rank",
        "Share of probes matched",
        _curves(results, "cmc", "rank", "rate", ranks)
        + chance_series(ranks.tolist(), np.minimum(ranks / (walkers or [1])[0], 1).tolist()),
        sentences("Walkers are ranked by their nearest template.", results.spread),
    )


def _curves(results: Results, name: str, x: str, y: str, grid: np.ndarray) -> list[Series]:
    return [series for line in results.lines() if (series := line.curve(name, x, y, grid))]


def _histograms(results: Results) -> Iterator[Figure]:
    """Of one repeat, since each fit has a scale of its own."""
    for line in results.where(lambda row: "histogram" in row["curves"]).lines():
        row, name = line.first, line.series([], []).name
        bars = row["curves"]["histogram"]
        centres = np.convolve(bars["edges"], [0.5, 0.5], "valid").tolist()
        yield Figure(
            f"distances-{list(results.titles).index(row['method'])}-{row['run']}",
            "Distances",
            "histogram",
            f"Distance ({name})",
            "Share of pairs",
            [
                Series("Same walker", centres, bars["genuine"], style=0),
                Series("Different walkers", centres, bars["impostor"], style=1),
            ],
            "On the first split. The outer bars take in the tails.",
            name,
        )
