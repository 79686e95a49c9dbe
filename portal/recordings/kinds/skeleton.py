"""Skeleton recordings, stored so that a window of frames is read without the rest."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import numpy as np

from gait_core import cycles as gait
from gait_core import formats
from gait_core.cycles import Cycle, FootEvent
from gait_core.motion import Motion, Note, Overrides
from gait_core.reading import read_bytes
from gait_core.skeletons import LANDMARKS, Skeleton
from portal.recordings.kinds.analysis import Analysis
from portal.studies import files

if TYPE_CHECKING:
    from portal.recordings.models import Recording

UNLIKE_EXEMPLAR = "It is too unlike the study's exemplar cycle."


def read(path: str, data: bytes, skeleton: bytes | None, overrides: Overrides) -> list[Motion]:
    return read_bytes(path, data, skeleton=skeleton, overrides=overrides)


def analyse(motion: Motion, exemplar: tuple[Cycle, float | None] | None = None) -> Analysis:
    found = gait.analyse_gait(motion)
    cycles = _resembling(found.cycles, *exemplar) if exemplar else found.cycles
    unlike = [
        gait.RejectedCycle(cycle.start, cycle.stop, cycle.side or "", UNLIKE_EXEMPLAR)
        for cycle in set(found.cycles).difference(cycles)
    ]
    frames = {"positions": motion.positions, "confidence": motion.confidence}
    arrays = files.prefixed("frames/", frames) | files.prefixed(
        "cycles/", gait.cycles_to_arrays(cycles)
    )
    facts = {
        "skeleton": vars(motion.skeleton),
        "sensor_position": motion.sensor_position,
        "events": found.events,
        "rejected": sorted([*found.rejected, *unlike], key=lambda candidate: candidate.start),
    }
    fingerprint = gait.walk_fingerprint(motion, found.legs)
    return Analysis(
        kind="skeleton",
        body=motion.body,
        fps=motion.fps,
        frame_count=motion.frame_count,
        cycles=[(cycle.start, cycle.stop) for cycle in cycles],
        no_cycles_reason="" if cycles else found.reason or "No cycle resembles the exemplar.",
        notes=[*motion.notes, *found.notes],
        data=files.pack_arrays(arrays, facts),
        fingerprint=b"" if fingerprint is None else fingerprint.astype("<f4").tobytes(),
    )


def _resembling(cycles: Sequence[Cycle], exemplar: Cycle, limit: float | None) -> list[Cycle]:
    threshold = {} if limit is None else {"threshold": limit}
    return gait.filter_by_exemplar(cycles, exemplar, **threshold)


def load_frames(recording: Recording, window: slice | None = None) -> Motion:
    arrays, facts = files.read_arrays(recording.data, "frames/", window)
    sensor = facts["sensor_position"]
    return Motion(
        arrays["positions"],
        Skeleton.from_json(facts["skeleton"]),
        recording.fps,
        confidence=arrays.get("confidence"),
        sensor_position=None if sensor is None else np.array(sensor, np.float32),
        body=recording.body,
        notes=tuple(Note(**note) for note in recording.notes),
    )


def load_cycles(recording: Recording) -> list[Cycle]:
    arrays, facts = files.read_arrays(recording.data, "cycles/")
    return gait.cycles_from_arrays(arrays, Skeleton.from_json(facts["skeleton"]))


def _load_gait(recording: Recording) -> tuple[Motion, list[Cycle], list[FootEvent], dict[str, Any]]:
    _, facts = files.read_arrays(recording.data, "none/")
    cycles = [c for c in load_cycles(recording) if not recording.excludes(c.start, c.stop)]
    return load_frames(recording), cycles, [FootEvent(**event) for event in facts["events"]], facts


def load_parameters(recording: Recording) -> list[gait.GaitParameter]:
    motion, cycles, events, _ = _load_gait(recording)
    return gait.gait_parameters(motion, cycles, events)


def describe_gait(recording: Recording) -> dict[str, Any]:
    motion, cycles, events, facts = _load_gait(recording)
    curves = gait.angle_curves(motion, cycles, events)
    return {
        **{name: facts[name] for name in ("skeleton", "events", "rejected")},
        "parameters": gait.gait_parameters(motion, cycles, events),
        "curves": {joint: asdict(curve) for joint, curve in curves.items()},
        "missing_curves": gait.missing_curves(motion, curves),
    }


def describe_frames(recording: Recording, start: int, count: int) -> dict[str, Any]:
    motion = load_frames(recording, slice(start, min(start + count, recording.frame_count)))
    return {
        "start": start,
        "fps": motion.fps,
        "positions": motion.positions.round(4),
        "confidence": motion.confidence,
        "angles": {joint: angle.round(1) for joint, angle in gait.joint_angles(motion).items()},
    }


def export(recording: Recording, form: str) -> bytes | str:
    return (formats.to_npz if form == "npz" else formats.to_csv)(load_frames(recording))


def stack_cycles(cycles: Sequence[Cycle]) -> dict[str, np.ndarray]:
    return {"landmarks": np.array(LANDMARKS), "positions": gait.stack_landmarks(cycles, LANDMARKS)}
