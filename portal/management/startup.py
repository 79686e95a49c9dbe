"""What the commands share."""

import os
import threading
import time
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from signal import SIGINT, SIGTERM, default_int_handler, signal

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command
from django.db import connection, transaction
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

from gait_core.errors import GaitError
from portal.management.checks import STORAGE
from portal.studies import files
from portal.studies.models import Installation


def migrate() -> None:
    """Bring the database up to date. Commands that start together take turns."""
    with FileLock(settings.HOME / "database" / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)
        with transaction.atomic():
            if not Installation.objects.exists():
                files.write(str(Installation.objects.create()), b"")
    run_checks(STORAGE)


def run_checks(tag: str) -> None:
    """Refuse to start where data would be lost."""
    BaseCommand().check(tags=[tag], databases=["default"], include_deployment_checks=True)


@contextmanager
def plain_errors() -> Iterator[None]:
    """Give an expected failure as one line, with no traceback."""
    try:
        yield
    except ValidationError as error:
        raise CommandError(error.messages[0]) from error
    except (GaitError, OSError) as error:
        raise CommandError(error) from error


def add_workers_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--workers",
        type=positive,
        default=min(os.cpu_count() or 1, 4),
        help="how many jobs run at once; one more worker takes only short jobs",
    )


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError("it must be a whole number above 0")
    return int(text)


def run_together(*loops: Callable[[threading.Event], None]) -> None:
    """Run loops in threads. Ctrl-C, SIGTERM or the end of any one stops them all."""
    stop = threading.Event()
    for request in (SIGINT, SIGTERM):  # a shell starts its background jobs deaf to the first
        signal(request, default_int_handler)
    with ThreadPoolExecutor(len(loops)) as threads:
        running = [threads.submit(loop, stop) for loop in loops]
        try:
            with suppress(KeyboardInterrupt):
                while not any(loop.done() for loop in running):
                    time.sleep(0.5)  # on Windows, Ctrl-C ends a sleep but not a wait for a thread
        finally:
            stop.set()
    for loop in running:
        loop.result()
