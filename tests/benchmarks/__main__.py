"""Time every feature at a usual size and at ten times that: `python -m tests.benchmarks [WORD]`."""

import argparse
import multiprocessing
from concurrent.futures import ProcessPoolExecutor

from tests.benchmarks.measuring import load_cases, measure_case

COLUMNS = ("Feature", "Size", "Time", "Peak MB", "Growth: time, memory", "Peer", "Times as fast")


def shown(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def cells(by_scale):
    first, last = by_scale[0], by_scale[-1]
    growth = f"{last.seconds / first.seconds:.1f}, {last.peak_mb / first.peak_mb:.1f}"
    ratios = (f"{one.ratio:.3g}" if one.ratio else "not run" for one in by_scale)
    return (
        first.name,
        "; ".join(dict.fromkeys(one.size for one in by_scale)),
        "; ".join(shown(one.seconds) for one in by_scale),
        "; ".join(f"{one.peak_mb:.0f}" for one in by_scale),
        growth if len(by_scale) > 1 else "",
        first.peer_name or last.peer_name,
        "; ".join(ratios) if any(one.ratio for one in by_scale) else "",
    )


def print_row(cells):
    print("|", " | ".join(cells), "|", flush=True)


def in_own_process(name, scale):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(measure_case, name, scale).result()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("words", nargs="*", help="run only the cases whose name holds one of these")
    parser.add_argument("--scales", type=int, nargs="+", default=[1, 10])
    parser.add_argument("--list", action="store_true", help="only name the cases")
    arguments = parser.parse_args()
    names = [name for name in load_cases() if any(word in name for word in arguments.words or [""])]
    if arguments.list:
        return print(*names, sep="\n")
    print_row(COLUMNS)
    print_row(["---"] * len(COLUMNS))
    for name in names:
        measured = [in_own_process(name, scale) for scale in arguments.scales]
        for by_scale in zip(*measured, strict=True):
            print_row(cells(by_scale))


if __name__ == "__main__":
    main()
