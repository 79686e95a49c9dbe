"""Run one case, and take its times and its memory."""

import pkgutil
import sys
import threading
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path

import psutil

from tests.benchmarks.harness import CASES

ENOUGH_S = 0.5
LONG_S = 8


@dataclass
class Measured:
    name: str
    size: str
    seconds: float
    peak_mb: float
    peer_name: str
    ratio: float | None


def load_cases():
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.startswith("bench_"):
            import_module(f"tests.benchmarks.{module.name}")
    return CASES


def best_seconds(run, most):
    """The best of a few runs. A first run, which may compile, stands alone only if it is long."""
    times = []
    while len(times) < most and (sum(times[1:]) < ENOUGH_S and sum(times) < LONG_S):
        started = time.perf_counter()
        run()
        times.append(time.perf_counter() - started)
    return min(times)


@contextmanager
def memory_samples():
    """Of this process and all that it has started, in bytes."""
    me, samples, done = psutil.Process(), [], threading.Event()

    def sample():
        with suppress(psutil.NoSuchProcess):
            samples.append(sum(p.memory_info().rss for p in [me, *me.children(recursive=True)]))

    def watch():
        while not done.wait(0.25):
            sample()

    (watcher := threading.Thread(target=watch, daemon=True)).start()
    yield samples
    done.set()
    watcher.join()
    sample()


def measure(name, work):
    with memory_samples() as samples:
        seconds = best_seconds(work.run, work.runs)
    ratio = work.peer and best_seconds(work.peer, work.runs) * work.peer_times / seconds
    return Measured(
        work.name or name, work.size, seconds, max(samples) / 1e6, work.peer_name, ratio
    )


def measure_case(name, scale):
    """A case's rows are printed only after its last size, so it says on stderr how far it is."""
    rows = []
    try:
        for work in load_cases()[name](scale):
            rows.append(row := measure(name, work))
            print(f"{row.name}, {row.size}: {row.seconds:.3g} s", file=sys.stderr, flush=True)
    except Exception as error:  # some cannot be sent to the parent process
        raise RuntimeError(f"{name} failed at scale {scale}") from error
    return rows
