from typing import Any

from django.core.management import BaseCommand, CommandError
from tqdm import tqdm

from portal.management.startup import migrate
from portal.workflows.verify import is_damaged, stored_files


class Command(BaseCommand):
    help = "Checks every stored file against its hash."
    requires_system_checks = ()

    def handle(self, **options: Any) -> str:
        migrate()
        stored = stored_files()
        damaged = [file for file in tqdm(stored, unit="file", disable=None) if is_damaged(file)]
        for file in damaged:
            self.stdout.write(f"Missing or changed: {file}")
        if damaged:
            raise CommandError(f"{len(damaged):,} of {len(stored):,} files are damaged.")
        return f"All {len(stored):,} files are intact."
