"""A study's cycles as one file, for methods of one's own."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from django.db.models import Sum
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.request import Request

from gait_core.errors import GaitError
from portal.api.conventions import MembersViewSet
from portal.api.corrections import chosen_recordings
from portal.api.downloads import FILE_RESPONSE, FormatSerializer, as_csv, as_npz, download
from portal.limits import EXPORTED_CYCLES
from portal.recordings.kinds import of_kind
from portal.recordings.models import Recording
from portal.recordings.selectors import gather_cycles
from portal.studies.models import Study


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


def _frame_rows(columns: dict[str, np.ndarray], positions: np.ndarray) -> Iterator[list[Any]]:
    facts = zip(*(column.tolist() for column in columns.values()), strict=True)
    for about, frames in zip(facts, positions, strict=True):
        for number, frame in enumerate(frames.reshape(len(frames), -1).astype(float).round(5)):
            yield [*about, number, *np.where(np.isnan(frame), None, frame)]


class CycleViewSet(MembersViewSet):
    queryset = Study.objects.all()

    @extend_schema(parameters=[FormatSerializer], responses=FILE_RESPONSE)
    @action(detail=True)
    def cycles(self, request: Request, pk: str) -> HttpResponse:
        """The normalised cycles. Takes the filters of `recordings/`."""
        study = self.get_object()
        form = self.validated(FormatSerializer, request.query_params)["format"]
        chosen = chosen_recordings(study, request.query_params).filter(cycle_count__gt=0)
        kind = next(
            (kind for kind in Recording.Kind.values if chosen.filter(kind=kind).exists()), ""
        )
        if not kind:
            raise GaitError("None of these recordings has a cycle.")
        chosen = chosen.filter(kind=kind)
        if chosen.aggregate(total=Sum("cycle_count"))["total"] > EXPORTED_CYCLES[form]:
            raise GaitError(f"This format takes {EXPORTED_CYCLES[form]:,} cycles; choose fewer.")
        cycles, recordings = gather_cycles(chosen.select_related("walker"))
        columns, arrays = cycle_columns(cycles, recordings), of_kind(kind).stack_cycles(cycles)
        if form == "npz":
            return download(request, study, "cycles.npz", as_npz(columns | arrays))
        if kind != Recording.Kind.SKELETON:
            raise GaitError("Silhouettes are exported as NPZ only.")
        axes = [f"{landmark}_{axis}" for landmark in arrays["landmarks"] for axis in "xyz"]
        table = as_csv([*columns, "frame", *axes], _frame_rows(columns, arrays["positions"]))
        return download(request, study, "cycles.csv", table)
