from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from portal.management.startup import migrate, plain_errors
from portal.workflows.restore import restore


class Command(BaseCommand):
    help = "Fills an empty portal from a backup, on either kind of database."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> str:
        migrate()
        try:
            with plain_errors():
                restore(file)
        finally:
            migrate()  # from the release that wrote the backup to this one
        return f"Restored {file}."
