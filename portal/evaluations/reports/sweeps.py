"""Figures 3 and 5 of Balazia and Sojka: scores against the learning set's size, and noise."""

from collections.abc import Iterator
from dataclasses import replace

from portal.evaluations.reports.builders import score_table, sweep_figure
from portal.evaluations.reports.items import Figure, Table
from portal.evaluations.reports.results import Results
from portal.evaluations.reports.scores import score


def learning_size(results: Results) -> Iterator[Figure | Table]:
    for name in ("roc_auc", "pr_auc", "dbi", "silhouette", "eer", "rank1"):
        title = score(name).title
        figure = sweep_figure(results, name, title, "learning_walkers", "Learning walkers", name)
        # DBI reaches the hundreds where a method has learned a single feature.
        yield replace(figure, logarithmic="y") if name == "dbi" else figure
    yield score_table(results, by=["learning_walkers", "evaluation_walkers"])


def noise(results: Results) -> Iterator[Figure | Table]:
    for name in ("roc_auc", "pr_auc"):
        for (kind,), part in results.by("noise"):
            title, axis = f"{score(name).title}, {kind} noise", f"{kind.capitalize()} noise (%)"
            yield sweep_figure(part, f"{name}-{kind}", title, "noise_percent", axis, name)
    yield score_table(results, by=["noise", "noise_percent"])
