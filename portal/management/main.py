"""The `gait-portal` command."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    # Not setdefault: a variable left by another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    execute_from_command_line(["gait-portal", *sys.argv[1:]])


if __name__ == "__main__":
    main()
