"""Data sets for experiments, with no portal."""

from dataclasses import replace
from functools import cache
from hashlib import sha256
from multiprocessing import get_context

import numpy as np

import gait_core
from gait_core.experiments import Dataset, Evaluation, Walk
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


def shuffled(walks, seed=0):
    """The same walks, with the walkers' labels dealt out among them at random."""
    labels = np.random.default_rng(seed).permutation([walk.walker for walk in walks]).tolist()
    return {replace(walk, walker=new): walks[walk] for walk, new in zip(walks, labels, strict=True)}


def rows_in_processes(request, walks, workers):
    """As the portal runs an evaluation: each free process takes the next group of cells."""
    groups = Evaluation(request, Dataset.of(walks)).plan()
    with get_context("spawn").Pool(workers, _open_evaluation, (request, walks)) as pool:
        return [row for rows in pool.imap(_run_group, groups) for row in rows]


def _open_evaluation(request, walks):
    global _evaluation
    _evaluation = Evaluation(request, Dataset.of(walks))


def _run_group(cells):
    return [_evaluation.run(cell).row for cell in cells]
