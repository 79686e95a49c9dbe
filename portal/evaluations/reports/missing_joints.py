"""Figure 4 of Balazia and Sojka, and the same on a body."""

from collections.abc import Iterator
from dataclasses import replace

from gait_core.skeletons import BODY_LANDMARKS
from portal.evaluations.reports.builders import chance_series, score_table, sentences
from portal.evaluations.reports.items import Figure, Series, Table, Value
from portal.evaluations.reports.results import Results
from portal.evaluations.reports.scores import score

NAMES = ("roc_auc", "pr_auc", "dbi", "silhouette")


def missing_joints(results: Results) -> Iterator[Figure | Table]:
    results = replace(results, rows=[row | {"left_out": _left_out(row)} for row in results.rows])
    for number, ((method,), rows) in enumerate(results.by("method")):
        title = results.titles[method]
        series = [
            replace(_percents(line, name), style=style, method="")
            for line in rows.lines()
            for style, name in enumerate(NAMES)
        ]
        names = series[0].x
        yield Figure(
            f"left-out-{number}",
            "With joints left out",
            "dots",
            "Left out",
            f"{title}: score against complete data (%)",
            series + chance_series(names, [100] * len(names), "Complete data"),
            sentences("Single joints, then groups. Under 100 is worse.", results.spread),
            title,
            wide=True,
        )
    singles = results.where(lambda row: row["excluded_kind"] != "group")
    for name in NAMES:
        yield Figure(
            f"body-{name}",
            "How much each joint matters",
            "body",
            "Landmark",
            f"{score(name).title} lost (%)",
            [replace(_losses(line, name), method="") for line in singles.lines()],
            "The loss without each joint, from the front. Blue joints are better left out.",
            score(name).title,
            wide=True,
        )
    yield score_table(results, ["left_out"], [f"{name}_percent" for name in NAMES])


def _left_out(row: dict) -> str:
    """A group may have the name of a joint."""
    name = row["excluded"].replace("_", " ")
    return f"{name} (group)" if row["excluded_kind"] == "group" else name


def _percents(line: Results, name: str) -> Series:
    points = {x: part.value(f"{name}_percent") for (x,), part in line.by("left_out")}
    return line.series(list(points), list(points.values()), score(name).title)


def _losses(line: Results, name: str) -> Series:
    """A landmark made of several joints takes the greatest loss among them."""
    losses: dict[str, Value] = {}
    for _, part in line.by("excluded"):
        if (kept := part.value(f"{name}_percent")).mean is not None:
            for landmark in part.first["landmarks"]:
                known = losses.get(landmark, Value(None)).mean
                if known is None or 100 - kept.mean > known:
                    losses[landmark] = Value(100 - kept.mean, kept.sd)
    return line.series(BODY_LANDMARKS, [losses.get(name, Value(None)) for name in BODY_LANDMARKS])
