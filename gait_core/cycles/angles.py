"""Hip, knee and ankle flexion, in the plane of walking."""

from collections.abc import Container, Sequence
from dataclasses import dataclass

import numpy as np

from gait_core.cycles.analysis import FootEvent
from gait_core.cycles.legs import Legs, follow_legs, on_floor
from gait_core.cycles.timing import Span, time_cycles
from gait_core.motion import Motion
from gait_core.signals.resampling import sample_at
from gait_core.skeletons import SIDES

_PERCENTS = np.linspace(0, 1 - 1e-9, 101)  # stops short, since a whole cycle wraps to its start


@dataclass(frozen=True, eq=False)
class AngleCurve:
    """Degrees at 0 to 100% of the cycle, from the strike of the joint's own side."""

    mean: np.ndarray
    spread: np.ndarray  # the standard deviation between cycles
    count: int


def joint_angles(motion: Motion) -> dict[str, np.ndarray]:
    """Degrees in each frame for "left_hip" to "right_ankle"; NaN where they cannot be had.

    The hip is the thigh ahead of the vertical, and the ankle is positive with the toes drawn up.
    """
    legs = follow_legs(motion)
    unknown = np.full((3, motion.frame_count), np.nan)
    return {
        f"{side}_{joint}": angle.astype(np.float32)
        for side in SIDES
        for joint, angle in zip(
            ("hip", "knee", "ankle"), _flexion(motion, legs, side) if legs else unknown, strict=True
        )
    }


def angle_curves(
    motion: Motion, cycles: Sequence[Span], events: Sequence[FootEvent]
) -> dict[str, AngleCurve]:
    """Each angle over these cycles. One that no cycle holds whole is left out."""
    frames = time_cycles(cycles, events, motion.fps).frames_at(_PERCENTS)
    curves = {}
    for name, angle in joint_angles(motion).items():
        samples = sample_at(angle, frames[SIDES.index(name.split("_")[0])])
        if len(samples := samples[np.isfinite(samples).all(axis=1)]):
            curves[name] = AngleCurve(samples.mean(axis=0), samples.std(axis=0), len(samples))
    return curves


def missing_curves(motion: Motion, curves: Container[str]) -> dict[str, str]:
    """Why a walk that has curves lacks an ankle's. Its hips and knees are never missing."""
    reasons = {}
    for side in SIDES:
        if f"{side}_ankle" in curves or f"{side}_knee" not in curves:
            continue
        ankle, toes = motion.landmarks([f"{side}_ankle", f"{side}_foot"]).transpose(1, 2, 0)
        guessed = np.isfinite(toes).any() and not _is_rigid(toes - ankle)
        reasons[f"{side}_ankle"] = (
            "The foot is tracked too loosely for an ankle angle: its length keeps changing."
            if guessed
            else "The foot is not seen through a whole cycle."
        )
    return reasons


def _flexion(motion: Motion, legs: Legs, side: str) -> np.ndarray:
    # In a side step the feet swing across the body, and only the knees tell the front.
    askew = np.abs(np.angle(legs.facing * legs.heading.conj(), deg=True)) > 60
    unturn = np.where(askew, np.exp(1j * np.angle(legs.facing)), legs.heading).conj()
    parts = [f"{side}_{part}" for part in ("hip", "knee", "ankle", "heel", "foot")]
    points = motion.landmarks(parts).T
    # Down + i forward, so that a segment's angle is how far it is swung ahead of hanging.
    hip, knee, ankle, heel, toes = (
        1j * (on_floor(points - legs.pelvis.T[:, None]) * unturn).real - points[1]
    )
    thigh, shank = knee - hip, ankle - knee
    if not _is_rigid(points[:, 4] - points[:, 2]):
        sole = toes * np.nan
    elif np.isfinite(heel).any():
        sole = (toes - heel) * -1j
    else:
        sole = (toes - ankle) * _flat_foot(toes - ankle, legs, SIDES.index(side)).conjugate()
    return np.angle([thigh, thigh * shank.conj(), sole * shank.conj()], deg=True)


def _is_rigid(instep: np.ndarray) -> bool:
    """Depth sensors guess the toes: their foot's length varies by over 10%, and markers' by 2%."""
    length_m = np.linalg.norm(instep, axis=0)
    length_m = length_m[np.isfinite(length_m)]
    return bool(len(length_m) and length_m.std() < 0.08 * length_m.mean())


def _flat_foot(instep: np.ndarray, legs: Legs, side: int) -> complex:
    """The slope from ankle to toes while the foot stands under the body; it differs by rig."""
    lowest = (1 - 2 * side) * legs.lift < 0.02
    standing = instep[lowest & (np.abs(legs.ankle_reach[side]) < 0.15) & np.isfinite(instep)]
    return np.exp(1j * np.median(np.angle(standing))) if len(standing) else complex(np.nan)
