"""Points that are missing or cannot be right, and short gaps bridged."""

from dataclasses import replace

import numpy as np

from gait_core.cleaning.body import lengths
from gait_core.motion import Motion, Note

LONGEST_FILLED_GAP_S = 0.25
_INFERRED = 0.5
_SLOPE_S = 0.03  # long enough to steady the speed at a gap's edge
_FARTHEST_M = 10_000.0


def without_absurd_points(motion: Motion) -> Motion:
    """Loggers sometimes write stray memory in place of a coordinate."""
    positions = motion.positions
    if max(np.fmax.reduce(positions, None), -np.fmin.reduce(positions, None)) < _FARTHEST_M:
        return motion
    is_absurd = (np.abs(positions) > _FARTHEST_M).any(axis=2)
    if not is_absurd.any():
        return motion
    text = f"{is_absurd.sum():,} points lie kilometres away, and count as missing."
    motion = replace(motion, positions=np.where(is_absurd[..., None], np.nan, positions))
    return motion.noting(Note("gaps", text, "repaired"))


def fill_gaps(motion: Motion) -> Motion:
    """Bridge each joint's short gaps, and mark those points as inferred."""
    if not np.isnan(motion.positions).any():
        return motion
    is_missing = np.isnan(lengths(motion.positions))
    positions = np.where(is_missing[..., None], np.nan, motion.positions)
    measured = np.float32(1) if motion.confidence is None else motion.confidence
    confidence = np.where(is_missing, 0, measured)

    # Each gap lies between two frames in which its joint is seen; the ends count as endless gaps.
    joints, edges = np.nonzero(np.diff(is_missing.T, axis=1, prepend=False, append=False))
    joints, before, after = joints[::2], edges[::2] - 1, edges[1::2]
    sizes = after - before - 1
    is_short = (
        (before >= 0) & (after < len(positions)) & (sizes <= LONGEST_FILLED_GAP_S * motion.fps)
    )
    sizes = sizes[is_short]
    joints, before, after = (np.repeat(a[is_short], sizes) for a in (joints, before, after))
    frames = before + 1 + np.arange(len(before)) - np.repeat(np.cumsum(sizes) - sizes, sizes)

    reach = max(1, round(_SLOPE_S * motion.fps))
    positions[frames, joints] = _bridge(positions, joints, before, frames, after, reach)
    confidence[frames, joints] = _INFERRED
    motion = replace(motion, positions=positions, confidence=confidence)
    if not len(frames):
        return motion
    text = f"{len(frames):,} points, in gaps of up to {LONGEST_FILLED_GAP_S:g} s, are filled in."
    return motion.noting(Note("gaps", text, "repaired"))


def _bridge(
    positions: np.ndarray,
    joints: np.ndarray,
    before: np.ndarray,
    frames: np.ndarray,
    after: np.ndarray,
    reach: int,
) -> np.ndarray:
    """A cubic that leaves and arrives at the joint's own speed, so that a swing keeps its arc."""
    span = (after - before)[:, None]
    share = (frames - before)[:, None] / span
    start, end = positions[before, joints], positions[after, joints]
    earlier = positions[np.maximum(before - reach, 0), joints]
    later = positions[np.minimum(after + reach, len(positions) - 1), joints]
    # How far each edge's speed departs from a straight line's; not at all where it is unknown.
    leaving = np.nan_to_num((start - earlier) * span / reach - (end - start))
    arriving = np.nan_to_num((later - end) * span / reach - (end - start))
    leaving[before < reach] = arriving[after + reach >= len(positions)] = 0
    bow = share * (1 - share) * ((1 - share) * leaving - share * arriving)
    return start + share * (end - start) + bow
