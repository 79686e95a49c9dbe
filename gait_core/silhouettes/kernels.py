"""The compiled loops of `matching`."""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from gait_core.silhouettes.matching import FIRST_WORDS, WINDOWS

_COMPONENTS = len(WINDOWS)
_ABSENT = 2.0  # stands for the distance of a component that is empty in both, and sorts last


def _count_bits(_: Any, word: Any) -> Any:
    return numba.int64(word), lambda _context, builder, _types, values: builder.ctpop(values[0])


_popcount: Any = intrinsic(_count_bits)


@numba.njit(cache=True)
def pack(labels: np.ndarray, slots: np.ndarray, words: np.ndarray) -> None:
    pixels = np.empty((labels[0].size, 3), np.int64)
    for frame in range(len(words)):
        count = 0
        totals = np.zeros((_COMPONENTS, 3), np.int64)
        for row in range(labels.shape[1]):
            for column in range(labels.shape[2]):
                slot = slots[labels[frame, row, column]]
                if slot:
                    pixels[count, 0], pixels[count, 1], pixels[count, 2] = slot - 1, row, column
                    totals[slot - 1, 0] += row
                    totals[slot - 1, 1] += column
                    totals[slot - 1, 2] += 1
                    count += 1
        for part in range(_COMPONENTS):
            area = max(1, totals[part, 2])
            for axis in range(2):  # from sums to the shift that puts the centroid in the middle
                centroid = (2 * totals[part, axis] + area) // (2 * area)
                totals[part, axis] = WINDOWS[part, axis] // 2 - centroid
        for pixel in range(count):
            part = pixels[pixel, 0]
            y, x = pixels[pixel, 1] + totals[part, 0], pixels[pixel, 2] + totals[part, 1]
            if 0 <= y < WINDOWS[part, 0] and 0 <= x < WINDOWS[part, 1]:
                word = FIRST_WORDS[part] + (y >> 3) * (WINDOWS[part, 1] >> 3) + (x >> 3)
                words[frame, word] |= np.uint64(1) << np.uint64((y & 7) * 8 + (x & 7))


@numba.njit(cache=True)
def transpose(block: np.ndarray, frame: int, words: np.ndarray, areas: np.ndarray) -> None:
    for other in range(len(block)):
        for part in range(_COMPONENTS):
            area = 0
            for word in range(FIRST_WORDS[part], FIRST_WORDS[part + 1]):
                words[word, other] = block[other, frame, word]
                area += _popcount(block[other, frame, word])
            areas[part, other] = area


@numba.njit(cache=True, error_model="numpy")
def add_frame(
    probes: np.ndarray,
    frame: int,
    gallery: np.ndarray,
    areas: np.ndarray,
    weights: np.ndarray,
    quantiles: np.ndarray,
    sums: np.ndarray,
    counts: np.ndarray,
) -> None:
    """The innermost loops all run across the (words, cycles) gallery, so that they vectorise."""
    size = gallery.shape[1]
    shared = np.empty(size, np.int64)
    distances = np.empty((_COMPONENTS, size), np.float32)
    for probe in range(len(probes)):
        for part in range(_COMPONENTS):
            shared[:] = 0
            area = 0
            for word in range(FIRST_WORDS[part], FIRST_WORDS[part + 1]):
                bits = probes[probe, frame, word]
                if bits:
                    area += _popcount(bits)
                    for other in range(size):
                        shared[other] += _popcount(bits & gallery[word, other])
            for other in range(size):
                both = np.float32(np.int32(shared[other]))
                either = np.float32(area) + areas[part, other] - both
                distances[part, other] = (either - both) / either if either else np.float32(_ABSENT)
        _add_weighted(distances, weights, sums[probe], counts[probe])
        if len(quantiles):
            rest = len(weights)
            _add_quantiles(distances, quantiles, sums[probe, rest:], counts[probe, rest:])


@numba.njit(error_model="numpy")
def _add_weighted(
    distances: np.ndarray, weights: np.ndarray, sums: np.ndarray, counts: np.ndarray
) -> None:
    for rule in range(len(weights)):
        for other in range(distances.shape[1]):
            total = mass = np.float32(0)
            for part in range(_COMPONENTS):
                weight = weights[rule, part] * np.float32(distances[part, other] < _ABSENT)
                total += weight * distances[part, other]
                mass += weight
            sums[rule, other] += total / mass if mass else np.float32(0)
            counts[rule, other] += np.float32(mass > 0)


@numba.njit(error_model="numpy")
def _add_quantiles(
    distances: np.ndarray, quantiles: np.ndarray, sums: np.ndarray, counts: np.ndarray
) -> None:
    for sweep in range(_COMPONENTS):  # an odd-even sorting network
        for part in range(sweep % 2, _COMPONENTS - 1, 2):
            lower, upper = distances[part], distances[part + 1]
            for other in range(len(lower)):
                a, b = lower[other], upper[other]
                lower[other], upper[other] = min(a, b), max(a, b)
    for other in range(distances.shape[1]):
        last = -1
        for part in range(_COMPONENTS):
            last += distances[part, other] < _ABSENT
        for rule in range(len(quantiles) if last >= 0 else 0):
            place = quantiles[rule] * last
            below, above = distances[int(place), other], distances[int(place + 0.5), other]
            sums[rule, other] += (below + above) / 2
            counts[rule, other] += 1
