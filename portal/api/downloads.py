"""Files that leave the portal. Each is entered in the audit log."""

import csv
from collections.abc import Iterable, Mapping, Sequence
from io import BytesIO, StringIO
from pathlib import PurePosixPath
from typing import Any

import numpy as np
from django.db.models import Model
from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from rest_framework import serializers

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


def download(request: Any, subject: Model, name: str, data: bytes | str) -> HttpResponse:
    audit(request.user, AuditEntry.Action.EXPORTED, subject)
    return HttpResponse(
        data,
        content_type=CONTENT_TYPES.get(PurePosixPath(name).suffix, "application/octet-stream"),
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


def as_csv(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Text that a spreadsheet would run as a formula is marked as text. Numbers stay numbers."""
    from gait_core.formats import as_text_cell  # the readers take a while to import

    writer = csv.writer(text := StringIO())
    writer.writerow(map(as_text_cell, header))
    writer.writerows([as_text_cell(c) if isinstance(c, str) else c for c in row] for row in rows)
    return text.getvalue()


def as_npz(arrays: Mapping[str, Any]) -> bytes:
    np.savez(data := BytesIO(), allow_pickle=False, **arrays)
    return data.getvalue()
