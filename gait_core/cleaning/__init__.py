"""From what was recorded to a `Motion`. Nothing here smooths a path or stretches a bone."""

from dataclasses import replace

import numpy as np

from gait_core.cleaning.gaps import fill_gaps
from gait_core.cleaning.timing import at_a_steady_rate
from gait_core.cleaning.units import UNITS, to_metres
from gait_core.cleaning.upright import UP_AXES, stand_up
from gait_core.errors import GaitError
from gait_core.formats.capture import Capture, origin_as_missing
from gait_core.motion import NO_OVERRIDES, Motion, Note, Overrides
from gait_core.skeletons import SIDES, remap

__all__ = ["UNITS", "UP_AXES", "Capture", "clean"]

_LEGS = [f"{side}_{part}" for side in SIDES for part in ("hip", "knee", "ankle")]


def clean(capture: Capture, overrides: Overrides = NO_OVERRIDES) -> Motion:
    """Make a file's or a live sensor's frames steady, metric, upright and the right way round."""
    _check(overrides)
    motion = _as_motion(capture, overrides)
    if capture.is_clean:
        motion = to_metres(motion, None, overrides.unit) if overrides.unit else motion
        return stand_up(motion, None, overrides.up_axis or "y")
    stated_unit = capture.unit if capture.unit in UNITS else None
    motion = to_metres(motion, stated_unit, overrides.unit)
    motion = stand_up(motion, capture.up_axis, overrides.up_axis)
    return fill_gaps(motion)


def _check(overrides: Overrides) -> None:
    for name, value, choices in (
        ("unit", overrides.unit, UNITS),
        ("up axis", overrides.up_axis, UP_AXES),
    ):
        if value is not None and value not in choices:
            raise GaitError(f"the {name} must be one of {', '.join(choices)}, not {value!r}")


def _as_motion(capture: Capture, overrides: Overrides) -> Motion:
    positions = np.asarray(capture.positions, np.float32)
    if capture.depth_sensor:
        positions = origin_as_missing(positions)
    if capture.confidence is not None and not capture.is_clean:
        positions = np.where(capture.confidence[..., None] > 0, positions, np.float32("nan"))
    capture = at_a_steady_rate(replace(capture, positions=positions), overrides.fps)
    assert capture.fps is not None
    skeleton = remap(capture.skeleton, overrides.mapping) if overrides.mapping else capture.skeleton
    motion = Motion(
        capture.positions,
        skeleton,
        capture.fps,
        capture.confidence,
        capture.sensor_position,
        capture.body,
        capture.notes,
        capture.labelled_events,
    )
    if capture.is_clean and not overrides.mapping:
        return motion
    motion = replace(motion, notes=tuple(n for n in motion.notes if not _asks_for_a_mapping(n)))
    if lacking := [name.replace("_", " ") for name in _LEGS if name not in skeleton.landmarks]:
        text = f"No joint is known to be the {', '.join(lacking)}. Map them to find gait cycles."
        motion = motion.noting(Note("mapping", text, "warning"))
    return motion


def _asks_for_a_mapping(note: Note) -> bool:
    return (note.topic, note.level) == ("mapping", "warning")
