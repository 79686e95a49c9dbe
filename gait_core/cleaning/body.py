"""Measures of a body, shared by the cleaning steps."""

import numpy as np

from gait_core.motion import Motion


def sample(motion: Motion, frames: int = 64) -> np.ndarray:
    """A few frames from all over the recording, enough for a median."""
    return motion.positions[:: max(1, motion.frame_count // frames)]


def typical(values: np.ndarray) -> float:
    """The median of the values that are there, or NaN."""
    known = np.sort(values[np.isfinite(values)])
    return float(known[len(known) // 2]) if len(known) else np.nan


def lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt(np.einsum("...i,...i", vectors, vectors))


def run_edges(flags: np.ndarray) -> np.ndarray:
    """Where each run of true values starts and stops, in turn."""
    padded = np.concatenate([[False], flags, [False]])
    return np.flatnonzero(padded[1:] != padded[:-1])


def limbs(motion: Motion, positions: np.ndarray, *parts: str) -> np.ndarray:
    """(parts, frames, sides, 3): the left and right landmark of each part.

    Frames are adjacent in memory, since NumPy is slow over runs of only three numbers.
    """
    names = [f"{side}_{part}" for part in parts for side in ("left", "right")]
    located = motion.skeleton.locate(positions, names, order="F")
    return located.reshape(len(positions), len(parts), 2, 3).swapaxes(0, 1)
