"""Components as bit masks, and the distances between them.

A packed cycle holds, for each frame and component, a window centred on the component's centroid.
A 64-bit word is a tile of 8 x 8 pixels, so most words are empty and matching skips them.
"""

from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic

from gait_core.silhouettes.labels import LABELS, component_groups
from gait_core.silhouettes.sequence import SILHOUETTE_CYCLE_FRAMES

# Rows and columns of each component's window, in label order. Pixels outside it are dropped.
WINDOWS = np.array([(32, 40), (72, 56), *[(64, 56)] * 2, *[(48, 56)] * 2, *[(48, 88)] * 2])
_FIRST_WORDS = np.concatenate([[0], np.cumsum(WINDOWS.prod(axis=1) // 64)])
PACKED_BYTES = int(SILHOUETTE_CYCLE_FRAMES * _FIRST_WORDS[-1] * 8)
_COMPONENTS = len(LABELS)
# Gallery cycles matched at once. One frame of them fits the CPU's cache, which a power of two
# would fill unevenly.
_BLOCK = 240
_ABSENT = 2.0  # stands for the distance of a component that is empty in both, and sorts last


def pack_components(labels: np.ndarray, merged: bool) -> np.ndarray:
    """The (PACKED_BYTES,) uint8 form of one cycle's labels."""
    slots = np.zeros(256, np.int64)
    for members in component_groups(merged).values():
        slots[[LABELS[member] for member in members]] = LABELS[members[0]]
    words = np.zeros((SILHOUETTE_CYCLE_FRAMES, _FIRST_WORDS[-1]), np.uint64)
    _pack(np.ascontiguousarray(labels, np.uint8), slots, words)
    return words.view(np.uint8).ravel()


def fused_distances(
    probes: np.ndarray, gallery: np.ndarray, weights: np.ndarray, quantiles: np.ndarray
) -> np.ndarray:
    """(rules, probes, gallery) means over the frames of 1 - intersection over union, fused.

    A rule is a row of the (rules, 8) weights, or else a quantile: 0, 0.5 or 1. Components that are
    empty in both frames are left out, and a pair with nothing to compare gets NaN.
    """
    probes, gallery = _words(probes), _words(gallery)
    weights, quantiles = weights.astype(np.float32), quantiles.astype(np.float32)
    distances = np.empty((len(weights) + len(quantiles), len(probes), len(gallery)), np.float32)
    for start in range(0, len(gallery), _BLOCK):
        block = gallery[start : start + _BLOCK]
        sums, counts = np.zeros((2, len(probes), len(distances), len(block)), np.float32)
        words = np.empty((_FIRST_WORDS[-1], len(block)), np.uint64)
        areas = np.empty((_COMPONENTS, len(block)), np.float32)
        for frame in range(SILHOUETTE_CYCLE_FRAMES):
            _transpose(block, frame, words, areas)
            _add_frame(probes, frame, words, areas, weights, quantiles, sums, counts)
        with np.errstate(invalid="ignore"):
            distances[:, :, start : start + _BLOCK] = (sums / counts).transpose(1, 0, 2)
    return distances


def _words(packed: np.ndarray) -> np.ndarray:
    words = np.ascontiguousarray(packed, np.uint8).view(np.uint64)
    words = words.reshape(len(packed), SILHOUETTE_CYCLE_FRAMES, _FIRST_WORDS[-1])
    words.flags.writeable = False  # one array type, so one compilation
    return words


@intrinsic
def _popcount(_: Any, word: Any) -> Any:
    return numba.int64(word), lambda _context, builder, _types, values: builder.ctpop(values[0])


@numba.njit(cache=True)
def _pack(labels: np.ndarray, slots: np.ndarray, words: np.ndarray) -> None:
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
                word = _FIRST_WORDS[part] + (y >> 3) * (WINDOWS[part, 1] >> 3) + (x >> 3)
                words[frame, word] |= np.uint64(1) << np.uint64((y & 7) * 8 + (x & 7))


@numba.njit(cache=True)
def _transpose(block: np.ndarray, frame: int, words: np.ndarray, areas: np.ndarray) -> None:
    for other in range(len(block)):
        for part in range(_COMPONENTS):
            area = 0
            for word in range(_FIRST_WORDS[part], _FIRST_WORDS[part + 1]):
                words[word, other] = block[other, frame, word]
                area += _popcount(block[other, frame, word])
            areas[part, other] = area


@numba.njit(cache=True, error_model="numpy")
def _add_frame(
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
            for word in range(_FIRST_WORDS[part], _FIRST_WORDS[part + 1]):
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
