"""The turning points of a signal that swings about zero."""

from itertools import pairwise

import numpy as np


def alternating_peaks(signal: np.ndarray, least: float) -> np.ndarray:
    """The frame of the extreme of each swing beyond `least`: high and low in turn."""
    size = np.abs(signal)
    beyond = np.flatnonzero(size > least)
    if not len(beyond):
        return beyond
    high = signal[beyond] > 0
    bounds = [beyond[0], *beyond[1:][high[1:] != high[:-1]].tolist(), len(signal)]
    return np.array([start + size[start:stop].argmax() for start, stop in pairwise(bounds)])


def windows(centres: np.ndarray, first: float, last: float, frame_count: int) -> np.ndarray:
    """(centres, 4 or more) frames that span `first` to `last` about each, held at the ends."""
    offsets = np.arange(max(round(first) - 1, -frame_count), min(round(last), frame_count) + 3)
    return np.minimum(np.maximum(centres[:, None] + offsets, 0), frame_count - 1)


def lowest_frames(values: np.ndarray, frames: np.ndarray) -> np.ndarray:
    """The fractional frame of each window's minimum, by a parabola; NaN if it is at an end."""
    rows, lowest = np.arange(len(values)), values.argmin(axis=1)
    before, after = np.maximum(lowest - 1, 0), np.minimum(lowest + 1, values.shape[1] - 1)
    fall, rise = (values[rows, beside] - values[rows, lowest] for beside in (before, after))
    inside = frames[rows, after] - frames[rows, before] == 2
    return np.where(
        inside, frames[rows, lowest] + (fall - rise) / (2 * (fall + rise) + 1e-12), np.nan
    )
