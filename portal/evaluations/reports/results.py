"""The finished cells of one experiment, from one run or from two that are overlaid."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from math import sqrt
from statistics import fmean
from typing import Any

import numpy as np

from portal.evaluations.reports.items import Series, Value
from portal.evaluations.reports.scores import score

SPREAD = "Mean and standard deviation over the repeats."


@dataclass(frozen=True)
class Results:
    rows: Sequence[dict[str, Any]]  # each also has its `run` and its `curves`
    runs: Sequence[int]  # the one on show, then any that is overlaid
    titles: Mapping[str, str]  # of every method, in the order of their styles
    scores: Sequence[str]  # the experiment's
    dimensions: Sequence[str]  # the keys of its cells

    def where(self, test: Callable[[dict[str, Any]], Any]) -> Results:
        return replace(self, rows=[row for row in self.rows if test(row)])

    def by(self, *keys: str) -> Iterator[tuple[tuple, Results]]:
        """Each set of values of those keys with its rows, in the order of the plan."""
        groups: dict[tuple, list] = {}
        for row in self.rows:
            groups.setdefault(tuple(row.get(key) for key in keys), []).append(row)
        return ((values, replace(self, rows=rows)) for values, rows in groups.items())

    def lines(self) -> list[Results]:
        """The rows of each method of each run."""
        order = list(self.titles)
        groups = dict(self.by("method", "run"))
        return [groups[key] for key in sorted(groups, key=lambda key: order.index(key[0]))]

    @property
    def first(self) -> dict[str, Any]:
        return self.rows[0]

    @property
    def spread(self) -> str:
        """The sentence for a caption, where there is a spread."""
        return SPREAD if any(row["repeat"] for row in self.rows) else ""

    def value(self, name: str) -> Value:
        found = [row[name] for row in self.rows if row.get(name) is not None]
        if len(found) < 2:
            return Value(found[0] if found else None)
        mean = fmean(found)
        return Value(mean, sqrt(sum((one - mean) ** 2 for one in found) / (len(found) - 1)))

    def chance(self, name: str) -> float | None:
        """Of the run on show."""
        own = self.where(lambda row: row["run"] == self.runs[0])
        return score(name).chance or own.value(f"chance_{name}").mean

    def series(self, x: Sequence[Any], values: Sequence[Value], name: str = "") -> Series:
        """For rows of one method and run, named and styled as they are in every figure."""
        method, run = self.first["method"], self.first["run"]
        name = name or self.titles[method]
        spread = any(value.sd is not None for value in values)

        def shifted(sign: int) -> list[float | None]:
            return [None if v.mean is None else v.mean + sign * (v.sd or 0) for v in values]

        return Series(
            name if len(self.runs) == 1 else f"{name}, run {run}",
            x,
            shifted(0),
            low=shifted(-1) if spread else None,
            high=shifted(1) if spread else None,
            style=list(self.titles).index(method),
            method=method,
            role="result" if run == self.runs[0] else "overlay",
        )

    def along(self, key: str, name: str) -> Series:
        """For rows of one method and run: a score at each value of a key."""
        points = {x: part.value(name) for (x,), part in self.by(key)}
        return self.series(sorted(points), [points[x] for x in sorted(points)])

    def curve(self, name: str, x_key: str, y_key: str, grid: np.ndarray) -> Series | None:
        """For rows of one method and run: the repeats' curves, averaged at the same x."""
        curves = [row["curves"][name] for row in self.rows if name in row["curves"]]
        if not curves:
            return None
        heights = np.array([np.interp(grid, curve[x_key], curve[y_key]) for curve in curves])
        sds = heights.std(axis=0, ddof=1).round(5).tolist() if curves[1:] else [None] * len(grid)
        means = heights.mean(axis=0).round(5).tolist()
        return self.series(grid.tolist(), list(map(Value, means, sds, strict=True)))
