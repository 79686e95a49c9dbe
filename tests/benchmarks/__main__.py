"""Time every feature at a usual size and at ten times that: `python -m tests.benchmarks [WORD]`."""

import argparse
import multiprocessing
import pkgutil
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import psutil

from tests.benchmarks.harness import CASES

COLUMNS = ("Feature", "Size", "Time", "Peak MB", "Growth: time, memory", "Peer", "Times as fast")


def load_cases():
    for module in pkgutil.iter_modules([str(Path(__file__).parent)]):
        if module.name.startswith("bench_"):
            import_module(f"tests.benchmarks.{module.name}")


def best_seconds(run):
    """The best of up to five runs. A first run, which may compile, counts only if it is long."""
    times = []
    while len(times) < 5 and (sum(times) < 1 or (len(times) == 1 and times[0] < 8)):
        started = time.perf_counter()
        run()
        times.append(time.perf_counter() - started)
    return min(times)


def watch_memory(samples, done):
    me = psutil.Process()
    while True:
        with suppress(psutil.NoSuchProcess):
            samples.append(sum(p.memory_info().rss for p in [me, *me.children(recursive=True)]))
        if done.wait(0.1):
            return


def measure(name, scale):
    load_cases()
    with CASES[name](scale) as work:
        samples, done = [], threading.Event()
        watcher = threading.Thread(target=watch_memory, args=(samples, done), daemon=True)
        watcher.start()
        seconds = best_seconds(work.run)
        done.set()
        watcher.join()
        ratio = f"{best_seconds(work.peer) * work.peer_times / seconds:.2f}" if work.peer else ""
    return work.size, seconds, max(samples) / 1e6, work.peer_name, ratio


def print_row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the cases whose name holds one of these")
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    arguments = parser.parse_args()
    load_cases()
    print_row(*COLUMNS)
    print_row(*["---"] * len(COLUMNS))
    for name in CASES:
        if arguments.words and not any(word in name for word in arguments.words):
            continue
        first = None
        for scale in arguments.scales:
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
                measured = process.submit(import_module(__spec__.name).measure, name, scale)
                size, seconds, peak_mb, *peer = measured.result()
            growth = f"{seconds / first[0]:.1f}, {peak_mb / first[1]:.1f}" if first else ""
            first = first or (seconds, peak_mb)
            shown = f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.1f} ms"
            print_row(name, size, shown, f"{peak_mb:.0f}", growth, *peer)


if __name__ == "__main__":
    main()
