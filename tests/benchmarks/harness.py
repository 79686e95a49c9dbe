"""How a benchmark is declared.

A case is a generator that takes a scale (1 is a usual size, 10 is ten times that), sets up, yields
a `Work` for each row of the table, and cleans up. Each case runs in a process of its own, so that
its memory can be measured.
"""

import os
import tempfile
import zipfile
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

CASES = {}


@dataclass
class Work:
    run: Callable[[], object]
    size: str  # "5,000 templates"
    peer: Callable[[], object] | None = None  # the same job, done by the peer or baseline
    peer_name: str = ""
    peer_times: int = 1  # where the peer does only one of this many equal parts
    name: str = ""  # of the row, where a case has several
    runs: int = 5  # at most


def case(feature, interface="Python"):
    """Register a case. The interface is Python, command, REST, page or socket."""

    def register(generator):
        CASES[f"{feature} ({interface})"] = generator
        return generator

    return register


def data_zip(name):
    return Path(os.environ["GAIT_TEST_DATA"]) / f"{name}.zip"


@contextmanager
def unpacked(name):
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(data_zip(name)) as archive:
        archive.extractall(folder)
        yield Path(folder)
