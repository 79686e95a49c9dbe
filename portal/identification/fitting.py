"""Fit a method on a study's recordings."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.methods import Method, dump_model, load_model, method
from portal.identification import limits
from portal.identification.models import GaitModel
from portal.identification.selectors import with_cycles
from portal.identification.storage import store
from portal.identification.templates import Loaded, Templates, by_recording
from portal.jobs.runner import Run
from portal.recordings.models import Recording
from portal.recordings.selectors import cycles_of
from portal.studies import files
from portal.studies.remembering import Remembered

FEWEST_GROUPS = 20  # so that a few long walks cannot fill a sample


fitted = Remembered(lambda file: load_model(files.read(file)), most=8)


def knows_layout(estimator: Method, cycles: Sequence[Any]) -> bool:
    """To a signature model, all walkers of a joint layout that it never saw look alike."""
    knows = getattr(estimator, "knows", None)
    return not knows or all(knows(cycle.skeleton) for cycle in cycles[:1])


def fit(model: GaitModel) -> Method:
    """Fit it, and note on the row, unsaved, what it has seen."""
    estimator, loaded = method(model.method, **model.parameters), _load(model)
    estimator.fit(*_lessons(model, loaded))
    _note_seen(model, estimator, loaded)
    return estimator


def fit_with_templates(model: GaitModel) -> tuple[Method, Templates]:
    """As `fit`, with the templates of what it learned from, which then cost little."""
    estimator, loaded = method(model.method, **model.parameters), _load(model)
    templates = estimator.fit_transform(*_lessons(model, loaded))
    _note_seen(model, estimator, loaded)
    return estimator, Templates.of(estimator, by_recording(loaded, templates))


def fit_once(run: Run, model: GaitModel) -> Method:
    """Fit and save a model of the job's own study, unless that is done."""
    if model.file:
        return fitted(model.file)
    estimator = fit(model)
    data = dump_model(estimator)
    with run.saving():
        if not GaitModel.objects.filter(pk=model.pk).exists():
            raise GaitError("The model was deleted.")
        model.file = store(run.study, data)
        model.save()
    return estimator


def _load(model: GaitModel) -> list[Loaded]:
    model.revision = model.study.revision
    loaded = [(one, cycles) for one in _learning_recordings(model) if (cycles := cycles_of(one))]
    if not loaded:
        raise GaitError(f"The study has no {model.kind} recording with a cycle.")
    return loaded


def _lessons(model: GaitModel, loaded: list[Loaded]) -> tuple[list[Any], Any, list[int]]:
    """The cycles, their walkers if it may know any, and their takes."""
    owners = [one for one, cycles in loaded for _ in cycles]
    walkers = [one.walker_id if model.uses_labels else None for one in owners]
    cycles = [cycle for _, cycles in loaded for cycle in cycles]
    return cycles, walkers if any(walkers) else None, [one.take for one in owners]


def _note_seen(model: GaitModel, estimator: Method, loaded: list[Loaded]) -> None:
    seen = loaded if estimator.learns or estimator.learned() else []
    model.learned_from = [one.pk for one, _ in seen]
    model.labelled = [one.pk for one, _ in seen if one.walker_id and model.uses_labels]
    model.cycle_count = sum(len(cycles) for _, cycles in seen)


def _learning_recordings(model: GaitModel) -> list[Recording]:
    """All of them, or a seeded sample that keeps each take, and each known walker, whole."""
    groups: dict[int, list[Recording]] = defaultdict(list)
    for one in with_cycles(model.study, model.kind):
        walker = one.walker_id if model.uses_labels else None
        groups[walker or -one.take].append(one)
    keys = np.random.default_rng(0).permutation(sorted(groups)).tolist()
    chosen, room = [], limits.LEARNING_CYCLES[model.kind]
    for key in sorted(keys, key=lambda key: key < 0):  # labelled ones teach the most
        share = limits.LEARNING_CYCLES[model.kind] // min(len(keys), FEWEST_GROUPS)
        for one in groups[key]:
            if room > 0 and share > 0:
                chosen.append(one)
                room, share = room - one.cycle_count, share - one.cycle_count
    return sorted(chosen, key=lambda one: one.pk)
