"""From what was recorded to a `Motion`. Nothing here smooths a path or stretches a bone."""

import numpy as np

from gait_core.cleaning.units import UNITS, to_metres
from gait_core.cleaning.upright import UP_AXES, stand_up
from gait_core.formats import Capture
from gait_core.motion import Motion, Overrides

__all__ = ["UNITS", "UP_AXES", "Capture", "clean"]


def clean(capture: Capture, overrides: Overrides = Overrides()) -> Motion:  # noqa: B008
    fps = overrides.fps or capture.fps or 30.0
    sensor = np.zeros(3) if capture.depth_sensor else None
    positions = capture.positions.astype(np.float32, copy=False)
    motion = Motion(positions, capture.skeleton, fps, None, sensor, capture.body, capture.notes)
    motion = to_metres(motion, capture.unit, overrides.unit)
    return stand_up(motion, capture.up_axis, overrides.up_axis)
