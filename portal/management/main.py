"""The `gait-portal` command."""

import os
import sys

from django.core.management import execute_from_command_line


def main() -> None:
    if sys.argv[1:2] == ["stream"]:  # without the settings, which would make a portal's folder
        from portal.management.commands.stream import Command

        os.environ.pop("DJANGO_SETTINGS_MODULE", None)
        return Command().run_from_argv(["gait-portal", *sys.argv[1:]])
    # Not setdefault: a variable left by another Django project must not redirect this one.
    os.environ["DJANGO_SETTINGS_MODULE"] = "portal.settings"
    execute_from_command_line(["gait-portal", *sys.argv[1:]])


if __name__ == "__main__":
    main()
