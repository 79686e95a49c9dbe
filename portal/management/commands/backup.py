from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import BaseCommand

from portal.management.startup import migrate, plain_errors
from portal.workflows.backup import back_up


class Command(BaseCommand):
    help = "Writes the whole portal to one file. The portal may keep running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *, file: Path, **options: Any) -> str:
        migrate()
        with plain_errors():
            back_up(file)
        return f"Wrote {file}. It holds gait data and is not encrypted."
