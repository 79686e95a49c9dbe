"""From stored recordings to what gait_core's experiments take."""

from collections.abc import Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any

from django.db.models import F, QuerySet

from gait_core.experiments import Dataset, Evaluation, Request, Upload, Walk
from gait_core.skeletons import Skeleton
from portal.evaluations.models import Input
from portal.recordings.models import Recording
from portal.recordings.selectors import cycles_of, frames_of
from portal.studies import files


def fetch(recordings: QuerySet[Recording]) -> list[Any]:
    """Each with its walker's `label` and its file's `digest`."""
    described = recordings.annotate(label=F("walker__label"), digest=F("source__sha256"))
    return list(described.defer("fingerprint", "overrides"))


def snapshot(evaluated: Sequence[Any], learning: Sequence[Any]) -> list[Input]:
    """In an order that no id, and so no order of upload, bears on."""
    order = attrgetter("label", "name", "cycle_count", "digest", "body")
    recordings = sorted([*evaluated, *learning], key=order)
    ranks = {label: rank for rank, label in enumerate(sorted({one.label for one in recordings}))}
    for_learning = set(learning)
    return [
        Input(
            recording=recording,
            for_learning=recording in for_learning,
            walker=recording.walker_id,
            walker_rank=ranks[recording.label],
            take=recording.take,
            tag=recording.tag,
            revision=recording.revision,
        )
        for recording in recordings
    ]


def assemble(
    request: Request, inputs: Sequence[Input], uploads: Mapping[str, Upload]
) -> Evaluation:
    """Opens no file until a cell needs it."""
    learning = [one for one in inputs if one.for_learning]
    return Evaluation(
        request,
        _dataset([one for one in inputs if not one.for_learning]),
        _dataset(learning) if learning else None,
        uploads,
    )


def stand_in(rank: int) -> str:
    """Sorts as the label or name that it replaces, so none can reach a result or an error."""
    return f"{rank:07}"


def _dataset(inputs: Sequence[Input]) -> Dataset:
    recordings = {
        Walk(
            recording=one.recording_id,
            walker=stand_in(one.walker_rank),
            cycle_count=one.recording.cycle_count,
            take=one.take,
            name=stand_in(position),
            tag=one.tag,
            digest=vars(one.recording)["digest"] + one.recording.body,
        ): one.recording
        for position, one in enumerate(inputs)
    }
    return Dataset(
        recordings,
        load_cycles=lambda walk: cycles_of(recordings[walk]),
        load_motion=lambda walk: frames_of(recordings[walk]),
        kind=inputs[0].recording.kind,
        skeletons=_layouts(list(recordings.values())),
    )


def _layouts(recordings: Sequence[Recording]) -> Iterator[Skeleton]:
    seen = []
    for recording in recordings:
        _, facts = files.read_arrays(recording.data, "none/")
        if recording.kind == Recording.Kind.SKELETON and facts["skeleton"] not in seen:
            seen.append(facts["skeleton"])
            yield Skeleton.from_json(facts["skeleton"])
