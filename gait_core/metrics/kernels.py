"""The loops that touch every pair. Imported where used, because numba is slow to load."""

import numpy as np
from numba import njit

_CANCELLATION = 1e-3  # a squared distance under this share of a squared norm has lost its digits


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def take_roots(
    squares: np.ndarray, norms: np.ndarray, rows: np.ndarray, columns: np.ndarray, scale: float
) -> None:
    """Turn squared distances over scale^2 into distances, measuring the closest pairs afresh."""
    factor = np.float32(scale)
    for i in range(len(squares)):
        line, limit, close = squares[i], np.float32(_CANCELLATION * norms[i]), False
        for j in range(len(line)):
            close |= line[j] < limit
        for j in range(len(line) if close else 0):
            if line[j] < limit:
                total = 0.0
                for k in range(rows.shape[1]):
                    total += ((rows[i, k] - columns[j, k]) / scale) ** 2
                line[j] = total
        for j in range(len(line)):
            line[j] = np.sqrt(line[j]) * factor


@njit(cache=True, nogil=True)
def count_on_grid(bits: np.ndarray, first: int, shift: int, counts: np.ndarray) -> None:
    """Count floats by their leading bits, which rise as they do. The end bins take the rest."""
    bins = np.empty(1024, np.uint32)  # found apart from the counting, as that part vectorises
    for start in range(0, len(bits), len(bins)):
        part = bits[start : start + len(bins)]
        for i in range(len(part)):
            bins[i] = min(max((part[i] >> shift) - first, 0), len(counts) - 1)
        for i in range(len(part)):
            counts[bins[i]] += 1


@njit(cache=True, nogil=True)
def reduce_columns(block: np.ndarray, sums: np.ndarray, least: np.ndarray) -> None:
    """Add each column into `sums`, and lower `least` to its minimum."""
    for i in range(len(block)):
        for j in range(block.shape[1]):
            sums[j] += block[i, j]
            least[j] = min(least[j], block[i, j])


@njit(cache=True, nogil=True, fastmath={"reassoc"}, error_model="numpy")
def reduce_runs(
    block: np.ndarray, bounds: np.ndarray, own: np.ndarray, least: np.ndarray, rivals: np.ndarray
) -> None:
    """Lower `least` to each row's least mean over a run, and count the runs as near as `own`."""
    for i in range(len(block)):
        limit = block.dtype.type(own[i])
        for run in range(len(bounds) - 1):
            total, nearer = block.dtype.type(0), np.int32(0)
            for j in range(np.uint64(bounds[run]), np.uint64(bounds[run + 1])):
                total += block[i, j]
                nearer = np.int32(nearer | (block[i, j] <= limit))
            least[i] = min(least[i], total / (bounds[run + 1] - bounds[run]))
            rivals[i] += nearer
