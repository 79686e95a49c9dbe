"""From stretches of a recording to samples that ignore where and which way the person went."""

import numpy as np

from gait_core.cycles.cycle import CYCLE_FRAMES, Cycle
from gait_core.cycles.legs import Legs
from gait_core.motion import Motion
from gait_core.signals.filters import bridge_gaps
from gait_core.signals.resampling import sample_at
from gait_core.skeletons import SIDES


def normalise_strides(
    motion: Motion, legs: Legs, strikes: np.ndarray, sides: np.ndarray
) -> list[Cycle]:
    """`strikes` is (strides, 3): the frames of one foot's strike, the other's, and its next."""
    first, middle, last = strikes.T[:, :, None]
    left_strike = np.where(sides[:, None], middle, first) - first
    elapsed = left_strike + (last - first) * (np.arange(CYCLE_FRAMES) / CYCLE_FRAMES)
    poses, views = body_poses(motion, legs, first + elapsed % (last - first))
    return [
        Cycle(
            round(start),
            round(stop),
            SIDES[side],
            (stop - start) / motion.fps,
            pose,
            motion.skeleton,
            view,
        )
        for (start, _, stop), side, pose, view in zip(
            strikes.tolist(), sides, poses, views, strict=True
        )
    ]


def body_poses(
    motion: Motion, legs: Legs, frames: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray | None]]:
    """Poses at (samples, length) frames, and the way from each sample's pelvis to the sensor."""
    heading = sample_at(legs.heading, frames)
    heading /= np.abs(heading) + 1e-12
    turn = np.zeros((*frames.shape, 3, 3), np.float32)
    turn[..., 0, 0] = turn[..., 2, 2] = heading.real
    turn[..., 0, 2], turn[..., 2, 0], turn[..., 1, 1] = heading.imag, -heading.imag, 1
    pelvis = sample_at(legs.pelvis, frames)[:, :, None]
    poses = sample_at(motion.positions, frames)
    poses -= pelvis
    poses = poses @ turn
    if not np.isfinite(poses).all():
        poses = _whole_or_missing(poses)
    if motion.sensor_position is None:
        return poses, [None] * len(poses)
    views = ((motion.sensor_position - pelvis) @ turn).mean(axis=(1, 2), dtype=np.float32)
    return poses, list(views)


def _whole_or_missing(poses: np.ndarray) -> np.ndarray:
    """Bridge a joint that is seen in half of a sample or more, and drop it otherwise."""
    seen = np.isfinite(poses).all(axis=3, keepdims=True)
    poses = np.where(seen & (seen.mean(axis=1, keepdims=True) >= 0.5), poses, np.nan)
    return np.ascontiguousarray(np.moveaxis(bridge_gaps(np.moveaxis(poses, 1, -1)), -1, 1))
