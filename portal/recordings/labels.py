"""What an upload says about each of its files: from folders, a path pattern or a table."""

import csv
import re
from collections import defaultdict
from collections.abc import Container, Iterable, Mapping
from io import StringIO
from pathlib import PurePosixPath
from unicodedata import normalize

from django.utils import timezone
from django.utils.dateparse import parse_datetime

from gait_core.errors import GaitError
from gait_core.formats import Source
from portal.limits import PATH_LENGTH

Labels = dict[str, str]
PATTERN_FIELDS = ("walker", "take", "site", "sensor", "tag")
FIELDS = (*PATTERN_FIELDS, "recorded_at")
WILDCARD = re.compile(r"\{(\w*)\}|\*+")


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """`human{walker}_normal{take}/*` matches whole folders or names, anywhere in a path."""
    names = [name for name in WILDCARD.findall(pattern) if name]
    if not names or len(set(names)) < len(names) or not set(names) <= set(PATTERN_FIELDS):
        fields = ", ".join(f"{{{field}}}" for field in PATTERN_FIELDS)
        raise GaitError(f"Give folders, none, or a pattern with some of {fields}, each once.")
    segments = map(_segment_expression, pattern.replace("\\", "/").strip("/").split("/"))
    return re.compile(rf"(?:^|/){'/'.join(segments)}(?:/|(?:\.\w+)?$)", re.IGNORECASE)


def _segment_expression(segment: str) -> str:
    start, *rest = WILDCARD.split(segment)
    parts = [
        (f"(?P<{name}>[^/]+?)" if name else "[^/]*?") + re.escape(literal)
        for name, literal in zip(rest[::2], rest[1::2], strict=True)
    ]
    # As in fnmatch, atomic groups keep a pattern of many wildcards from taking for ever.
    return re.escape(start) + "".join(f"(?>{part})" for part in parts[:-1]) + "".join(parts[-1:])


def labels_in_path(rule: str, path: str, is_sequence: bool = False) -> Labels:
    """The rule is `folders`, `none` or a pattern. A sequence's path is its images' folder."""
    if rule == "none":
        return {}
    if rule != "folders":
        match = compile_pattern(rule).search(f"{path}/*" if is_sequence else path)
        return match.groupdict() if match else {}
    *folders, name = path.split("/")
    if is_sequence:
        return {"walker": folders[-1], "tag": name} if folders else {"walker": name}
    return {"walker": folders[-1]} if folders else {}


def labels_in_table(table: Mapping[str, Labels], paths: Iterable[str]) -> dict[str, Labels]:
    """Of each path with a row, which may leave out outer folders, or add some if no other fits."""
    rows, unlisted = {}, {}
    for path in paths:
        if row := _longest_tail(_comparable(path), table):
            rows[path] = row
        else:
            unlisted[_comparable(path)] = path
    longer = defaultdict(list)
    for row in table.keys() - rows.values():
        if tail := _longest_tail(row, unlisted):
            longer[unlisted[tail]].append(row)
    rows |= {path: found[0] for path, found in longer.items() if len(found) == 1}
    return {path: table[row] for path, row in rows.items()}


def _longest_tail(path: str, among: Container[str]) -> str | None:
    ending = f"/{path}"[-PATH_LENGTH - 1 :]  # no file's path is longer
    tails = (ending[slash.end() :] for slash in re.finditer("/", ending))
    return next((tail for tail in tails if tail in among), None)


def _comparable(path: str) -> str:
    """macOS writes an accent apart from its letter, and `Source` makes two signs plain."""
    plain = path.replace("\N{NO-BREAK SPACE}", " ").replace("\N{MINUS SIGN}", "-")
    return PurePosixPath(normalize("NFC", plain)).as_posix()


def read_label_table(data: bytes) -> dict[str, Labels]:
    """A CSV with a `path` column and any of walker, take, site, sensor, tag and time."""
    text = Source("The label table", data).text.decode()
    header = re.search(r'^"?(?:.*[,;\t] *"?)?path"? *[,;\t\r\n]', text, re.IGNORECASE | re.M)
    if not header:
        raise GaitError("The label table needs a header row with a `path` column.")
    lines_above = text.count("\n", 0, header.start())
    rows = csv.reader(
        StringIO(text[header.start() :], newline=""),
        delimiter=max(",;\t", key=header.group().count),
        skipinitialspace=True,
    )
    table: dict[str, Labels] = {}
    try:
        columns = _columns(next(rows))
        for row in filter(lambda row: "".join(row).strip(), rows):
            if any(row[len(columns) :]):
                raise ValueError("it has more cells than the header")
            cells = dict(zip(columns, map(str.strip, row), strict=False))
            path = _comparable(cells.get("path", "").replace("\\", "/"))
            if table.setdefault(path, labels := _row_labels(cells)) != labels:
                raise ValueError(f"{path} is listed before, with other labels")
    except (ValueError, csv.Error) as error:
        raise GaitError(f"Label table, line {lines_above + rows.line_num}: {error}.") from error
    return table


def _columns(header: list[str]) -> list[str]:
    columns = [name.strip().lower() for name in header]
    if not (known := [name for name in (*FIELDS, "time") if name in columns]):
        raise ValueError(f"no column is named {', '.join(PATTERN_FIELDS)} or time")
    if twice := next((name for name in ("path", *known) if columns.count(name) > 1), None):
        raise ValueError(f"two columns are named {twice}")
    return columns


def _row_labels(cells: Mapping[str, str]) -> Labels:
    labels = {field: cells[field] for field in PATTERN_FIELDS if cells.get(field)}
    if any("\n" in label for label in labels.values()):
        raise ValueError("a label runs over several lines, as after a quote that is not closed")
    if time := cells.get("time") or cells.get("recorded_at"):
        if not (moment := parse_datetime(time.replace("/", "-"))):
            raise ValueError(f"write the time {time!r} year first, as 2026-03-31 14:05")
        aware = moment if timezone.is_aware(moment) else timezone.make_aware(moment)
        labels["recorded_at"] = aware.isoformat()
    return labels
