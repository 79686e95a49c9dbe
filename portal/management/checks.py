"""Set-ups that would run, and lose data without a word."""

from typing import Any

from django.conf import settings
from django.core.checks import Error, register
from django.db import connection

from portal.studies import files
from portal.studies.models import Installation

STORAGE, SCALE_OUT = "storage", "scale-out"


@register(STORAGE, deploy=True)
def check_storage(**_: Any) -> list[Error]:
    if connection.vendor not in ("sqlite", "postgresql"):
        return [Error("Gait Portal runs on SQLite or PostgreSQL only.", id="portal.E001")]
    is_migrated = Installation._meta.db_table in connection.introspection.table_names()
    installation = Installation.objects.first() if is_migrated else None
    if installation and not files.path(str(installation)).exists():
        message = f"{settings.MEDIA_ROOT} does not hold the files of this database's portal."
        hint = "Point GAIT_PORTAL_HOME of every process at the one shared volume."
        return [Error(message, hint, id="portal.E002")]
    return []


@register(SCALE_OUT, deploy=True)
def check_scale_out(**_: Any) -> list[Error]:
    """`web`, `worker` and `reaper` may run anywhere, in any number. `serve` needs none of this."""
    errors = []
    if connection.vendor != "postgresql":
        message = "SQLite is corrupted when several machines share its file."
        errors.append(
            Error(message, "Set GAIT_PORTAL_DATABASE_URL, or use serve.", id="portal.E003")
        )
    if not settings.REDIS_URL:
        message = "Without Redis, live frames and jobs do not reach other processes."
        errors.append(Error(message, "Set GAIT_PORTAL_REDIS_URL, or use serve.", id="portal.E004"))
    return errors
