"""Synthetic walks as files."""

import zipfile
from functools import cache
from io import BytesIO

from gait_core import formats
from gait_core.synthetic import SyntheticWalker


@cache
def walk_file(walker=0, take=0, duration_s=6):
    """The NPZ of one walk."""
    person = SyntheticWalker.random(walker)
    return formats.to_npz(person.walk(duration_s, seed=1000 * walker + take, noise_m=0.003))


def walk_files(walkers=3, takes=2, duration_s=6):
    """{"walker-00/0.npz": bytes, ...}"""
    return {
        f"walker-{walker:02}/{take}.npz": walk_file(walker, take, duration_s)
        for walker in range(walkers)
        for take in range(takes)
    }


def zipped(files):
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, content in files.items():
            archive.writestr(path, content)
    return data.getvalue()
