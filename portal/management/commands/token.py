from argparse import ArgumentParser
from typing import Any

from django.core.management import BaseCommand

from portal.management.startup import migrate, plain_errors
from portal.studies.accounts import ensure_user, issue_token


class Command(BaseCommand):
    help = "Prints a new API token for a user, who is created if need be."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user")

    def handle(self, *, user: str, **options: Any) -> str:
        migrate()
        with plain_errors():
            return issue_token(ensure_user(user), "Command line")[1]
