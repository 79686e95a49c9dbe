"""Run cells in a worker, and save their results as they come."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from importlib.metadata import version

from gait_core.errors import GaitError
from gait_core.experiments import Request
from portal.evaluations import inputs
from portal.evaluations.models import Evaluation, OwnMethod, Result, Split
from portal.evaluations.own_methods import load
from portal.evaluations.selectors import ERASED
from portal.jobs.runner import Run
from portal.recordings.models import Recording
from portal.studies.selectors import role_in

SAVE_INTERVAL_S = 0.5
IDLE_S = 10
ANEW = "Launch a new evaluation."


class Runner:
    """Holds an evaluation's cycles, and all that its cells share, from one job to the next."""

    def __init__(self, evaluation: Evaluation) -> None:
        if evaluation.version != version("gait-portal"):
            raise GaitError(f"It was begun by version {evaluation.version}. {ANEW}")
        used = list(evaluation.inputs.all())
        stored = Recording.objects.filter(pk__in=evaluation.inputs.values("recording"))
        recordings = {recording.pk: recording for recording in inputs.fetch(stored)}
        if {(r.pk, r.revision) for r in recordings.values()} != {
            (one.recording_id, one.revision) for one in used
        }:
            raise GaitError(f"The cycles of a recording that it uses have changed. {ANEW}")
        for one in used:
            one.recording = recordings[one.recording_id]
        own = OwnMethod.objects.filter(pk__in=evaluation.own_methods.values())
        if len(own) < len(evaluation.own_methods):
            raise GaitError(f"An uploaded method that it scores has been deleted. {ANEW}")
        uploads = dict(sorted((method.name, load(method)) for method in own))

        self.evaluation = evaluation
        self.core = inputs.assemble(Request(**evaluation.request), used, uploads)
        self.cells = [cell for group in self.core.plan() for cell in group]
        self.walker_ids = {
            (one.for_learning, inputs.stand_in(one.walker_rank)): one.walker for one in used
        }

    def run(self, position: int) -> tuple[Result, Split | None]:
        outcome = self.core.run(self.cells[position])
        row, split = outcome.row, None
        if "learning_labels" in row:
            elsewhere = self.evaluation.learning_study_id is not None
            split = Split(
                evaluation=self.evaluation,
                **{key: row[key] for key in ("repeat", "learning_walkers", "evaluation_walkers")},
                learning_ids=[self.walker_ids[elsewhere, w] for w in row.pop("learning_labels")],
                evaluation_ids=[self.walker_ids[False, w] for w in row.pop("evaluation_labels")],
            )
        outcome.curves.pop("ranks", None)  # each tells of one recording, which may be erased
        result = Result(evaluation=self.evaluation, position=position, part=row["experiment"])
        result.row, result.curves = row, outcome.curves
        return result, split


def run_cells(run: Run, positions: range) -> None:
    evaluation = Evaluation.objects.select_related("study").get(job=run.job.parent_id)
    _check_allowed(run, evaluation)
    saved = evaluation.results.filter(position__range=(positions[0], positions[-1]))
    missing = sorted(set(positions) - set(saved.values_list("position", flat=True)))
    with _runner(evaluation) as runner:
        finished, saved_at = [], time.monotonic()
        for position in missing:
            finished.append(runner.run(position))
            if position == missing[-1] or time.monotonic() - saved_at > SAVE_INTERVAL_S:
                _save(run, evaluation, finished)
                finished, saved_at = [], time.monotonic()


def _check_allowed(run: Run, evaluation: Evaluation) -> None:
    if evaluation.erased:
        raise GaitError(f"{ERASED} {ANEW}")
    learning = evaluation.learning_study_id
    if learning and not (run.job.user and role_in(learning, run.job.user)):
        raise GaitError("Whoever launched it is no longer a member of the learning study.")


def _save(run: Run, evaluation: Evaluation, finished: list[tuple[Result, Split | None]]) -> None:
    splits = {(s.repeat, str(s)): s for _, s in finished if s}
    with run.saving():
        evaluation.refresh_from_db(fields=["erased"])  # an erasure elsewhere restarts no job here
        _check_allowed(run, evaluation)
        Result.objects.bulk_create(result for result, _ in finished)
        Split.objects.bulk_create(splits.values(), ignore_conflicts=True)


@lru_cache(1)
def _kept(evaluation: Evaluation, _study_key: object) -> Runner:
    """The study's key tells apart evaluations that share an id, as after a restore."""
    return Runner(evaluation)


_idle = threading.Timer(IDLE_S, _kept.cache_clear)


@contextmanager
def _runner(evaluation: Evaluation) -> Iterator[Runner]:
    """An idle worker lets go of it, and so of the memory and of anybody's cycles."""
    global _idle
    _idle.cancel()
    try:
        yield _kept(evaluation, evaluation.study.key)
    finally:
        _idle = threading.Timer(IDLE_S, _kept.cache_clear)
        _idle.daemon = True
        _idle.start()
