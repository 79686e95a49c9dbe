"""Data sets for experiments, with no portal."""

from functools import cache
from hashlib import sha256

import gait_core
from gait_core.experiments import Walk
from gait_core.synthetic import SyntheticWalker


@cache
def synthetic_walks(walkers=12, takes=3, duration_s=5):
    """{Walk: cycles}"""
    walks = {}
    for walker in range(walkers):
        for take in range(takes):
            seed = 1000 * walker + take
            motion = SyntheticWalker.random(walker).walk(duration_s, seed=seed, noise_m=0.003)
            cycles = gait_core.detect_cycles(motion)
            walks[Walk(seed, f"walker-{walker:03}", len(cycles), name=str(take))] = cycles
    return walks


def folder_walks(folder):
    """{Walk: cycles} of KGBD's files: a folder names its walker, and duplicates count once."""
    paths = sorted(folder.rglob("*.txt"), reverse=True)
    walks = {}
    for digest, path in {sha256(path.read_bytes()).hexdigest(): path for path in paths}.items():
        cycles = gait_core.detect_cycles(gait_core.read(path))
        walks[Walk(digest, path.parent.name, len(cycles), name=path.name, digest=digest)] = cycles
    return walks
