"""Which experiment has which report. One that is not listed gets a table of its scores."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from gait_core.errors import GaitError
from gait_core.experiments import EXPERIMENTS
from portal.evaluations.catalogue import method_title
from portal.evaluations.models import Evaluation
from portal.evaluations.reports.builders import score_table, sentences
from portal.evaluations.reports.clusterability import clusterability
from portal.evaluations.reports.comparison import comparison
from portal.evaluations.reports.components import components
from portal.evaluations.reports.items import Figure, Report, Series, Table
from portal.evaluations.reports.missing_joints import missing_joints
from portal.evaluations.reports.results import Results
from portal.evaluations.reports.short_clips import short_clips
from portal.evaluations.reports.sweeps import learning_size, noise

REPORTS: dict[str, Callable[[Results], Iterable[Figure | Table]]] = {
    "comparison": comparison,
    "learning-size": learning_size,
    "missing-joints": missing_joints,
    "noise": noise,
    "clusterability": clusterability,
    "short-clips": short_clips,
    "components": components,
}


def report(evaluation: Evaluation, part: str = "", against: Evaluation | None = None) -> Report:
    """One experiment of a run, as far as it has got. Takes runs from `selectors.evaluations`."""
    part = part or evaluation.parts[0]
    runs = [evaluation, against] if against and against != evaluation else [evaluation]
    for run in runs:
        if part not in run.parts:
            raise GaitError(f"{run} has no {part!r}; it has {', '.join(run.parts)}.")
    results = _results(runs, part)
    items = list(REPORTS.get(part, _table_alone)(results)) if results.rows else []
    warnings = sentences(*map(_warning, runs))
    items = [replace(item, caption=sentences(item.caption, warnings)) for item in items]
    shown = {row["method"] for row in results.rows}
    return Report(
        part,
        EXPERIMENTS[part].title,
        [item for item in items if isinstance(item, Figure)],
        [item for item in items if isinstance(item, Table)],
        [
            Series(title, [], [], style=style, method=name)
            for style, (name, title) in enumerate(results.titles.items())
            if name in shown
        ],
    )


def _table_alone(results: Results) -> list[Table]:
    return [score_table(results)]


def _results(runs: Sequence[Evaluation], part: str) -> Results:
    rows = [
        {**row, "run": run.pk, "curves": curves}
        for run in runs
        for row, curves in run.results.filter(part=part).values_list("row", "curves")
    ]
    titles = {name: method_title(name) for run in runs for name in run.methods}
    return Results(
        rows, [run.pk for run in runs], titles, EXPERIMENTS[part].scores, runs[0].dimensions
    )


def _warning(run: Evaluation) -> str:
    """A caption goes wherever its figure or table is exported to."""
    unfinished = run.job.state != run.job.State.SUCCEEDED
    state = "stale" if vars(run)["stale_reason"] else "not finished" if unfinished else ""
    return state and f"{run} is {state}."
