"""Fill an empty portal from a backup of this release or an earlier one."""

import zipfile
from itertools import batched
from pathlib import Path
from typing import Any

import orjson
from django.contrib.auth.models import User
from django.core.files import File
from django.core.files.storage import default_storage
from django.core.management.color import no_style
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor

from gait_core.errors import GaitError
from portal.studies import files
from portal.studies.models import Study
from portal.workflows.backup import FORMAT_VERSION
from portal.workflows.first_start import forgo_demo

BATCH_ROWS = 500


def restore(backup: Path) -> None:
    """Leaves the database at the backup's migrations; the caller migrates it on."""
    if Study.objects.exists() or User.objects.exists():
        raise GaitError("This portal is not empty. Restore into a new folder and database.")
    try:
        with zipfile.ZipFile(backup) as archive:
            if "manifest.json" not in archive.namelist() or archive.testzip():
                raise zipfile.BadZipFile
            manifest = orjson.loads(archive.read("manifest.json"))
            models = _models_as_they_were(manifest)
            for name in archive.namelist():
                if name.startswith("files/"):
                    with archive.open(name) as member:
                        files.flush(default_storage.save(name.removeprefix("files/"), File(member)))
            with transaction.atomic(), connection.cursor() as cursor:
                for model in models:
                    _load_rows(archive, model)
                for statement in connection.ops.sequence_reset_sql(no_style(), models):
                    cursor.execute(statement)
    except zipfile.BadZipFile as error:
        raise GaitError(f"{backup} is damaged, or is no Gait Portal backup.") from error
    forgo_demo()  # the backup has its own, unless that was erased


def _models_as_they_were(manifest: dict[str, Any]) -> list[Any]:
    executor = MigrationExecutor(connection)
    targets = [(app, name) for app, name in manifest["migrations"]]
    if manifest["format"] > FORMAT_VERSION or set(targets) - set(executor.loader.graph.nodes):
        raise GaitError("A later release wrote this backup. Upgrade Gait Portal first.")
    executor.migrate(targets)
    apps = executor.loader.project_state(targets).apps
    return [apps.get_model(label) for label in manifest["models"]]


def _load_rows(archive: zipfile.ZipFile, model: Any) -> None:
    fields = {field.attname: field for field in model._meta.concrete_fields}
    for field in fields.values():
        field.auto_now_add = field.auto_now = False  # on a copy of the model: keep the old times
    with archive.open(f"rows/{model._meta.label}.jsonl") as lines:
        rows = (
            model(
                **{name: fields[name].to_python(cell) for name, cell in orjson.loads(line).items()}
            )
            for line in lines
        )
        for batch in batched(rows, BATCH_ROWS, strict=False):
            model.objects.bulk_create(batch)
