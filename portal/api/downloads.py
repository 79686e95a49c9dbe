"""Files that leave the portal. Each is entered in the audit log."""

import csv
from collections.abc import AsyncIterator, Iterable, Iterator, Mapping, Sequence
from io import BytesIO
from pathlib import PurePosixPath
from types import SimpleNamespace
from typing import Any

import numpy as np
from asgiref.sync import sync_to_async
from django.db.models import Model
from django.http import HttpResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers

from gait_core.formats import as_text_cell
from gait_core.formats.number_rows import number_rows
from portal.studies.models import AuditEntry
from portal.studies.services import audit

FILE_RESPONSE = {(200, "*/*"): OpenApiTypes.BINARY}
CONTENT_TYPES = {
    ".csv": "text/csv; charset=utf-8",
    ".geojson": "application/geo+json",
    ".zip": "application/zip",
}


class FormatSerializer(serializers.Serializer):
    format = serializers.ChoiceField(["npz", "csv"], default="npz")


class StreamedResponse(StreamingHttpResponse):
    """Makes each part as it is sent. Under ASGI, Django's own would first gather them all."""

    async def __aiter__(self) -> AsyncIterator[bytes]:
        parts = iter(self)
        while (part := await sync_to_async(lambda: next(parts, None))()) is not None:
            yield part


def download(request: Any, subject: Model, name: str, data: bytes | str | Iterator[bytes]) -> Any:
    audit(request.user, AuditEntry.Action.EXPORTED, subject)
    return (StreamedResponse if isinstance(data, Iterator) else HttpResponse)(
        data,
        content_type=CONTENT_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream"),
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Any]] = ()) -> str:
    return b"".join(csv_lines([header, *rows])).decode()


def csv_rows(columns: Mapping[str, np.ndarray], numbers: np.ndarray) -> Iterator[bytes]:
    """For each of the columns' rows, a row of numbers; or several, which are counted from 0."""
    facts = zip(*(column.tolist() for column in columns.values()), strict=True)
    counts = [b",%d" % n for n in range(numbers.shape[1])] if numbers.ndim == 3 else [b""]
    starts = (line[:-2] + count for line in csv_lines(facts) for count in counts)
    return number_rows(starts, numbers.reshape(-1, numbers.shape[-1]), b"\r\n")


def csv_lines(rows: Iterable[Sequence[Any]]) -> Iterator[bytes]:
    """Text that a spreadsheet would run as a formula is marked as text. Numbers stay numbers."""
    writer = csv.writer(SimpleNamespace(write=str.encode))  # `writerow` returns what `write` does
    for row in rows:
        yield writer.writerow([as_text_cell(c) if isinstance(c, str) else c for c in row])


def as_npz(arrays: Mapping[str, Any]) -> bytes:
    np.savez(data := BytesIO(), allow_pickle=False, **arrays)
    return data.getvalue()
