"""Feed damaged files to every reader: `python -m tests.validation.fuzz_readers [--seconds N]`.

A finding is any exception but `ReadError`, a `ReadError` that wraps an unforeseen one, a motion
that breaks its contract, or a read of over two seconds. The input in hand is always on disk, so a
crash or hang leaves it behind.
"""

import argparse
import faulthandler
import random
import re
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import numpy as np

from gait_core.errors import ReadError
from gait_core.formats import to_npz
from gait_core.reading import read_bytes
from tests.sample_files import samples

SLOW_S, HANG_S = 2, 120
TOKENS = [
    *b"0 -1 1e308 1e-320 1e20 nan inf - . e 99999999999999999999 65535 null".split(),
    *(bytes([byte]) for byte in b"{}[]:#;,'\"\n\r\t \0\xff"),
    *(b"", b"\xff\xfe", b"\xff\x7f", "é\N{MINUS SIGN}".encode()),
]


def mutated(data, rng):
    for _ in range(rng.choice((1, 1, 2, 3, 8))):
        # Headers are short but hold most of the logic, so half of the changes go there.
        at = rng.randrange(min(len(data), rng.choice((1200, len(data)))) + 1)
        end = at + rng.choice((1, 1, 2, 8, 64, 2000))
        word = re.compile(rb"[\w.+-]+").search(data, at)
        lines = data.split(b"\n")
        first, second = rng.randrange(len(lines)), rng.randrange(len(lines))
        match rng.randrange(9):
            case 0:
                data = data[:at]
            case 1:
                data = data[:at] + data[end:]
            case 2:
                data = data[:at] + rng.randbytes(end - at) + data[end:]
            case 3:
                data = data[:at] + rng.choice(TOKENS) * rng.choice((1, 1, 3, 5000)) + data[at:]
            case 4 if word:
                data = data[: word.start()] + rng.choice(TOKENS) + data[word.end() :]
            case 5 if word:
                data = data.replace(word[0], rng.choice(TOKENS))
            case 6:
                lines[first], lines[second] = lines[second], lines[first]
                data = b"\n".join(lines)
            case 7:
                data = b"\n".join(lines[:first] + lines[second:])
            case _:
                data = data[:at] + bytes([rng.randrange(256)]) + data[at + 1 :]
    return data


def check(name, data):
    """Whether the file was read. Raises on a finding."""
    files = samples() | {name: data}
    name = "07_01.amc" if name == "07.asf" else name
    try:
        with warnings.catch_warnings(action="error", category=RuntimeWarning):
            motions = read_bytes(name, files[name], skeleton=files["07.asf"])
    except ReadError as error:
        if error.__cause__ or error.file != name:
            raise
        return False
    assert motions
    for motion in motions:
        assert motion.frame_count
        assert motion.positions.dtype == np.float32
        assert not np.isinf(motion.positions).any()
        (again,) = read_bytes("again.npz", to_npz(motion))
        assert again.skeleton == motion.skeleton
    return True


def fuzz(name, seconds, seed, folder):
    rng, findings, runs, accepted = random.Random(seed), set(), 0, 0
    check(name, samples()[name])  # compiles
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        data = mutated(samples()[name], rng)
        (folder / name).write_bytes(data)
        faulthandler.dump_traceback_later(HANG_S, exit=True)
        started, runs = time.process_time(), runs + 1
        try:
            accepted += check(name, data)
            assert time.process_time() - started < SLOW_S, "slow"
        except Exception as error:
            cause = error.__cause__ or error
            frames = traceback.extract_tb(cause.__traceback__)
            ours = [
                f"{Path(f.filename).name}:{f.lineno}" for f in frames if "site-" not in f.filename
            ]
            if ours[-1] not in findings:
                findings.add(ours[-1])
                (folder / f"{runs}-{name}").write_bytes(data)
                print(f"  {runs}-{name}: {ours[-1]}: {cause!r:.200}", flush=True)
    faulthandler.cancel_dump_traceback_later()
    print(f"{name}: {runs:,} files, {accepted:,} read, {len(findings)} findings", flush=True)
    return len(findings)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help=f"any of {', '.join(samples())}; by default all")
    parser.add_argument("--seconds", type=float, default=600, help="for each sample")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    folder = Path(tempfile.mkdtemp(prefix="fuzz-readers-"))
    print(f"Inputs are kept in {folder}", flush=True)
    faulthandler.enable()
    names = arguments.names or samples()
    sys.exit(sum(fuzz(name, arguments.seconds, arguments.seed, folder) for name in names) > 0)


if __name__ == "__main__":
    main()
