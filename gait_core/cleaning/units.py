"""The unit of length, from the size of the body."""

from dataclasses import replace

import numpy as np

from gait_core.cleaning.body import lengths, limbs, sample, typical
from gait_core.motion import Motion, Note

UNITS = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "cmu": 0.0254 / 0.45}
_TITLES = {"m": "metres", "cm": "centimetres", "mm": "millimetres", "in": "inches"}

# From hip to ankle. The usual leg is a little short, so that a child in centimetres is not taken
# for an adult in inches.
_SHORTEST_LEG_M, _USUAL_LEG_M, _LONGEST_LEG_M = 0.22, 0.7, 1.3
_LONGEST_LEG_IN = 40  # more is a small child in centimetres


def to_metres(motion: Motion, stated: str | None, chosen: str | None = None) -> Motion:
    """Scale by the `chosen` unit, else the `stated` one if plausible, else the likeliest."""
    leg = _leg_length(motion)
    is_measured = leg > 0
    if not is_measured:  # a guess, good only to tell millimetres from metres
        frames = sample(motion)
        leg = typical(lengths(np.fmax.reduce(frames, 1) - np.fmin.reduce(frames, 1))) / 2
    unit = chosen or stated
    if not chosen and not (stated and (_is_plausible(leg, stated) or not is_measured)):
        may_be_inches = is_measured and leg < _LONGEST_LEG_IN
        candidates = UNITS if may_be_inches else ("m", "cm", "mm")
        size = leg if 0 < leg < np.inf else _USUAL_LEG_M
        unit = min(candidates, key=lambda name: abs(np.log(size * UNITS[name] / _USUAL_LEG_M)))
        if unit != stated:
            motion = motion.noting(_note(unit, stated))
    assert unit is not None
    if is_measured and not _is_plausible(leg, unit):
        text = f"The legs are {leg * UNITS[unit]:.3g} m long. Check the unit and the mapping."
        motion = motion.noting(Note("unit", text, "warning"))
    if unit == "m":
        return motion
    sensor = None if motion.sensor_position is None else motion.sensor_position * UNITS[unit]
    return replace(motion, positions=motion.positions * UNITS[unit], sensor_position=sensor)


def _is_plausible(leg: float, unit: str) -> bool:
    return _SHORTEST_LEG_M < leg * UNITS[unit] < _LONGEST_LEG_M


def _leg_length(motion: Motion) -> float:
    """Measured on the legs or, failing that, by proportion from a shank or an arm."""
    frames = sample(motion)
    for parts, legs_per_length in (
        (("hip", "knee", "ankle"), 1.0),
        (("knee", "ankle"), 2.0),
        (("shoulder", "elbow", "wrist"), 1.5),
    ):
        chain = limbs(motion, frames, *parts)
        if (length := typical(lengths(chain[1:] - chain[:-1]).sum(axis=0))) > 0:
            return length * legs_per_length
    return np.nan


def _note(unit: str, stated: str | None) -> Note:
    title = _TITLES.get(unit, "CMU units (5.6 cm)")
    if stated is None:
        return Note("unit", f"The file states no unit. The body's size suggests {title}.")
    text = f"Read as {title}, because the file's own unit gives no human size."
    return Note("unit", text, "repaired")
