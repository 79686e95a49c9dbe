"""Figures and tables as the header and rows of a CSV file, and tables as LaTeX."""

from collections.abc import Iterable, Sequence
from itertools import repeat, starmap
from typing import Any

from portal.evaluations.models import Evaluation
from portal.evaluations.reports.items import Figure, Row, Table, Value

Sheet = tuple[Sequence[str], Iterable[Sequence[Any]]]

_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        **{mark: f"{{{mark}}}" for mark in "[]*"},  # after a row's \\, they would be its options
        **dict.fromkeys(map(chr, [*range(32), 127]), " "),
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
    }
)


def cells_sheet(evaluation: Evaluation) -> Sheet:
    """Every finished cell of a run."""
    rows = list(evaluation.results.values_list("row", flat=True))
    keys = {key for row in rows for key, value in row.items() if not isinstance(value, list | dict)}
    first = [key for key in evaluation.dimensions if key in keys]
    header = [*first, *sorted(keys - set(first))]
    return header, ([row.get(key) for key in header] for row in rows)


def sheet(item: Figure | Table) -> Sheet:
    return _table_sheet(item) if isinstance(item, Table) else _figure_sheet(item)


def _figure_sheet(figure: Figure) -> Sheet:
    rows = [
        [series.name, *point]
        for series in figure.series
        for point in zip(
            series.x,
            series.y,
            series.low or repeat(None),
            series.high or repeat(None),
            strict=False,
        )
    ]
    return ["Series", figure.x_title, figure.y_title, "Low", "High"], rows


def _table_sheet(table: Table) -> Sheet:
    scores = [title for column in table.columns for title in (column.title, f"{column.title} SD")]
    rows = [
        [
            *row.names,
            *(number for value in row.values for number in (value.mean, value.sd)),
            row.note,
        ]
        for row, _ in table.cells()
    ]
    return [*table.headings, *scores, "Note"], rows


def as_latex(table: Table) -> str:
    """Needs the booktabs package."""
    headings = [*table.headings, *(column.title for column in table.columns)]
    notes = dict.fromkeys(f"{row.names[0]}: {row.note}." for row in table.rows if row.note)
    caption = " ".join([f"{table.title}.", table.caption, *notes]).strip()
    lines = [
        r"% \usepackage{booktabs}",
        r"\begin{table}",
        r"\centering",
        rf"\caption{{{_text(caption)}}}",
        rf"\begin{{tabular}}{{{'l' * len(table.headings)}{'r' * len(table.columns)}}}",
        r"\toprule",
        " & ".join(map(_text, headings)) + r" \\",
        r"\midrule",
        *(r"\midrule " * (row is table.chance) + _line(row, cells) for row, cells in table.cells()),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    return text.translate(_LATEX)


def _line(row: Row, cells: Iterable[tuple[Value, str, str]]) -> str:
    return " & ".join([*map(_text, row.names), *starmap(_number, cells)]) + r" \\"


def _number(value: Value, mean: str, sd: str) -> str:
    shown = (rf"\mathbf{{{mean}}}" if value.best else mean) + (sd and rf" \pm {sd}")
    return f"${shown}$" if mean else "--"
