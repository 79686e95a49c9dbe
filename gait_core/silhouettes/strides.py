"""Cycles from the rhythm at which the legs part."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.signal import zoom_fft

from gait_core.silhouettes.labels import LABELS, WIDTH
from gait_core.silhouettes.sequence import (
    SILHOUETTE_CYCLE_FRAMES,
    Pass,
    SilhouetteCycle,
    Silhouettes,
)
from gait_core.silhouettes.splitting import KNEE

STEP_RATES_HZ = np.linspace(0.85, 2.7, 186)
MIN_FRAMES = 6
MIN_SWING = 1.2  # the standard deviation of the legs' spread, in pixels
MIN_RHYTHM = 0.6  # the correlation of that spread with a steady beat
MIN_COVERAGE = 0.7  # the share of a cycle's frames that must show legs
OVERHANG = 0.25  # steps by which a stride may reach outside its pass


@dataclass(frozen=True)
class _Legs:
    """The frames of a pass that show lower legs."""

    frames: np.ndarray
    ticks: np.ndarray  # from the first of them
    spread: np.ndarray  # the standard deviation of their pixels across the image

    def signal(self) -> np.ndarray:
        """The spread about its mean at every tick, 0 where a frame is missing."""
        signal = np.zeros(self.ticks[-1] + 1)
        signal[self.ticks] = self.spread - self.spread.mean()
        return signal


def detect_silhouette_cycles(silhouettes: Silhouettes) -> list[SilhouetteCycle]:
    """Strides that do not overlap. A strike is taken to be where the legs are furthest apart."""
    passes = [legs for one in silhouettes.passes if (legs := _legs_of(silhouettes, one))]
    if not passes:
        return []
    rates = _step_rates_hz(passes, silhouettes.fps)
    return [
        cycle
        for legs, rate_hz in zip(passes, rates, strict=True)
        for cycle in _cycles(silhouettes, legs, _step_phase(legs, rate_hz / silhouettes.fps))
    ]


def _legs_of(silhouettes: Silhouettes, one: Pass) -> _Legs | None:
    columns = np.count_nonzero(silhouettes.labels[one.start : one.stop, KNEE:], axis=1)
    shown = np.flatnonzero(columns.any(axis=1))
    if len(shown) < MIN_FRAMES:
        return None
    shares = columns[shown] / columns[shown].sum(axis=1, keepdims=True)
    offsets = np.arange(WIDTH) - (shares @ np.arange(WIDTH))[:, None]
    ticks = silhouettes.ticks[one.start + shown]
    return _Legs(one.start + shown, ticks - ticks[0], np.sqrt((shares * offsets**2).sum(axis=1)))


def _step_rates_hz(passes: list[_Legs], fps: float) -> np.ndarray:
    """Each pass's strongest beat near the whole recording's, since one pass can mislead."""
    band, count = STEP_RATES_HZ[[0, -1]], len(STEP_RATES_HZ)
    spectra = np.abs([zoom_fft(one.signal(), band, count, fs=fps, endpoint=True) for one in passes])
    spectra *= fps / 2 > STEP_RATES_HZ
    overall = np.linalg.norm(spectra, axis=0)
    usual = STEP_RATES_HZ[overall.argmax()]
    # Seen at an angle, one step looks longer than the other, and the stride's beat is the stronger.
    doubled = overall * (np.abs(STEP_RATES_HZ / usual - 2) < 0.2)
    if doubled.max() > 0.35 * overall.max():
        usual = STEP_RATES_HZ[doubled.argmax()]
    return STEP_RATES_HZ[(spectra * (np.abs(STEP_RATES_HZ / usual - 1) < 0.25)).argmax(axis=1)]


def _step_phase(legs: _Legs, steps_per_tick: float) -> np.ndarray:
    """Steps taken by each frame: whole numbers where the spread peaks."""
    signal = legs.signal()
    beat = steps_per_tick * np.arange(len(signal))
    # Demodulating follows a pace that drifts, and bridges missing frames.
    turned = signal * np.exp(-2j * np.pi * beat)
    drift = ndimage.gaussian_filter1d(turned, 0.8 / steps_per_tick, mode="constant")
    return (beat + np.unwrap(np.angle(drift)) / (2 * np.pi))[legs.ticks]


def _cycles(silhouettes: Silhouettes, legs: _Legs, phase: np.ndarray) -> Iterator[SilhouetteCycle]:
    step = int(np.ceil(phase[0] - OVERHANG))
    while step + 2 <= phase[-1] + OVERHANG:
        inside = np.flatnonzero((phase >= step) & (phase < step + 2))
        if not (duration := _stride_ticks(phase[inside], legs.spread[inside], legs.ticks[inside])):
            step += 1
            continue
        frames = legs.frames[inside]
        wanted = np.linspace(step, step + 2, SILHOUETTE_CYCLE_FRAMES, endpoint=False)
        lags = np.abs((phase[inside] - wanted[:, None] + 1) % 2 - 1)
        labels = silhouettes.labels[frames[lags.argmin(axis=1)]]
        side = None if silhouettes.derived else _leading_side(labels)
        if side == "right":
            labels = np.roll(labels, SILHOUETTE_CYCLE_FRAMES // 2, axis=0)
        start, stop = int(frames[0]), int(frames[-1]) + 1
        yield SilhouetteCycle(start, stop, side, duration / silhouettes.fps, labels)
        step += 2


def _stride_ticks(phase: np.ndarray, spread: np.ndarray, ticks: np.ndarray) -> float | None:
    """The length of two steps, or None where these frames are too few or show no walking."""
    if len(phase) < MIN_FRAMES:
        return None
    unevenness = np.c_[np.ones(len(phase)), np.cos(np.pi * phase), np.sin(np.pi * phase)]
    swing = spread - unevenness @ np.linalg.lstsq(unevenness, spread)[0]
    if swing.std() < MIN_SWING or np.corrcoef(swing, np.cos(2 * np.pi * phase))[0, 1] < MIN_RHYTHM:
        return None
    duration = float(2 / np.polyfit(ticks - ticks[0], phase, 1)[0])
    return duration if len(phase) >= MIN_COVERAGE * duration > 0 else None


def _leading_side(labels: np.ndarray) -> str:
    """The leg that is further ahead at the cycle's start than half way through it."""
    ahead = np.arange(WIDTH) - WIDTH / 2
    left, right = ((labels == LABELS[f"{side}_lower_leg"]) for side in ("left", "right"))
    lead = (left.sum(axis=1) - right.sum(axis=1)) @ ahead
    return "left" if lead @ np.cos(np.linspace(0, 2 * np.pi, len(lead), False)) >= 0 else "right"
