"""What a report is made of. All text in it is plain; whoever draws or writes it escapes it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Series:
    name: str
    x: Sequence[Any]  # numbers; or names, in a figure of dots or a body
    y: Sequence[float | None]
    low: Sequence[float | None] | None = None  # the spread around y
    high: Sequence[float | None] | None = None
    style: int = 0  # which colour, dash and marker
    method: str = ""  # ties it to the legend that a page's figures share
    role: Literal["result", "overlay", "published", "chance"] = "result"


@dataclass(frozen=True)
class Figure:
    key: str  # names it in an export
    title: str
    # A curve's values are shares, from 0 to 1, and a sweep's are any. Dots stand beside names.
    # A body has a value for each landmark.
    kind: Literal["curve", "sweep", "histogram", "dots", "body"]
    x_title: str
    y_title: str
    series: Sequence[Series]
    caption: str = ""
    variant: str = ""  # figures with one title share a card, and are chosen by this
    logarithmic: Literal["", "x", "y"] = ""
    wide: bool = False


@dataclass(frozen=True)
class Value:
    """A score over the repeats."""

    mean: float | None
    sd: float | None = None
    best: bool = False


@dataclass(frozen=True)
class Column:
    title: str
    digits: int = 3
    meaning: str = ""

    def text(self, number: float | None) -> str:
        return "" if number is None else f"{number:z.{self.digits}f}"


@dataclass(frozen=True)
class Row:
    names: Sequence[str]
    values: Sequence[Value]
    note: str = ""


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    headings: Sequence[str]  # over the rows' names
    columns: Sequence[Column]  # over their values
    rows: Sequence[Row]
    caption: str = ""
    chance: Row | None = None
    leads: bool = False  # it is short, and stands above the figures

    def cells(self) -> Iterator[tuple[Row, list[tuple[Value, str, str]]]]:
        """Each row, chance last, with each of its values and that value's mean and SD as text."""
        for row in [*self.rows, *filter(None, [self.chance])]:
            pairs = zip(row.values, self.columns, strict=True)
            yield row, [(v, column.text(v.mean), column.text(v.sd)) for v, column in pairs]


@dataclass(frozen=True)
class Report:
    part: str
    title: str
    figures: Sequence[Figure] = field(default_factory=list)
    tables: Sequence[Table] = field(default_factory=list)
    legend: Sequence[Series] = field(default_factory=list)
