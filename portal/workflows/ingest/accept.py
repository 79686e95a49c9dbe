"""Take files in, so that their import can finish whatever happens next."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any
from uuid import uuid4

from django.core.files import File
from django.core.files.storage import default_storage
from django.template.defaultfilters import pluralize

from portal.jobs.models import Queue
from portal.jobs.services import enqueue
from portal.recordings.labels import Labels, labels_in_path, labels_in_table
from portal.recordings.models import Upload
from portal.studies import files
from portal.studies.models import Study
from portal.studies.services import locked

SHORT_UPLOAD_BYTES = 100 << 20


@dataclass(frozen=True)
class Options:
    rule: str = "folders"  # or "none", or a path pattern
    labels: Labels = field(default_factory=dict)  # for every file
    table: Mapping[str, Labels] = field(default_factory=dict)  # by path
    fps: float | None = None

    def for_paths(self, paths: Iterable[str]) -> Options:
        """With the table's rows under the paths that they are for, as `labels_for` needs them."""
        return replace(self, table=labels_in_table(self.table, paths)) if self.table else self

    def labels_for(self, path: str, is_sequence: bool = False) -> Labels:
        """The more particular statement wins."""
        in_path = labels_in_path(self.rule, path, is_sequence)
        labels = in_path | self.labels | self.table.get(path, {})
        return {field: text.strip() for field, text in labels.items() if text.strip()}


def accept_upload(
    study: Study, user: Any, given: Sequence[tuple[str, File | Path]], options: Options
) -> Upload:
    """Queue the import of files, each with its path. One already on this machine is not copied."""
    upload = Upload(study=study, key=uuid4())
    try:
        listed = [
            (path, str(file if isinstance(file, Path) else _stage(upload, number, file)))
            for number, (path, file) in enumerate(given)
        ]
        manifest = {"options": asdict(options), "files": listed}
        files.write(f"{upload.folder}/manifest", json.dumps(manifest).encode())
        size = sum(
            file.stat().st_size if isinstance(file, Path) else file.size for _, file in given
        )
        with locked(study):
            upload.job = enqueue(
                "ingest",
                _title([path for path, _ in given]),
                study,
                user,
                queue=Queue.SHORT if size < SHORT_UPLOAD_BYTES else Queue.LONG,
            )
            upload.save()
    except BaseException:
        files.remove(upload.folder)
        raise
    return upload


def _title(paths: Sequence[str]) -> str:
    noun = "zip" if all(path.lower().endswith(".zip") for path in paths) else "file"
    return f"Import {len(paths):,} {noun}{pluralize(len(paths))}"


def _stage(upload: Upload, number: int, file: File) -> int:
    default_storage.save(f"{upload.folder}/{number}", file)
    return number


def read_manifest(upload: Upload) -> tuple[list[tuple[str, Path]], Options]:
    manifest = json.loads(files.read(f"{upload.folder}/manifest"))
    folder = files.path(upload.folder)  # joined to a full path, it gives way
    return [(path, folder / at) for path, at in manifest["files"]], Options(**manifest["options"])
