"""Cycles found by example, after Balazia and Sojka: a second filter on the detector's own."""

from collections.abc import Sequence

import numpy as np

from gait_core.cycles.cycle import CYCLE_FRAMES, Cycle, stack_landmarks
from gait_core.cycles.legs import LEG_LANDMARKS

EXEMPLAR_THRESHOLD = 25.0  # degrees; healthy walks differ by about 10, or 18 with a Kinect v1


def exemplar_distances(cycles: Sequence[Cycle], exemplar: Cycle) -> np.ndarray:
    """The DTW distance between the directions of thighs and shanks, as degrees a segment.

    Directions make it the same for any size of body and any layout.
    """
    from gait_core.signals.dtw import dtw_distances  # numba takes half a second to import

    legs = stack_landmarks([exemplar, *cycles], LEG_LANDMARKS)
    segments = legs[:, :, 3:7] - legs[:, :, 1:5]
    segments /= np.linalg.norm(segments, axis=-1, keepdims=True) + 1e-6
    series = segments.reshape(*segments.shape[:2], -1)
    return np.degrees(dtw_distances(series[:1], series)[0, 1:] / np.sqrt(4 * CYCLE_FRAMES))


def filter_by_exemplar(
    cycles: Sequence[Cycle], exemplar: Cycle, threshold: float = EXEMPLAR_THRESHOLD
) -> list[Cycle]:
    distances = exemplar_distances(cycles, exemplar)
    return [cycle for cycle, far in zip(cycles, distances, strict=True) if far <= threshold]
