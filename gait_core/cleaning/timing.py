"""A steady frame rate, from a device's own clock."""

from dataclasses import replace

import numpy as np

from gait_core.errors import GaitError
from gait_core.formats.capture import Capture, check_size
from gait_core.motion import Note

_USUAL_FPS = 30.0
_SENSOR_RATES = (30.0, 15.0)
_HOLE = 1.75  # frames: a longer step has lost one
_JITTER = 0.3  # of a frame: a time stamp this near its place is left there
_LONGEST_PAUSE_S = 60.0
_MOST_GROWTH = 50
_CLOCK_RESET_S = 1.0
_CLOCK_PERIODS_S = (60, 3600, 86_400)  # some logs keep only the seconds, minutes or time of day


def at_a_steady_rate(capture: Capture, chosen_fps: float | None = None) -> Capture:
    """Resample on device time. A `chosen_fps` replaces the clock, except for its lost frames."""
    if capture.times_s is not None and np.isfinite(capture.times_s).any():
        capture = replace(capture, clock_s=float(capture.times_s[np.isfinite(capture.times_s)][0]))
    if chosen_fps is not None:
        kept = tuple(note for note in capture.notes if note.topic != "fps")
        return replace(_with_holes(capture), fps=float(chosen_fps), times_s=None, notes=kept)
    if capture.times_s is None or len(capture.times_s) < 2:
        if capture.fps is not None:
            return capture
        note = Note("fps", f"The file has no time stamps, so {_USUAL_FPS:g} Hz is assumed.")
        return replace(capture, fps=_USUAL_FPS, notes=(*capture.notes, note))

    times_s, frames, notes = _in_order(capture.times_s)
    fps = _rate(times_s)
    if len(capture.positions) == len(frames) and _is_steady(times_s * fps):
        capture = _take(capture, frames)
    else:
        fps = _usual_rate_near(fps)
        count = round(times_s[-1] * fps) + 1
        if count > _MOST_GROWTH * len(frames) + _LONGEST_PAUSE_S * _USUAL_FPS:
            raise GaitError("its time stamps are too uneven to resample: give its frame rate")
        check_size(count, len(capture.skeleton.joints))
        capture = _blend(_take(capture, frames), _places(times_s, fps, count))
        text = f"The frames came at uneven times, and are resampled to {fps:g} Hz."
        notes.append(Note("fps", text, "repaired"))
    return replace(capture, fps=fps, times_s=None, notes=(*capture.notes, *notes))


def _with_holes(capture: Capture) -> Capture:
    """Put back, as missing, the frames that an otherwise even clock shows to be lost."""
    steps = np.diff(capture.times_s) if capture.times_s is not None else np.empty(0)
    if not len(steps) or not (steps > 0).all():
        return capture
    steps = steps / np.median(steps)
    is_even = (np.abs(steps - steps.round()) < _JITTER).mean() > 0.9
    if not is_even or steps.max() < _HOLE or steps.sum() > _MOST_GROWTH * len(steps):
        return capture
    frames = np.cumsum([0, *np.where(steps > _HOLE, steps.round(), 1)]).astype(int)
    check_size(frames[-1] + 1, len(capture.skeleton.joints))
    places = np.full(frames[-1] + 1, np.nan)
    places[frames] = np.arange(len(frames))
    return _blend(capture, places)


def _in_order(times_s: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[Note]]:
    """Rising times from 0, and the frame that has each."""
    frames = np.flatnonzero(np.isfinite(times_s))
    steps = np.diff(times_s[frames], prepend=times_s[frames[:1]])
    for period_s in _CLOCK_PERIODS_S:
        steps[(steps > -period_s) & (steps < _CLOCK_RESET_S - period_s)] += period_s
    notes = []
    if (is_break := (steps < -_CLOCK_RESET_S) | (steps > _LONGEST_PAUSE_S)).any():
        steps[is_break] = _CLOCK_RESET_S
        text = f"The clock jumps {is_break.sum()} times. Each jump is shown as a gap of a second."
        notes.append(Note("fps", text, "repaired"))
    rising, firsts = np.unique(np.cumsum(steps), return_index=True)
    if len(rising) < 2:
        raise GaitError("its time stamps do not advance: give its frame rate")
    if lost := len(times_s) - len(rising):
        text = f"{lost:,} frames have no time stamp of their own, and are left out."
        notes.append(Note("frames", text, "repaired"))
    return rising - rising[0], frames[firsts], notes


def _rate(times_s: np.ndarray) -> float:
    """The rate between holes, as a whole number where it is near one."""
    steps = np.diff(times_s)
    usual = np.sort(steps)[(len(steps) - 1) // 2]
    fps = float(1 / steps[steps < _HOLE * usual].mean())
    if not fps < 100_000:
        raise GaitError("its time stamps are too close together: give its frame rate")
    is_whole = abs(round(fps) - fps) * times_s[-1] < _JITTER and abs(round(fps) - fps) < 0.01 * fps
    return float(round(fps)) if is_whole else fps


def _usual_rate_near(fps: float) -> float:
    return next(
        (rate for rate in _SENSOR_RATES if abs(fps / rate - 1) < 0.15), float(round(fps)) or fps
    )


def _is_steady(frame_times: np.ndarray) -> bool:
    return bool(np.ptp(frame_times - np.arange(len(frame_times))) < 2 * _JITTER)


def _places(times_s: np.ndarray, fps: float, count: int) -> np.ndarray:
    """Where each steady frame falls among the recorded ones; NaN within a hole."""
    steady_s = np.arange(count) / fps
    place = np.interp(steady_s, times_s, np.arange(len(times_s)))
    nearest = place.round().astype(int)
    is_hole = np.diff(times_s, append=times_s[-1]) * fps > _HOLE
    is_near = np.abs(times_s[nearest] - steady_s) * fps < 0.5
    return np.where(is_hole[place.astype(int)], np.where(is_near, nearest, np.nan), place)


def _take(capture: Capture, frames: np.ndarray) -> Capture:
    confidence = None if capture.confidence is None else capture.confidence[frames]
    return replace(capture, positions=capture.positions[frames], confidence=confidence)


def _blend(capture: Capture, place: np.ndarray) -> Capture:
    known = np.nan_to_num(place).round(3)
    before, after = (_take(capture, edge(known).astype(int)) for edge in (np.floor, np.ceil))
    share = np.where(np.isnan(place), np.nan, known % 1).astype(np.float32)[:, None, None]
    positions = before.positions + share * (after.positions - before.positions)
    if before.confidence is None or after.confidence is None:
        return replace(capture, positions=positions)
    confidence = np.minimum(before.confidence, after.confidence)
    return replace(capture, positions=positions, confidence=confidence)
