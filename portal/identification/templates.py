"""Turn recordings into templates."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np

from gait_core.errors import GaitError
from gait_core.methods import Method
from portal.identification import limits
from portal.identification.selectors import in_batches, with_cycles
from portal.recordings.models import Recording
from portal.recordings.selectors import cycles_of
from portal.studies.models import Study

CHUNK_CYCLES = 500  # transformed at a time

Progress = Callable[[float], None]
Loaded = tuple[Recording, list[Any]]  # with its cycles
Transformed = tuple[Recording, list[Any], np.ndarray]  # and with their templates


@dataclass(frozen=True)
class Listing:
    """A study's recordings of one kind, as they were at one moment, in the order of their ids."""

    study: Study
    kind: str
    revision: int
    ids: np.ndarray
    revisions: np.ndarray
    takes: np.ndarray
    walkers: np.ndarray  # -1 for none

    @classmethod
    def of(cls, study: Study, kind: str) -> Listing:
        study.refresh_from_db(fields=["revision"])  # first, so that the rows are no older
        rows = with_cycles(study, kind).values_list("pk", "revision", "take", "walker")
        table = np.array([(*row[:3], row[3] or -1) for row in rows], np.int64).reshape(-1, 4)
        return cls(study, kind, study.revision, *table.T)

    def only(self, ids: np.ndarray) -> Listing:
        rows = self.ids.searchsorted(ids)
        columns = (self.ids, self.revisions, self.takes, self.walkers)
        return Listing(self.study, self.kind, self.revision, *(each[rows] for each in columns))


@dataclass(frozen=True)
class Templates:
    """One row a recording, in the order of their ids."""

    ids: np.ndarray
    revisions: np.ndarray  # the recording's, when its row was made
    pooled: np.ndarray
    single: np.ndarray  # of its middle cycle alone, to learn how far one-cycle queries fall

    @classmethod
    def of(cls, estimator: Method, transformed: Iterable[Transformed]) -> Templates:
        rows = [
            (one.pk, one.revision, estimator.pool(each), each[len(each) // 2].copy())
            for one, _, each in transformed
        ]
        return cls(*map(np.array, zip(*rows, strict=True) if rows else [()] * 4))

    def __len__(self) -> int:
        return len(self.ids)

    def part(self, rows: np.ndarray) -> Templates:
        return Templates(*(column[rows] for column in vars(self).values()))

    def joined(self, other: Templates) -> Templates:
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        both = Templates(*map(np.concatenate, pairs))
        return both.part(np.argsort(both.ids))


def listed_templates(
    estimator: Method, listing: Listing, progress: Progress, earlier: Templates | None = None
) -> Templates:
    """Those earlier rows that still hold, and new ones for the other recordings."""
    wanted, kept = listing.ids, None
    if earlier:
        _, old, new = np.intersect1d(earlier.ids, listing.ids, True, return_indices=True)
        kept = earlier.part(old[earlier.revisions[old] == listing.revisions[new]])
        wanted = np.setdiff1d(wanted, kept.ids)
    recordings = list(in_batches(with_cycles(listing.study, listing.kind), wanted))
    transformed = transform_each(estimator, recordings, progress, 2 * len(listing.ids))
    if not (fresh := Templates.of(estimator, transformed)):
        return kept or explain_refusal(estimator, recordings)
    return kept.joined(fresh) if kept else fresh


def transform_each(
    estimator: Method, recordings: list[Recording], progress: Progress, kept_count: int
) -> Iterator[Transformed]:
    """For a caller who will keep `kept_count` templates, if there is room for so many."""
    done = 0
    for chunk in _chunks(recordings):
        for transformed in _transform(estimator, chunk):
            _require_room(transformed[2][0], kept_count)
            yield transformed
        done += len(chunk)
        progress(done / len(recordings))


def by_recording(loaded: list[Loaded], templates: np.ndarray) -> list[Transformed]:
    parts = np.split(templates, np.cumsum([len(cycles) for _, cycles in loaded])[:-1])
    return [(*one, part) for one, part in zip(loaded, parts, strict=True)]


def explain_refusal(estimator: Method, recordings: list[Recording]) -> NoReturn:
    """Say why the model gave no template for any of these."""
    for recording in recordings[:1]:
        estimator.transform(cycles_of(recording))
    raise GaitError("The study has no recording with a cycle of the kind that this model takes.")


def _require_room(template: np.ndarray, count: int) -> None:
    if template.nbytes * count > limits.TEMPLATE_BYTES:
        raise GaitError(
            f"This method's templates for the study would take over {limits.TEMPLATE_BYTES >> 30} "
            "GB. Choose a method with smaller ones, such as signature."
        )


def _chunks(recordings: Iterable[Recording]) -> Iterator[list[Loaded]]:
    chunk: list[Loaded] = []
    count = 0
    for recording in recordings:
        if cycles := cycles_of(recording):
            chunk.append((recording, cycles))
            count += len(cycles)
        if count >= CHUNK_CYCLES:
            yield chunk
            chunk, count = [], 0
    if chunk:
        yield chunk


def _transform(estimator: Method, chunk: list[Loaded]) -> list[Transformed]:
    """A recording that the model refuses, as for a joint that it lacks, is skipped."""
    try:
        templates = estimator.transform([cycle for _, cycles in chunk for cycle in cycles])
    except GaitError:
        alone = chunk if len(chunk) > 1 else []
        return [transformed for one in alone for transformed in _transform(estimator, [one])]
    return by_recording(chunk, templates)
