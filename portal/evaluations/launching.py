"""Check a request, record what it runs on, and queue it."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

from django.db.models import QuerySet, Sum

from gait_core.errors import GaitError
from gait_core.experiments import Cell, Request
from portal.evaluations import inputs, selectors
from portal.evaluations.models import Evaluation, Input, OwnMethod
from portal.evaluations.own_methods import outline_of
from portal.jobs.services import enqueue
from portal.recordings.models import Recording
from portal.studies.models import Study
from portal.studies.services import locked

MAX_CYCLES = 100_000
MAX_PAIRS = 10**12  # of cycles, over all cells: some hours of one worker


def launch(
    study: Study,
    user: Any,
    *,
    recordings: QuerySet[Recording] | None = None,
    learning_study: Study | None = None,
    methods: Sequence[str] = (),
    **settings: Any,
) -> Evaluation:
    """Takes the fields of gait_core's Request. Loads no cycles, and raises GaitError to refuse.

    `methods` may name the study's own methods too.
    """
    learning_study = None if learning_study == study else learning_study
    used = inputs.snapshot(*_recordings(study, recordings, learning_study))
    own = _own_methods(study, methods)
    request = Request(methods=[name for name in methods if name not in own], **settings)
    planner = inputs.assemble(request, used, {name: outline_of(own[name]) for name in sorted(own)})
    groups = planner.plan()
    cells = [cell for group in groups for cell in group]
    _check_size(cells, [one for one in used if not one.for_learning])

    with ExitStack() as locks:
        for side in sorted(filter(None, [study, learning_study]), key=lambda side: side.pk):
            locks.enter_context(locked(side))
        evaluation = Evaluation.objects.create(
            study=study,
            job=enqueue("evaluation", f"Evaluate: {planner.experiment.title}", study, user),
            learning_study=learning_study,
            request=asdict(planner.request),
            own_methods={name: method.pk for name, method in own.items()},
            kind=used[0].recording.kind,
            version=version("gait-portal"),
            parts=list(dict.fromkeys(cell["experiment"] for cell in cells)),
            dimensions=list(dict.fromkeys(key for cell in cells for key in cell)),
            group_sizes=[len(group) for group in groups],
        )
        for one in used:
            one.evaluation = evaluation
        Input.objects.bulk_create(used)
        if Recording.objects.filter(pk__in=evaluation.inputs.values("recording")).count() < len(
            used
        ):
            raise GaitError("One of the recordings has just been erased. Try again.")
    return evaluation


def _recordings(
    study: Study, chosen: QuerySet[Recording] | None, learning_study: Study | None
) -> list[list[Recording]]:
    """The evaluated recordings and the learning study's, all of one kind."""
    sides = [selectors.evaluable(study)]
    if chosen is not None:
        sides[0] = sides[0].filter(pk__in=chosen.values("pk"))
    if not (kinds := selectors.kinds_among(sides[0])):
        raise GaitError("Too few walkers: none of these recordings has both a walker and a cycle.")
    sides.append(selectors.evaluable(learning_study) if learning_study else sides[0].none())
    sides = [side.filter(kind=kinds[0]) for side in sides]
    if learning_study and not sides[1].exists():
        raise GaitError(
            f"The learning study has no {kinds[0]} recording with a walker and a cycle."
        )
    cycles = sum(side.aggregate(all=Sum("cycle_count"))["all"] or 0 for side in sides)
    if cycles > MAX_CYCLES:
        raise GaitError(
            f"These recordings have {cycles:,} cycles, and an evaluation takes {MAX_CYCLES:,}. "
            "Choose a subset."
        )
    return [inputs.fetch(side) for side in sides]


def _own_methods(study: Study, names: Sequence[str]) -> dict[str, OwnMethod]:
    chosen = selectors.own_methods().filter(study=study, name__in=names)
    if outdated := next((one for one in chosen if vars(one)["stale"]), None):
        raise GaitError(
            f"The study's cycles have changed since {outdated} was uploaded. "
            "Download them again, and upload it anew."
        )
    return {method.name: method for method in chosen}


def _check_size(cells: Sequence[Cell], evaluated: Sequence[Input]) -> None:
    walkers = len({one.walker for one in evaluated})
    cycles_each = sum(one.recording.cycle_count for one in evaluated) / walkers
    pairs = sum((cycles_each * cell.get("evaluation_walkers", walkers)) ** 2 / 2 for cell in cells)
    if pairs > MAX_PAIRS:
        raise GaitError(
            f"This compares {pairs / MAX_PAIRS:.1f} times as many pairs of cycles as an evaluation "
            "may. Choose fewer repeats, methods or recordings."
        )
