"""Find stored files that are missing, or no longer what was written."""

from dataclasses import dataclass
from typing import Any

from portal.capture import chunks
from portal.capture.models import Track
from portal.evaluations.models import OwnMethod
from portal.identification.models import Extraction, GaitModel, Index
from portal.recordings.models import Recording, SourceFile
from portal.studies import files

FILE_COLUMNS: list[tuple[Any, str]] = [
    (SourceFile, "original"),
    (Recording, "data"),
    (GaitModel, "file"),
    (Index, "file"),
    (Index, "map_file"),
    (Extraction, "file"),
    (OwnMethod, "file"),
]


@dataclass(frozen=True)
class StoredFile:
    model: Any
    column: str
    pk: int
    name: str

    def __str__(self) -> str:
        return f"{self.name}, the {self.column} of {self.model._meta.verbose_name} {self.pk}"


def stored_files() -> list[StoredFile]:
    hashed = [
        StoredFile(model, column, pk, name)
        for model, column in FILE_COLUMNS
        for pk, name in model.objects.values_list("pk", column)
        if name
    ]
    tracks = chunks.unsaved_tracks().select_related("study")
    return hashed + [StoredFile(Track, "frames", t.pk, chunks.file_of(t.study, t)) for t in tracks]


def is_damaged(file: StoredFile) -> bool:
    """One that a running portal has replaced or erased meanwhile is not."""
    if file.model is Track:
        unsaved = chunks.unsaved_tracks().filter(pk=file.pk).select_related("study", "stream")
        return not all(map(chunks.is_intact, unsaved.all())) and unsaved.exists()
    still_named = file.model.objects.filter(pk=file.pk, **{file.column: file.name})
    return not files.is_intact(file.name) and still_named.exists()
