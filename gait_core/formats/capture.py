"""What a reader or a sensor hands to cleaning."""

from dataclasses import dataclass

import numpy as np

from gait_core.errors import GaitError
from gait_core.motion import LabelledEvent, Note
from gait_core.skeletons import Skeleton

MAX_FRAMES = 2_000_000
MAX_JOINTS = 1_000
MAX_POINTS = 50_000_000  # frames x joints: an hour of 115 joints at 120 Hz
MAX_BODIES = 1_000
MAX_NAME = 1_000  # characters; more is damage, and would not fit an exported NPZ


@dataclass(frozen=True, eq=False)
class Capture:
    """One body as it was recorded, with whatever its source states about it."""

    positions: np.ndarray  # (frames, joints, 3) in the source's unit and axes, NaN where missing
    skeleton: Skeleton
    fps: float | None = None  # needed unless there are `times_s`
    times_s: np.ndarray | None = None  # (frames,) on the device's clock
    confidence: np.ndarray | None = None  # as in `Motion`
    unit: str | None = None  # checked against body size
    up_axis: str | None = None  # checked against posture
    depth_sensor: bool = False  # may be tilted, and may mistake left for right
    sensor_position: np.ndarray | None = None  # (3,); for a depth sensor, the origin if plausible
    floor_plane: np.ndarray | None = None  # (a, b, c, d): ax + by + cz + d = 0, with d in metres
    is_clean: bool = False  # our own export, to be changed only by overrides
    body: str = ""
    notes: tuple[Note, ...] = ()
    labelled_events: tuple[LabelledEvent, ...] = ()
    clock_s: float | None = None  # as in `Motion`; taken from `times_s` where there are any


def check_size(frames: int, joints: int, bodies: int = 1) -> None:
    """Refuse a recording that is past the limits, before memory is spent on it."""
    for count, limit, what in (
        (frames, MAX_FRAMES, "frames"),
        (joints, MAX_JOINTS, "joints"),
        (frames * joints, MAX_POINTS, "points (frames times joints)"),
        (bodies, MAX_BODIES, "bodies"),
    ):
        if count > limit:
            raise GaitError(f"it has {count:,} {what}, and the limit is {limit:,}")
    if frames < 1 or joints < 1:
        raise GaitError("it holds no frames of motion")


def check_names(capture: Capture) -> None:
    name = max((capture.body, *capture.skeleton.joints), key=len)
    if len(name) > MAX_NAME:
        cause = f"has {len(name):,} characters, and the limit is {MAX_NAME:,}"
        raise GaitError(f"the name that begins {name[:20]!r} {cause}")


def origin_as_missing(positions: np.ndarray) -> np.ndarray:
    """Devices write (0, 0, 0) for a point that they did not see."""
    x, y, z = (positions[..., axis] for axis in range(3))
    is_missing = ((x == 0) & (y == 0) & (z == 0)) | ~np.isfinite(x + y + z)
    if is_missing.any():
        positions = positions.copy()
        positions[is_missing] = np.nan
    return positions


def check_stated_count(stated: float, frames: int) -> tuple[Note, ...]:
    """A note, if a header states another number of frames than there are."""
    if not stated >= 0 or stated == frames:
        return ()
    text = f"The header says {stated:,.0f} frames; all {frames:,} whole rows are used."
    return (Note("frames", text, "repaired"),)
