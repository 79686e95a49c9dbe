"""A study's cycles, or their gait parameters, as one file."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from django.db.models import QuerySet, Sum
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request

from gait_core.errors import GaitError
from portal.api.choosing import chosen_recordings
from portal.api.conventions import MembersViewSet
from portal.api.downloads import (
    FILE_RESPONSE,
    FormatSerializer,
    as_csv,
    as_npz,
    csv_lines,
    csv_rows,
    download,
)
from portal.evaluations.selectors import kinds_among
from portal.limits import EXPORTED_CYCLES
from portal.recordings.kinds import of_kind
from portal.recordings.models import Recording
from portal.recordings.selectors import gather_cycles
from portal.studies.models import Study

SKELETON = Recording.Kind.SKELETON
BATCH_RECORDINGS = 50
LABELS = ("path", "body", "walker", "take", "site", "sensor", "tag", "recorded_at")
PARAMETER_COLUMNS = {
    "cadence": "cadence_steps_per_min",
    "stride_time": "stride_time_s",
    "stride_length": "stride_length_m",
    "speed": "speed_m_per_s",
    "stance_share": "stance_percent",
    "symmetry": "symmetry_percent",
}


def cycle_columns(cycles: Sequence[Any], recordings: Sequence[Recording]) -> dict[str, np.ndarray]:
    """What says whose each cycle is. `recording` and `start` together name it."""
    return {
        "recording": np.array([one.pk for one in recordings]),
        "start": np.array([cycle.start for cycle in cycles]),
        "stop": np.array([cycle.stop for cycle in cycles]),
        "walker": np.array([one.walker.label if one.walker else "" for one in recordings]),
        "take": np.array([one.take for one in recordings]),
        "tag": np.array([one.tag for one in recordings]),
        "side": np.array([cycle.side or "" for cycle in cycles]),
        "duration_s": np.array([cycle.duration_s for cycle in cycles]),
    }


def _batches(recordings: QuerySet[Recording]) -> Iterator[QuerySet[Recording]]:
    """A few recordings at a time, as they are by then: one that is erased meanwhile is left out."""
    ids = list(recordings.values_list("pk", flat=True))
    for first in range(0, len(ids), BATCH_RECORDINGS):
        batch = Recording.objects.filter(pk__in=ids[first : first + BATCH_RECORDINGS])
        yield batch.select_related("walker", "site")


def _parameter_table(recordings: QuerySet[Recording]) -> Iterator[bytes]:
    yield as_csv(["recording", *LABELS, "cycles", *PARAMETER_COLUMNS.values()]).encode()
    for batch in _batches(recordings):
        yield b"".join(csv_lines(map(_parameter_row, batch)))


def _parameter_row(recording: Recording) -> list[Any]:
    found = {one.name: one.value for one in of_kind(SKELETON).load_parameters(recording)}
    return [
        recording.pk,
        *(str(getattr(recording, label) or "") for label in LABELS),
        recording.cycle_count,
        *(found[name] and round(found[name], 4) for name in PARAMETER_COLUMNS),
    ]


def _cycle_table(recordings: QuerySet[Recording]) -> Iterator[bytes]:
    header = b""
    for batch in _batches(recordings):
        cycles, owners = gather_cycles(batch)
        if not cycles:
            continue
        columns, arrays = cycle_columns(cycles, owners), of_kind(SKELETON).stack_cycles(cycles)
        if not header:
            axes = [f"{landmark}_{axis}" for landmark in arrays["landmarks"] for axis in "xyz"]
            yield (header := as_csv([*columns, "frame", *axes]).encode())
        positions = arrays["positions"].astype(float).round(5).astype(np.float32)
        yield from csv_rows(columns, positions.reshape(*positions.shape[:2], -1))


class CycleViewSet(MembersViewSet):
    queryset = Study.objects.all()

    @extend_schema(parameters=[FormatSerializer], responses=FILE_RESPONSE)
    @action(detail=True)
    def cycles(self, request: Request, pk: str) -> HttpResponse:
        """The normalised cycles. Takes the filters of `recordings/`."""
        study = self.get_object()
        form = self.validated(FormatSerializer, request.query_params)["format"]
        chosen = chosen_recordings(study, request.query_params, ["format"]).filter(
            cycle_count__gt=0
        )
        if not (kinds := kinds_among(chosen)):
            raise GaitError("None of these recordings has a cycle.")
        chosen = chosen.filter(kind=kinds[0])
        if chosen.aggregate(total=Sum("cycle_count"))["total"] > EXPORTED_CYCLES:
            raise GaitError(f"An export takes {EXPORTED_CYCLES:,} cycles; choose fewer.")
        if form == "csv":
            if kinds[0] != SKELETON:
                raise GaitError("Silhouettes are exported as NPZ only.")
            return download(request, study, "cycles.csv", _cycle_table(chosen))
        cycles, recordings = gather_cycles(chosen.select_related("walker"))
        arrays = cycle_columns(cycles, recordings) | of_kind(kinds[0]).stack_cycles(cycles)
        return download(request, study, "cycles.npz", as_npz(arrays))

    @extend_schema(responses=FILE_RESPONSE)
    @action(detail=True)
    def parameters(self, request: Request, pk: str) -> HttpResponse:
        """Skeleton recordings' gait parameters, as CSV. Takes the filters of `recordings/`."""
        study = self.get_object()
        chosen = chosen_recordings(study, request.query_params, ["format"]).filter(kind=SKELETON)
        if not chosen.exists():
            raise GaitError("None of these recordings is of a skeleton.")
        return download(request, study, "parameters.csv", _parameter_table(chosen))
