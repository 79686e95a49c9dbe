from argparse import ArgumentParser
from typing import Any

import uvicorn
from django.core.management import BaseCommand
from django.db import connection

from portal.management.checks import SCALE_OUT
from portal.management.startup import migrate, positive, run_checks
from portal.management.web import SERVER_OPTIONS


class Command(BaseCommand):
    help = "Runs the web server of a hosted portal. Put a TLS proxy in front of it."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--processes", type=positive, default=2)

    def handle(self, *, host: str, port: int, processes: int, **options: Any) -> None:
        run_checks(SCALE_OUT)
        migrate()
        connection.close()
        uvicorn.run(host=host, port=port, workers=processes, **SERVER_OPTIONS)
