"""Following the walker through images that also hold specks, shadows and holes."""

from dataclasses import dataclass
from itertools import pairwise, product

import numpy as np
from scipy import ndimage
from scipy.signal import savgol_filter

MIN_BODY_PIXELS = 16
LONGEST_DROPOUT_S = 0.4
TOP_SPEED = 2.5  # body heights a second
TRAVELLING_SPEED = 0.12  # body heights a second; any slower is walking on the spot


@dataclass(frozen=True)
class Track:
    """The body's box in each frame of an unbroken run, in pixels."""

    centre: np.ndarray
    top: np.ndarray
    bottom: np.ndarray

    @property
    def height(self) -> np.ndarray:
        return self.bottom - self.top


def without_specks(images: np.ndarray) -> np.ndarray:
    """Masks of the pixels that lie in a filled square of two by two."""
    filled = images > 0
    squares = filled[:, 1:] & filled[:, :-1]
    squares = squares[:, :, 1:] & squares[:, :, :-1]
    filled[:] = False
    for rows, columns in product((np.s_[1:], np.s_[:-1]), repeat=2):
        filled[:, rows, columns] |= squares
    return filled


def find_runs(masks: np.ndarray, ticks: np.ndarray, fps: float) -> list[np.ndarray]:
    """The indices of the frames that show something, split at the long breaks."""
    shown = np.flatnonzero(masks.any(axis=2).sum(axis=1) >= MIN_BODY_PIXELS)
    breaks = np.flatnonzero(np.diff(ticks[shown]) > max(1, LONGEST_DROPOUT_S * fps)) + 1
    return [run for run in np.split(shown, breaks) if len(run)]


def track_body(masks: np.ndarray, ticks: np.ndarray, fps: float) -> Track:
    columns = masks.sum(axis=1, dtype=np.float32)
    size = max(MIN_BODY_PIXELS, np.median(masks.any(axis=2).sum(axis=1)))
    # A body is a narrow pillar with little beside it. Shadows are wide, and specks are low.
    pillar = ndimage.gaussian_filter1d(columns, 0.04 * size, mode="constant")
    pillar -= 0.8 * ndimage.gaussian_filter1d(columns, 0.15 * size, mode="constant")
    path = _best_path(pillar, np.ceil(np.diff(ticks) / fps * TOP_SPEED * size).astype(int))

    offsets = np.abs(np.arange(masks.shape[2]) - path[:, None])[:, None]
    head_rows = (masks & (offsets < 0.12 * size)).any(axis=2)
    foot_rows = (masks & (offsets < 0.3 * size)).any(axis=2)
    top = -_outer_edge(-head_rows.argmax(axis=1), ticks, fps)
    bottom = _outer_edge(masks.shape[1] - foot_rows[:, ::-1].argmax(axis=1), ticks, fps)
    bottom = np.maximum(bottom, top + MIN_BODY_PIXELS)
    centre = [_torso_centre(*frame) for frame in zip(masks, path, top, bottom, strict=True)]
    return Track(np.array(centre), top, bottom)


def split_by_direction(track: Track, ticks: np.ndarray, fps: float) -> list[tuple[slice, int]]:
    """Stretches of travel to the right (1), to the left (-1) or on the spot (0)."""
    if len(ticks) < 2:
        return [(slice(0, 1), 0)]
    speed = np.gradient(_trend(track.centre, ticks, 1.2 * fps), ticks) * fps / track.height
    directions = np.sign(speed).astype(int) * (np.abs(speed) > TRAVELLING_SPEED)
    bounds = [0, *(np.flatnonzero(np.diff(directions)) + 1).tolist(), len(ticks)]
    return [(slice(start, stop), int(directions[start])) for start, stop in pairwise(bounds)]


def _best_path(scores: np.ndarray, reaches: np.ndarray) -> np.ndarray:
    """The column in each frame, within reach of the last, that gives the highest total."""
    totals = scores.copy()
    for frame, reach in enumerate(reaches):
        totals[frame + 1] += ndimage.maximum_filter1d(totals[frame], 2 * reach + 1)
    path = [totals[-1].argmax()]
    for total, reach in zip(totals[-2::-1], reaches[::-1], strict=True):
        first = max(0, path[-1] - reach)
        path.append(first + total[first : path[-1] + reach + 1].argmax())
    return np.array(path[::-1])


def _trend(values: np.ndarray, ticks: np.ndarray, window: float) -> np.ndarray:
    """A running straight-line fit, which has no lag at the ends."""
    steps = ticks - ticks[0]
    even = np.interp(np.arange(steps[-1] + 1), steps, values)
    length = min(int(window), len(even) - 1) | 1
    return savgol_filter(even, length, 1)[steps] if length > 1 else even[steps]


def _outer_edge(edge: np.ndarray, ticks: np.ndarray, fps: float) -> np.ndarray:
    """A smooth line along the high values, since masks often lose a head or a foot."""
    edge = edge.astype(float)
    window = max(1, round(2 * fps))
    line = _trend(edge, ticks, window)
    for _ in range(3):
        spread = 1 + np.median(np.abs(edge - line))
        line = _trend(np.clip(edge, line - spread, line + 2 * spread), ticks, window)
    return line + np.percentile(edge - line, 70)


def _torso_centre(mask: np.ndarray, column: float, top: float, bottom: float) -> float:
    height = bottom - top
    counts = mask[max(0, int(top + 0.15 * height)) : int(top + 0.55 * height)].sum(axis=0)
    middles = np.arange(len(counts)) + 0.5
    for _ in range(2):
        weights = counts * (np.abs(middles - column) < 0.14 * height)
        if weights.any():
            column = weights @ middles / weights.sum()
    return column
