"""Figures and tables as the header and rows of a CSV file, and tables as LaTeX."""

from collections.abc import Iterable, Sequence
from itertools import repeat
from typing import Any

from portal.evaluations.models import Evaluation
from portal.evaluations.reports.items import Column, Figure, Row, Table, Value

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
        for row in [*table.rows, *filter(None, [table.chance])]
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
        *(_line(row, table.columns) for row in table.rows),
        *([r"\midrule", _line(table.chance, table.columns)] if table.chance else []),
        r"\bottomrule",
        r"\end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _text(text: str) -> str:
    return text.translate(_LATEX)


def _line(row: Row, columns: Sequence[Column]) -> str:
    return " & ".join([*map(_text, row.names), *map(_number, row.values, columns)]) + r" \\"


def _number(value: Value, column: Column) -> str:
    if value.mean is None:
        return "--"
    mean = f"{value.mean:.{column.digits}f}"
    spread = "" if value.sd is None else rf" \pm {value.sd:.{column.digits}f}"
    return rf"$\mathbf{{{mean}}}{spread}$" if value.best else f"${mean}{spread}$"
