import asyncio
import os
import signal
from argparse import ArgumentParser, ArgumentTypeError
from typing import Any
from urllib.parse import urlsplit
from uuid import uuid4

from django.core.management import BaseCommand, CommandError

from gait_core.errors import GaitError
from gait_core.sensors import SENSORS, Feed, replay
from gait_core.sensors.protocol import Hello
from gait_core.sensors.sender import Sender, socket_url

TOKEN_VARIABLE = "GAIT_PORTAL_TOKEN"


class Command(BaseCommand):
    help = "Sends a Kinect's skeletons, or replays a file, to a portal. Ctrl-C ends it."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        add, token = parser.add_argument, os.environ.get(TOKEN_VARIABLE)
        add("--url", required=True, help="the portal's address")
        add("--token", default=token, required=not token, help=f"or set {TOKEN_VARIABLE}")
        add("--study", type=int, required=True, help="the study's id")
        add("--source", required=True, help=f"{', '.join(SENSORS)}, or a file to replay")
        add("--sensor", default="", help="a name for this sensor")
        add("--site", default="", help="where it stands")
        add("--walker", default="", help="the label of whoever enters an empty scene")
        add("--capture", action="store_true", help="store a sensor's walks from the start")
        add("--speed", type=speed_factor, default=1.0, help="of a replay; 1 is real time")

    def handle(self, *, url: str, token: str, study: int, source: str, **options: Any) -> None:
        # A replayed file was recorded on purpose; a sensor may be seeing anybody.
        capture = options["capture"] or source not in SENSORS
        try:
            address = socket_url(url, study)
            if address.startswith("ws:") and not is_loopback(address):
                self.stderr.write("This connection is not encrypted. Prefer an https address.")
            for feed in feeds_of(source, options["speed"]):
                labels = options["sensor"] or feed.name, options["site"], options["walker"]
                hello = Hello(uuid4(), feed.layout, *labels, capture=capture)
                if not self.send(Sender(address, token.strip(), hello, self.say), feed):
                    break
        except GaitError as error:
            raise CommandError(error) from error

    def send(self, sender: Sender, feed: Feed) -> bool:
        """Returns whether the feed ran to its end."""

        def interrupt(*_: Any) -> None:
            if sender.stop.is_set():
                signal.signal(signal.SIGINT, signal.SIG_DFL)
                signal.raise_signal(signal.SIGINT)
            sender.stop.set()
            os.write(2, b"Sending what is left. Ctrl-C again abandons it.\n")

        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, interrupt)
        is_whole = asyncio.run(sender.send(feed.frames))
        self.say(f"The portal has taken all {sender.acknowledged:,} frames.")
        return is_whole

    def say(self, text: str) -> None:
        self.stdout.write(text)
        self.stdout.flush()


def feeds_of(source: str, speed: float) -> list[Feed]:
    if source in SENSORS:
        return [SENSORS[source]()]
    if not os.path.isfile(source):  # noqa: PTH113  (takes any text)
        raise GaitError(f"{source} is neither a file nor one of {', '.join(SENSORS)}.")
    from gait_core.reading import read_all  # a sensor need not wait for the readers

    return replay(read_all(source), speed)


def is_loopback(address: str) -> bool:
    return urlsplit(address).hostname in ("127.0.0.1", "localhost", "::1")


def speed_factor(text: str) -> float:
    if not (factor := float(text)) > 0:
        raise ArgumentTypeError("it must be above 0")
    return factor
