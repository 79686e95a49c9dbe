"""Components as bit masks, and the distances between them.

A packed cycle holds, for each frame and component, a window centred on the component's centroid.
A 64-bit word is a tile of 8 x 8 pixels, so most words are empty and matching skips them.
"""

import numpy as np

from gait_core.silhouettes.labels import LABELS, component_groups
from gait_core.silhouettes.sequence import SILHOUETTE_CYCLE_FRAMES

# Rows and columns of each component's window, in label order. Pixels outside it are dropped.
WINDOWS = np.array([(32, 40), (72, 56), *[(64, 56)] * 2, *[(48, 56)] * 2, *[(48, 88)] * 2])
FIRST_WORDS = np.concatenate([[0], np.cumsum(WINDOWS.prod(axis=1) // 64)])
PACKED_BYTES = int(SILHOUETTE_CYCLE_FRAMES * FIRST_WORDS[-1] * 8)
# Gallery cycles matched at once. One frame of them fits the CPU's cache, which a power of two
# would fill unevenly.
_BLOCK = 240


def pack_components(labels: np.ndarray, merged: bool) -> np.ndarray:
    """The (PACKED_BYTES,) uint8 form of one cycle's labels."""
    from gait_core.silhouettes import kernels  # numba is slow to import

    slots = np.zeros(256, np.int64)
    for members in component_groups(merged).values():
        slots[[LABELS[member] for member in members]] = LABELS[members[0]]
    words = np.zeros((SILHOUETTE_CYCLE_FRAMES, FIRST_WORDS[-1]), np.uint64)
    kernels.pack(np.ascontiguousarray(labels, np.uint8), slots, words)
    return words.view(np.uint8).ravel()


def fused_distances(
    probes: np.ndarray, gallery: np.ndarray, weights: np.ndarray, quantiles: np.ndarray
) -> np.ndarray:
    """(rules, probes, gallery) means over the frames of 1 - intersection over union, fused.

    A rule is a row of the (rules, 8) weights, or else a quantile: 0, 0.5 or 1. Components that are
    empty in both frames are left out, and a pair with nothing to compare gets NaN.
    """
    from gait_core.silhouettes import kernels  # numba is slow to import

    probes, gallery = _words(probes), _words(gallery)
    weights, quantiles = weights.astype(np.float32), quantiles.astype(np.float32)
    distances = np.empty((len(weights) + len(quantiles), len(probes), len(gallery)), np.float32)
    for start in range(0, len(gallery), _BLOCK):
        block = gallery[start : start + _BLOCK]
        sums, counts = np.zeros((2, len(probes), len(distances), len(block)), np.float32)
        words = np.empty((FIRST_WORDS[-1], len(block)), np.uint64)
        areas = np.empty((len(LABELS), len(block)), np.float32)
        for frame in range(SILHOUETTE_CYCLE_FRAMES):
            kernels.transpose(block, frame, words, areas)
            kernels.add_frame(probes, frame, words, areas, weights, quantiles, sums, counts)
        with np.errstate(invalid="ignore"):
            distances[:, :, start : start + _BLOCK] = (sums / counts).transpose(1, 0, 2)
    return distances


def _words(packed: np.ndarray) -> np.ndarray:
    words = np.ascontiguousarray(packed, np.uint8).view(np.uint64)
    words = words.reshape(len(packed), SILHOUETTE_CYCLE_FRAMES, FIRST_WORDS[-1])
    words.flags.writeable = False  # one array type, so one compilation
    return words
