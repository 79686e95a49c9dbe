"""What our own CSV and NPZ share."""

import math
from collections.abc import Sequence

import numpy as np

from gait_core.errors import GaitError
from gait_core.formats.capture import Capture
from gait_core.motion import LabelledEvent, Note
from gait_core.skeletons import LANDMARKS, Skeleton

VERSION = 1


def check_version(version: int) -> None:
    if version > VERSION:
        raise GaitError("it was written by a newer Gait Portal: upgrade to read it")


def exported_capture(
    positions: np.ndarray,
    skeleton: Skeleton,
    fps: float,
    confidence: np.ndarray | None,
    sensor_position: np.ndarray | None,
    body: str,
    notes: Sequence[Note],
    events: Sequence[LabelledEvent],
    clock_s: float | None,
) -> Capture:
    """A capture that cleaning leaves alone. Its parts are checked, as anyone may have edited it."""
    joints = range(len(skeleton.joints))
    for is_sound, part in (
        (len(set(skeleton.joints)) == len(joints), "joint names"),
        (all(type(j) is int and j in joints for bone in skeleton.bones for j in bone), "bones"),
        (_are_sound_landmarks(skeleton), "landmarks"),
        (confidence is None or confidence.shape == positions.shape[:2], "confidences"),
        (sensor_position is None or sensor_position.shape == (3,), "sensor coordinates"),
        (all(map(_is_sound_note, notes)), "notes"),
        (all(math.isfinite(event.time_s) for event in events), "events"),
    ):
        if not is_sound:
            raise GaitError(f"its {part} are not valid")
    return Capture(
        positions,
        skeleton,
        fps,
        confidence=None if confidence is None else confidence.astype(np.float32, copy=False),
        sensor_position=None if sensor_position is None else sensor_position.astype(float),
        is_clean=True,
        body=body,
        notes=tuple(notes),
        labelled_events=tuple(events),
        clock_s=None if clock_s is None else float(clock_s),
    )


def _are_sound_landmarks(skeleton: Skeleton) -> bool:
    return all(
        landmark in LANDMARKS
        and weights.keys() <= set(skeleton.joints)
        and math.isclose(sum(weights.values()), 1, abs_tol=1e-3)
        for landmark, weights in skeleton.landmarks.items()
    )


def _is_sound_note(note: Note) -> bool:
    is_text = isinstance(note.topic, str) and isinstance(note.text, str)
    return is_text and note.level in ("assumed", "repaired", "warning")
