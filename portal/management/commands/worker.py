import socket
from argparse import ArgumentParser
from functools import partial
from typing import Any

from django.core.management import BaseCommand, CommandError

from portal.jobs.reaper import living_workers
from portal.jobs.supervisor import supervise
from portal.management.checks import SCALE_OUT
from portal.management.startup import add_workers_option, migrate, run_checks, run_together


class Command(BaseCommand):
    help = "Runs the Celery workers of a hosted portal, and restarts any that die."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_workers_option(parser)
        parser.add_argument("--check", action="store_true", help="only ask whether they are alive")

    def handle(self, *, workers: int, check: bool, **options: Any) -> None:
        if check:
            if not any(worker.host == socket.gethostname() for worker in living_workers()):
                raise CommandError("No worker is alive on this machine.")
            return
        run_checks(SCALE_OUT)
        migrate()
        run_together(partial(supervise, workers))
