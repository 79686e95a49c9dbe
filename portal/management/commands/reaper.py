from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.utils import timezone

from portal.jobs.models import Job
from portal.jobs.reaper import SILENCE
from portal.management.checks import SCALE_OUT
from portal.management.startup import migrate, run_checks, run_together
from portal.workflows.housekeeping import keep_house


class Command(BaseCommand):
    help = "Requeues the lost jobs of a hosted portal, and removes abandoned uploads."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--check", action="store_true", help="only ask whether it keeps up")

    def handle(self, *, check: bool, **options: Any) -> None:
        if check:
            if Job.objects.filter(heartbeat_at__lt=timezone.now() - 2 * SILENCE).exists():
                raise CommandError("A job has lost its worker, and was not queued again.")
            return
        run_checks(SCALE_OUT)
        migrate()
        run_together(keep_house)
