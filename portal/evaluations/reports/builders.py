"""The figures and tables that several experiments have."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from portal.evaluations.reports.items import Column, Figure, Row, Series, Table, Value
from portal.evaluations.reports.results import Results
from portal.evaluations.reports.scores import MEANINGS, in_words, score


def sentences(*parts: str) -> str:
    return " ".join(filter(None, parts))


def chance_series(
    x: Sequence[Any], y: Sequence[float | None], name: str = "Chance"
) -> list[Series]:
    return [Series(name, x, y, role="chance")] if any(one is not None for one in y) else []


def direction(name: str) -> str:
    return {1: "Higher is better.", -1: "Lower is better.", 0: ""}[score(name).better]


def sweep_figure(results: Results, key: str, title: str, x: str, x_title: str, y: str) -> Figure:
    """A score against what the experiment varies, with a line for each method."""
    chance = dict(sorted((at, part.chance(y)) for (at,), part in results.by(x)))
    series = [line.along(x, y) for line in results.lines()]
    series += chance_series(list(chance), list(chance.values()))
    caption = sentences(direction(y), results.spread)
    return Figure(key, title, "sweep", x_title, score(y).title, series, caption)


def method_figure(results: Results, title: str, y: str) -> Figure:
    """A score for each method. Those of one title share a card."""
    lines = results.lines()
    series = [line.series([line.titles[line.first["method"]]], [line.value(y)]) for line in lines]
    chance = {results.titles[name]: part.chance(y) for (name,), part in results.by("method")}
    series += chance_series(list(chance), list(chance.values()))
    caption = sentences(direction(y), results.spread)
    return Figure(y, title, "dots", "Method", score(y).title, series, caption, score(y).title)


def score_table(
    results: Results,
    by: Sequence[str] | None = None,
    scores: Sequence[str] | None = None,
    key: str = "scores",
    title: str = "Scores",
) -> Table:
    """A row for each method and each value of the keys `by`: by default, all that vary."""
    by, scores = _varying(results) if by is None else by, scores or results.scores
    keys = [*by, "run"] if len(results.runs) > 1 else by
    rows = [
        Row(
            [results.titles[line.first["method"]], *("" if n is None else str(n) for n in names)],
            [part.value(name) for name in scores],
            _note(part),
        )
        for line in results.lines()
        for names, part in line.by(*keys)
    ]
    chance = [Value(results.chance(name)) for name in scores]
    has_chance = not by and any(value.mean is not None for value in chance)
    return Table(
        key,
        title,
        ["Method", *map(in_words, keys)],
        [Column(score(name).title, score(name).digits, MEANINGS.get(name, "")) for name in scores],
        rows if by else _with_best(rows, scores),
        sentences(results.spread, "" if by or len(rows) < 2 else "The best is in bold."),
        Row(["Chance", *[""] * len(keys)], chance) if has_chance else None,
        leads=not by,
    )


def _varying(results: Results) -> list[str]:
    keys = [key for key in results.dimensions if key not in ("experiment", "method", "repeat")]
    plain = [
        key for key in keys if not any(isinstance(r.get(key), list | dict) for r in results.rows)
    ]
    return [key for key in plain if len({row.get(key) for row in results.rows}) > 1]


def _note(results: Results) -> str:
    errors = [row["error"] for row in results.rows if row["error"]]
    if 0 < len(errors) < len(results.rows):
        return f"{len(errors)} of {len(results.rows)} repeats failed: {errors[0]}"
    return errors[0] if errors else ""


def _with_best(rows: list[Row], scores: Sequence[str]) -> list[Row]:
    if len(rows) < 2:
        return rows
    best = []
    for column, name in enumerate(scores):
        means = [mean for row in rows if (mean := row.values[column].mean) is not None]
        better = score(name).better
        best.append((max if better > 0 else min)(means) if means and better else float("nan"))
    return [
        replace(
            row,
            values=[replace(v, best=v.mean == b) for v, b in zip(row.values, best, strict=True)],
        )
        for row in rows
    ]
