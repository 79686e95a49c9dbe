"""What the commands share."""

import gc
import threading
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from signal import SIGTERM, default_int_handler, signal

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from filelock import FileLock

SLOW_IMPORTS = (
    "portal.jobs.celery",
    "portal.recordings.kinds.skeleton",
    "gait_core.experiments",
    "gait_core.identification",
)


def migrate() -> None:
    """Bring the database up to date. Commands that start together take turns."""
    with FileLock(settings.HOME / "database" / "migrate.lock"):
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False)


def import_ahead() -> None:
    """Spare the first requests their imports."""
    for module in SLOW_IMPORTS:
        import_module(module)
    gc.freeze()  # or every full collection would walk all that was imported, in some request


def positive(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ArgumentTypeError("it must be a whole number above 0")
    return int(text)


@contextmanager
def until_interrupted(*loops: Callable[[threading.Event], None]) -> Iterator[threading.Event]:
    """Run loops in threads, and stop them all on Ctrl-C, on SIGTERM, or when one ends."""
    stop = threading.Event()

    def run(loop: Callable[[threading.Event], None]) -> None:
        try:
            loop(stop)
        finally:
            stop.set()

    signal(SIGTERM, default_int_handler)
    threads = [threading.Thread(target=run, args=[loop]) for loop in loops]
    for thread in threads:
        thread.start()
    try:
        with suppress(KeyboardInterrupt):
            yield stop
    finally:
        stop.set()
        for thread in threads:
            thread.join()
