"""Which way is up, from the posture of the body."""

from dataclasses import replace

import numpy as np

from gait_core.cleaning.body import lengths, limbs, sample, typical
from gait_core.motion import Motion

# For each up axis, the rotation that makes it Y. None of them mirrors.
UP_AXES = {
    "y": np.eye(3),
    "z": np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]]),
    "x": np.array([[0, -1, 0], [1, 0, 0], [0, 0, 1]]),
    "-y": np.diag([-1, -1, 1]),
    "-z": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "-x": np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 1]]),
}
_UPS = np.array([rotation[1] for rotation in UP_AXES.values()], np.float32)
_UPRIGHT_COSINE = 0.75
_FLOOR_MARGIN_M = 0.2


def moved(motion: Motion, rotation: np.ndarray, lift_m: float = 0.0) -> Motion:
    """Rotate the body and its sensor about the origin, then raise them."""
    points = motion.positions.reshape(-1, 3) @ rotation.T.astype(np.float32)
    points[:, 1] += lift_m
    sensor = motion.sensor_position
    return replace(
        motion,
        positions=points.reshape(motion.positions.shape),
        sensor_position=None if sensor is None else rotation @ sensor + (0, lift_m, 0),
    )


def find_up_axis(motion: Motion, usual: str | None) -> str:
    """The format's `usual` axis, unless the body's posture denies it."""
    frames = sample(motion)
    names = list(UP_AXES)
    directions = _body_directions(motion, frames)
    if not len(directions):
        return usual or "y"
    cosines = directions @ _UPS.T
    best = int(cosines.mean(axis=0).argmax())
    if usual is None or names[best] == usual:
        return names[best]
    # Someone who lies or crawls is upright now and then, or is on the floor of the usual axis.
    lowest = np.fmin.reduce(frames @ _UPS[[names.index(usual), best]].T, axis=1)
    on_usual_floor, on_best_floor = (abs(typical(low)) < _FLOOR_MARGIN_M for low in lowest.T)
    is_ever_upright = (cosines[:, names.index(usual)] > _UPRIGHT_COSINE).mean() > 0.05
    return usual if is_ever_upright or (on_usual_floor and not on_best_floor) else names[best]


def _body_directions(motion: Motion, frames: np.ndarray) -> np.ndarray:
    """Unit vectors up the body, along the longest stretch of it that is known."""
    for parts in (("ankle", "shoulder"), ("ankle", "hip"), ("ankle", "knee"), ("hip", "shoulder")):
        low, high = limbs(motion, frames, *parts)
        vectors = (high - low).reshape(-1, 3)
        vectors = vectors[lengths(vectors) > 0]
        if len(vectors):
            return vectors / lengths(vectors)[:, None]
    return np.empty((0, 3))
