from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand

from portal.management.startup import migrate, plain_errors
from portal.studies.accounts import ensure_user, sign_in_path


class Command(BaseCommand):
    help = "Prints a one-time link at which a user, who is created if need be, sets a password."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")

    def handle(self, *, user: str, **options: Any) -> str:
        migrate()
        with plain_errors():
            return (settings.PUBLIC_URL or "http://127.0.0.1:8000") + sign_in_path(
                ensure_user(user)
            )
