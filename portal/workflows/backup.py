"""A backup is one zip: the rows as JSON lines, the files, and the migrations that they fit."""

import base64
import os
import tempfile
import threading
import zipfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import orjson
from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader

from gait_core.errors import GaitError
from portal.studies import files
from portal.studies.models import Study

FORMAT_VERSION = 1
BEGIN_SNAPSHOT = {"sqlite": "BEGIN", "postgresql": "BEGIN ISOLATION LEVEL REPEATABLE READ"}


def backed_up_models() -> list[Any]:
    """Sessions and failed sign-ins are left out, and the mark of this installation's volume."""
    ours = [
        model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.app_config.name.startswith("portal.")
    ]
    return [apps.get_model("auth.User"), *(m for m in ours if m.__name__ != "Installation")]


def back_up(target: Path) -> None:
    if target.exists():
        raise GaitError(f"{target} is there already.")
    draft = target.with_name(f"{target.name}.partial")
    draft.touch(mode=0o600)
    try:
        with _snapshot() as linked, zipfile.ZipFile(draft, "w") as archive:
            models = backed_up_models()
            manifest = {
                "format": FORMAT_VERSION,
                "migrations": MigrationLoader(None).graph.leaf_nodes(),
                "models": [model._meta.label for model in models],
            }
            archive.writestr("manifest.json", orjson.dumps(manifest))
            for model in models:
                _write_rows(archive, model)
            for path in filter(Path.is_file, sorted(linked.rglob("*"))):
                archive.write(path, f"files/{path.relative_to(linked).as_posix()}")
        with draft.open("rb+") as written:
            os.fsync(written.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


def _write_rows(archive: zipfile.ZipFile, model: Any) -> None:
    with archive.open(f"rows/{model._meta.label}.jsonl", "w", force_zip64=True) as member:
        for row in model.objects.order_by("pk").values().iterator():
            member.write(orjson.dumps(row, lambda data: base64.b64encode(data).decode()) + b"\n")


@contextmanager
def _snapshot() -> Iterator[Path]:
    """The rows and the files of one moment. Writers wait only while the files are hard-linked."""
    with tempfile.TemporaryDirectory(dir=settings.FILE_UPLOAD_TEMP_DIR) as linked:
        try:
            with _writers_held():
                connection.cursor().execute(BEGIN_SNAPSHOT[connection.vendor])
                for study in Study.objects.all():  # the first read is what fixes the moment
                    _link_folder(study.folder, Path(linked))
            yield Path(linked)
        finally:
            connection.cursor().execute("ROLLBACK")


def _link_folder(folder: str, into: Path) -> None:
    for path in filter(Path.is_file, files.path(folder).rglob("*")):
        link = into / path.relative_to(files.path(""))
        link.parent.mkdir(parents=True, exist_ok=True)
        with suppress(FileNotFoundError):  # only files that no row names go without the lock
            link.hardlink_to(path)


@contextmanager
def _writers_held() -> Iterator[None]:
    """Lock every study, from a thread, because that has a connection of its own."""
    held, done = threading.Event(), threading.Event()

    def hold() -> None:
        try:
            with transaction.atomic():
                list(Study.objects.select_for_update(no_key=True).order_by("pk"))
                held.set()
                done.wait()
        finally:
            held.set()
            connection.close()

    with ThreadPoolExecutor(1) as thread:
        holding = thread.submit(hold)
        held.wait()
        try:
            yield
        finally:
            done.set()
            holding.result()
