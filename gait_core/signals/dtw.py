"""Dynamic time warping between many series at once."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numba import config, njit
from numpy.typing import ArrayLike

from gait_core.errors import GaitError

_LANES = 64  # gallery series warped side by side, so that the inner loop is vector arithmetic
_FAR = np.float32(1e30)


def dtw_distances(probes: ArrayLike, gallery: ArrayLike | None = None) -> np.ndarray:
    """(probes, gallery): the root of the least summed squared difference over all warps.

    Series are (count, frames) or (count, frames, channels), and the sides may differ in frames.
    With no gallery, the probes are compared with each other. Uses NUMBA_NUM_THREADS threads.
    """
    first = _as_series(probes)
    second = first if gallery is None else _as_series(gallery)
    if first.shape[2] != second.shape[2]:
        raise GaitError("series must have the same number of channels")
    distances = np.empty((len(first), len(second)), np.float32)

    def fill(start: int) -> None:
        columns = slice(start, start + _LANES)
        rows = slice(0, columns.stop if gallery is None else None)
        series = second[columns].T
        lanes = _aligned(len(series), series.shape[1] * _LANES)
        lanes.reshape(*series.shape[:2], _LANES)[..., : series.shape[2]] = series
        table = _aligned(3, lanes.shape[1] + _LANES)
        costs = _aligned(2, lanes.shape[1]) if len(lanes) > 1 else None
        block = np.sqrt(_warp(first[rows], lanes, table, costs)[:, : series.shape[2]])
        distances[rows, columns] = block
        if gallery is None:
            distances[columns, rows] = block.T

    with ThreadPoolExecutor(config.NUMBA_NUM_THREADS) as threads:  # type: ignore[attr-defined]
        list(threads.map(fill, range(0, len(second), _LANES)))
    return distances


def _as_series(values: ArrayLike) -> np.ndarray:
    series = np.array(np.atleast_3d(values), np.float32, order="C")
    if not np.isfinite(series).all() or 0 in series.shape[1:]:
        raise GaitError("series to warp must have frames, and no missing values")
    return series


def _aligned(rows: int, columns: int) -> np.ndarray:
    """Zeros that start on a cache line, so that no vector straddles two."""
    spare = np.zeros(rows * columns + 16, np.float32)
    return spare[-spare.ctypes.data % 64 // 4 :][: rows * columns].reshape(rows, columns)


@njit(cache=True, nogil=True, fastmath=True)
def _warp(
    probes: np.ndarray, lanes: np.ndarray, table: np.ndarray, costs: np.ndarray | None
) -> np.ndarray:
    """(probes, lanes) of squared distances. `lanes` is (channels, frames x lanes).

    `table` holds three rows of the warping table, laid out likewise. Two are filled in each pass,
    which halves the trips to memory. `costs` is room for channels after the first, if any.
    """
    frames, width = probes.shape[1], lanes.shape[1]
    squares = np.empty((len(probes), _LANES), np.float32)
    for probe in range(len(probes)):
        table[0, :] = _FAR
        table[0, :_LANES] = 0
        table[1, :_LANES] = _FAR
        for step in range((frames + 1) // 2):
            above, upper, lower = table[2 * (step % 2)], table[1], table[2 - 2 * (step % 2)]
            lower[:_LANES] = _FAR
            pair = probes[probe, 2 * step], probes[probe, min(2 * step + 1, frames - 1)]
            if costs is not None:
                _other_channels(pair[0], pair[1], lanes, costs)
            high, low = pair[0][0], pair[1][0]
            for k in range(width):
                high_cost, low_cost = (high - lanes[0, k]) ** 2, (low - lanes[0, k]) ** 2
                if costs is not None:
                    high_cost, low_cost = high_cost + costs[0, k], low_cost + costs[1, k]
                left = upper[k]
                here = min(min(above[k], above[k + _LANES]), left) + high_cost
                upper[k + _LANES] = here
                lower[k + _LANES] = min(min(left, here), lower[k]) + low_cost
        last = upper if frames % 2 else lower
        for lane in range(_LANES):
            squares[probe, lane] = last[width + lane]
    return squares


@njit(cache=True, fastmath=True)
def _other_channels(
    high: np.ndarray, low: np.ndarray, lanes: np.ndarray, costs: np.ndarray
) -> None:
    costs[:] = 0
    for channel in range(1, len(lanes)):
        first, second = high[channel], low[channel]
        for k in range(lanes.shape[1]):
            value = lanes[channel, k]
            costs[0, k] += (first - value) ** 2
            costs[1, k] += (second - value) ** 2
