"""Smoothing and gap filling along the last axis, which is time."""

import numpy as np
from scipy.ndimage import correlate1d, uniform_filter1d


def smooth(signals: np.ndarray, sigma_frames: float) -> np.ndarray:
    """A Gaussian filter, without delay."""
    reach = int(min(2.5 * sigma_frames + 0.5, signals.shape[-1]))
    if not reach:
        return signals
    weights = np.exp(-0.5 * (np.arange(-reach, reach + 1) / sigma_frames) ** 2)
    return correlate1d(signals, weights / weights.sum(), mode="nearest")


def local_mean(signals: np.ndarray, reach_frames: float) -> np.ndarray:
    """The mean of complex signals under a triangular window, at a cost that ignores its width."""
    size = int(min(reach_frames, signals.shape[-1])) | 1
    parts = signals.view(float).reshape(*signals.shape, 2)
    for _ in range(2):
        parts = uniform_filter1d(parts, size, axis=-2)
    return parts.view(complex)[..., 0]


def bridge_gaps(signals: np.ndarray) -> np.ndarray:
    """Replace NaN by straight lines, or by the nearest value at the ends. Empty signals stay."""
    rows = signals.reshape(-1, signals.shape[-1]).copy()
    missing = ~np.isfinite(rows)
    for row in np.flatnonzero(missing.any(axis=1) & ~missing.all(axis=1)):
        lost, known = np.flatnonzero(missing[row]), np.flatnonzero(~missing[row])
        rows[row, lost] = np.interp(lost, known, rows[row, known])
    return rows.reshape(signals.shape)
