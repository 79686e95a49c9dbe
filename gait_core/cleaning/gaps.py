"""Short gaps, bridged and marked."""

from dataclasses import replace

import numpy as np

from gait_core.motion import Motion, Note

LONGEST_FILLED_GAP_S = 0.2
INFERRED = 0.5


def fill_gaps(motion: Motion) -> Motion:
    """Bridge each joint's short gaps with a straight line, and mark those points as inferred."""
    is_missing = np.isnan(motion.positions[..., 0])
    if not is_missing.any():
        return motion
    positions = motion.positions.copy()
    confidence = np.ones(is_missing.shape, np.float32)
    if motion.confidence is not None:
        confidence[:] = motion.confidence
    confidence[is_missing] = 0
    filled = 0
    for joint in np.flatnonzero(is_missing.any(axis=0) & ~is_missing.all(axis=0)):
        seen, gaps = np.flatnonzero(~is_missing[:, joint]), np.flatnonzero(is_missing[:, joint])
        gap_frames = np.diff(seen, prepend=-np.inf, append=np.inf)[np.searchsorted(seen, gaps)] - 1
        short = gaps[gap_frames <= LONGEST_FILLED_GAP_S * motion.fps]
        for axis in range(3):
            positions[short, joint, axis] = np.interp(short, seen, positions[seen, joint, axis])
        confidence[short, joint] = INFERRED
        filled += len(short)
    motion = replace(motion, positions=positions, confidence=confidence)
    if not filled:
        return motion
    text = f"{filled:,} missing points, in gaps of up to {LONGEST_FILLED_GAP_S:g} s, are filled in."
    return motion.noting(Note("gaps", text, "repaired"))
