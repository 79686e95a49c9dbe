import socket
import sys
import threading
from argparse import ArgumentParser
from functools import partial
from typing import Any

import uvicorn
from django.conf import settings
from django.core.management import BaseCommand, CommandError
from django.db import connection

from portal.jobs.supervisor import supervise
from portal.management.startup import add_workers_option, migrate, run_together
from portal.management.web import SERVER_OPTIONS
from portal.studies.accounts import administrator, sign_in_path
from portal.workflows.first_start import offer_demo
from portal.workflows.housekeeping import keep_house

HOST = "127.0.0.1"


class Command(BaseCommand):
    help = "Runs the whole portal on this machine, until Ctrl-C."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        add_workers_option(parser)
        parser.add_argument("--no-demo", action="store_true", help="create no demo study")

    def handle(self, *, port: int, workers: int, no_demo: bool, **options: Any) -> None:
        try:
            listener = socket.create_server((HOST, port))
        except (OSError, OverflowError) as error:
            raise CommandError(f"Port {port} is not free. Choose another with --port.") from error
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        migrate()
        admin = administrator()
        if not no_demo:
            offer_demo(admin)
        connection.close()

        address = settings.PUBLIC_URL or f"http://{HOST}:{listener.getsockname()[1]}"
        self.stdout.write(f"Gait Portal is at {address}/ and keeps its data in {settings.HOME}")
        if not admin.has_usable_password():
            self.stdout.write(
                f"Sign in as {admin} and set a password: {address}{sign_in_path(admin)}"
            )
        self.stdout.write("Stop it with Ctrl-C.")
        sys.stdout.flush()

        server = uvicorn.Server(uvicorn.Config(**SERVER_OPTIONS))
        server.config.load()  # before the workers, which would take the processor from it
        run_together(partial(serve_web, server, listener), partial(supervise, workers), keep_house)


def serve_web(server: uvicorn.Server, listener: socket.socket, stop: threading.Event) -> None:
    def exit_when_stopped() -> None:
        stop.wait()
        server.should_exit = True

    threading.Thread(target=exit_when_stopped, daemon=True).start()
    server.run([listener])
