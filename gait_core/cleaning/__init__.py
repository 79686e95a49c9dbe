"""From what was recorded to a `Motion`. Nothing here smooths a path or stretches a bone."""

from dataclasses import replace

import numpy as np

from gait_core.cleaning.body import sample
from gait_core.cleaning.gaps import fill_gaps, without_absurd_points
from gait_core.cleaning.landmarks import with_mapping_notes
from gait_core.cleaning.levelling import level
from gait_core.cleaning.sides import repair_swaps, right_handed
from gait_core.cleaning.timing import at_a_steady_rate
from gait_core.cleaning.units import UNITS, to_metres
from gait_core.cleaning.upright import UP_AXES, find_up_axis, moved
from gait_core.errors import GaitError
from gait_core.formats.capture import Capture, check_names, origin_as_missing
from gait_core.motion import NO_OVERRIDES, Motion, Note, Overrides
from gait_core.skeletons import remap

__all__ = ["UNITS", "UP_AXES", "Capture", "clean"]

_LEAST_FPS, _MOST_FPS = 0.1, 20_000


@np.errstate(all="ignore")  # missing points are NaN, and absurd ones overflow
def clean(capture: Capture, overrides: Overrides = NO_OVERRIDES) -> Motion:
    """Make a file's or a live sensor's frames steady, metric, upright and the right way round."""
    _check(overrides)
    motion = _as_motion(capture, overrides)
    if capture.is_clean:
        motion = without_absurd_points(motion)
        motion = to_metres(motion, None, overrides.unit) if overrides.unit else motion
        return moved(motion, UP_AXES[overrides.up_axis]) if overrides.up_axis else motion
    motion = to_metres(motion, capture.unit if capture.unit in UNITS else None, overrides.unit)
    motion = without_absurd_points(motion)
    axis = overrides.up_axis or find_up_axis(motion, capture.up_axis)
    if not overrides.up_axis and (axis != "y" or capture.up_axis != "y"):
        motion = motion.noting(Note("up_axis", f"{axis.upper()} is taken to point up."))
    if capture.depth_sensor and motion.sensor_position is None and _is_sensors_view(motion, axis):
        motion = replace(motion, sensor_position=np.zeros(3))
    if axis != "y":
        motion = moved(motion, UP_AXES[axis])
    if not capture.depth_sensor:
        return fill_gaps(right_handed(motion))
    plane = capture.floor_plane
    if plane is not None:
        plane = np.append(UP_AXES[axis] @ plane[:3], plane[3])
    return fill_gaps(repair_swaps(level(motion, plane)))


def _is_sensors_view(motion: Motion, up_axis: str) -> bool:
    """Whether the coordinates are still the sensor's own, in which Z is depth."""
    return up_axis.endswith("y") and np.fmin.reduce(sample(motion)[..., 2], None) > 0


def _check(overrides: Overrides) -> None:
    for name, value, choices in (
        ("unit", overrides.unit, UNITS),
        ("up axis", overrides.up_axis, UP_AXES),
    ):
        if value is not None and value not in choices:
            raise GaitError(f"the {name} must be one of {', '.join(choices)}, not {value!r}")


def _as_motion(capture: Capture, overrides: Overrides) -> Motion:
    check_names(capture)
    positions = np.asarray(capture.positions, np.float32)
    if capture.depth_sensor:
        positions = origin_as_missing(positions)
    if capture.confidence is not None and not capture.is_clean:
        positions = np.where(capture.confidence[..., None] > 0, positions, np.float32("nan"))
    capture = at_a_steady_rate(replace(capture, positions=positions), overrides.fps)
    if capture.fps is None or not _LEAST_FPS <= capture.fps <= _MOST_FPS:
        raise GaitError(f"its frame rate must be from {_LEAST_FPS:g} to {_MOST_FPS:,} Hz")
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
        capture.clock_s,
    )
    return motion if capture.is_clean and not overrides.mapping else with_mapping_notes(motion)
