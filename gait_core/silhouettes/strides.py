"""Cycles from the rhythm at which the legs part."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from gait_core.silhouettes.labels import LABELS, WIDTH
from gait_core.silhouettes.sequence import (
    SILHOUETTE_CYCLE_FRAMES,
    Pass,
    SilhouetteCycle,
    Silhouettes,
)
from gait_core.silhouettes.splitting import KNEE

STEP_RANGE_S = (0.33, 1.0)
MIN_SWING = 1.5  # pixels by which the legs' spread must rise and fall
MIN_RHYTHM = 0.6  # the correlation of that spread with a steady beat
MIN_COVERAGE = 0.7  # the share of a cycle's frames that must show legs


def detect_silhouette_cycles(silhouettes: Silhouettes) -> list[SilhouetteCycle]:
    """Strides that do not overlap. A strike is taken to be where the legs are furthest apart."""
    return [cycle for one in silhouettes.passes for cycle in _cycles_of_pass(silhouettes, one)]


def _cycles_of_pass(silhouettes: Silhouettes, one: Pass) -> Iterator[SilhouetteCycle]:
    legs = np.count_nonzero(silhouettes.labels[one.start : one.stop, KNEE:], axis=1)
    shown = np.flatnonzero(legs.any(axis=1))
    if len(shown) < 2 * STEP_RANGE_S[0] * silhouettes.fps or len(shown) < 6:
        return
    frames, spread = one.start + shown, _spread(legs[shown])
    ticks = silhouettes.ticks[frames]
    phase = _step_phase(spread, ticks, silhouettes.fps)

    # A strike just outside the pass still bounds a stride that is nearly all in it.
    step = int(np.ceil(phase[0] - 0.25))
    while step + 2 <= phase[-1] + 0.25:
        inside = np.flatnonzero((phase >= step) & (phase < step + 2))
        if not (duration := _stride_ticks(phase[inside], spread[inside], ticks[inside])):
            step += 1
            continue
        wanted = step + np.arange(SILHOUETTE_CYCLE_FRAMES) * 2 / SILHOUETTE_CYCLE_FRAMES
        lags = np.abs((phase[inside] - wanted[:, None] + 1) % 2 - 1)
        labels = silhouettes.labels[frames[inside[lags.argmin(axis=1)]]]
        side = None if silhouettes.derived else _leading_side(labels)
        if side == "right":
            labels = np.roll(labels, SILHOUETTE_CYCLE_FRAMES // 2, axis=0)
        start, stop = int(frames[inside[0]]), int(frames[inside[-1]]) + 1
        yield SilhouetteCycle(start, stop, side, duration / silhouettes.fps, labels)
        step += 2


def _spread(columns: np.ndarray) -> np.ndarray:
    """The standard deviation across the image, from (frames, columns) pixel counts."""
    shares = columns / columns.sum(axis=1, keepdims=True)
    offsets = np.arange(WIDTH) - (shares @ np.arange(WIDTH))[:, None]
    return np.sqrt((shares * offsets**2).sum(axis=1))


def _step_phase(spread: np.ndarray, ticks: np.ndarray, fps: float) -> np.ndarray:
    """Steps taken by each frame: whole numbers where the spread peaks."""
    steps = ticks - ticks[0]
    signal = np.zeros(steps[-1] + 1)
    signal[steps] = spread - spread.mean()
    size = max(len(signal), round(40 * fps))
    rates = np.fft.rfftfreq(size)
    plausible = (rates * fps >= 1 / STEP_RANGE_S[1]) & (rates * fps <= 1 / STEP_RANGE_S[0])
    rate = rates[np.argmax(np.abs(np.fft.rfft(signal, size)) * plausible)] or 0.5
    # Demodulating at that rate follows a pace that drifts, and bridges missing frames.
    beat = rate * np.arange(len(signal))
    turned = signal * np.exp(-2j * np.pi * beat)
    drift = ndimage.gaussian_filter1d(turned, 0.8 / rate, mode="constant")
    return (beat + np.unwrap(np.angle(drift)) / (2 * np.pi))[steps]


def _stride_ticks(phase: np.ndarray, spread: np.ndarray, ticks: np.ndarray) -> float | None:
    """The length of two steps, or None where these frames are too few or show no walking."""
    if len(phase) < 6 or spread.std() < MIN_SWING:
        return None
    duration = float(2 / np.polyfit(ticks - ticks[0], phase, 1)[0])
    rhythm = np.corrcoef(spread, np.cos(2 * np.pi * phase))[0, 1]
    return duration if rhythm >= MIN_RHYTHM and len(phase) >= MIN_COVERAGE * duration else None


def _leading_side(labels: np.ndarray) -> str:
    """The leg that is further ahead at the cycle's start than half way through it."""
    ahead = np.arange(WIDTH) - WIDTH / 2
    left, right = ((labels == LABELS[f"{side}_lower_leg"]) for side in ("left", "right"))
    lead = (left.sum(axis=1) - right.sum(axis=1)) @ ahead
    return "left" if lead @ np.cos(np.linspace(0, 2 * np.pi, len(lead), False)) >= 0 else "right"
