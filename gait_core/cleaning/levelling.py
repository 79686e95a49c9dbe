"""A depth sensor's tilt and height, taken out so that the floor is Y = 0."""

import numpy as np

from gait_core.cleaning.body import lengths, limbs, sample, typical
from gait_core.cleaning.upright import moved
from gait_core.motion import Motion, Note

_SAMPLE_FRAMES = 300
_LEAST_TRAVEL_M = 1.4  # over less, the rise and fall of the feet hides the slope
_LEAST_TILT_DEG, _MOST_TILT_DEG = 1.0, 40.0
_LEAST_LEAN_DEG = 4.0  # people themselves lean by less
_STEEP_LEAN_DEG = 12.0  # more than any walker has from head to foot
_AGREEMENT_DEG = 2.5
_MOST_SCATTER_M = 0.04
_TREAD_S = 0.2
_MOST_SLIDE = 0.5  # of the slower foot, against the hips
_FOOT_HEIGHT_M = 0.03
_LEAST_LIFT_M = 0.1


def level(motion: Motion, floor_plane: np.ndarray | None = None) -> Motion:
    """Level by the sensor's `floor_plane` (a, b, c, d) or, without one, by where the feet tread."""
    normal, lift_m, evidence = _stated_floor(floor_plane) or (_floor_normal(motion), None, "body")
    tilt_deg = np.degrees(np.arccos(normal[1]))
    is_tilted = (_LEAST_TILT_DEG if lift_m is None else 0.05) < tilt_deg < _MOST_TILT_DEG
    rotation = _onto_y(normal) if is_tilted else np.eye(3)
    if is_tilted:
        text = f"A tilt of {tilt_deg:.1f} degrees is levelled, going by the {evidence}."
        motion = motion.noting(Note("levelling", text, "repaired"))
    if lift_m is None:
        feet = limbs(motion, sample(motion), "foot", "ankle") @ rotation[1]
        lift_m = _FOOT_HEIGHT_M - typical(np.fmin.reduce(feet, axis=(0, 2)))
        lift_m = lift_m if abs(lift_m) > _LEAST_LIFT_M else 0.0
    return moved(motion, rotation, lift_m) if is_tilted or lift_m else motion


def _stated_floor(plane: np.ndarray | None) -> tuple[np.ndarray, float | None, str] | None:
    if plane is None or not np.isfinite(plane).all() or not plane[1]:
        return None  # a Kinect gives zeros until it has seen the floor
    plane = plane / np.linalg.norm(plane[:3]) * np.sign(plane[1])
    return plane[:3], float(plane[3]) or None, "sensor's floor plane"


def _floor_normal(motion: Motion) -> np.ndarray:
    """Along a walk, from the slope of the treads; across it, or on the spot, from the lean."""
    frames = sample(motion, _SAMPLE_FRAMES)
    body = limbs(motion, frames, "ankle", "hip", "shoulder")
    is_seen = np.isfinite(body[:2]).all(axis=(0, 2, 3))
    ankles, hips, shoulders = body if is_seen.all() else body[:, is_seen]
    if len(ankles) < 10:
        return np.array([0.0, 1.0, 0.0])
    path = (hips[:, 0, ::2] + hips[:, 1, ::2]) / 2
    path = path - path.mean(axis=0)
    directions = np.linalg.eigh(path.T @ path)[1].T
    along, margin = np.sort(path @ directions.T, axis=0), len(path) // 20
    is_travelled = along[-1 - margin] - along[margin] > _LEAST_TRAVEL_M
    slopes = np.zeros(2)
    if is_travelled.any() and _are_feet_planted(motion):
        feet, trunk = (_slopes(pair, directions[is_travelled]) for pair in (ankles, hips))
        # Feet that leave the view are guessed badly, so the hips must bear them out.
        is_borne_out = np.abs(feet - trunk) < np.tan(np.radians(_AGREEMENT_DEG))
        slopes[is_travelled] = np.where(is_borne_out, feet, np.median([feet, trunk, 0 * feet], 0))
        lean = (shoulders - ankles).mean(axis=1)
        for index in np.flatnonzero(~is_travelled):
            across = -typical(lean[:, ::2] @ directions[index] / lean[:, 1])
            slopes[index] = across if abs(across) > np.tan(np.radians(_LEAST_LEAN_DEG)) else 0
    elif (upright := _steep_lean(ankles, hips, shoulders)) is not None:
        return upright
    rise_x, rise_z = slopes @ directions
    normal = np.array([-rise_x, 1.0, -rise_z])
    return normal / lengths(normal)


def _steep_lean(ankles: np.ndarray, hips: np.ndarray, shoulders: np.ndarray) -> np.ndarray | None:
    """The direction of a straight body that would fall over if the sensor were level."""
    paths = np.sort([(part[:, 0] + part[:, 1]).T for part in (hips - ankles, shoulders - hips)])
    if np.isnan(paths[..., -1]).any():
        return None
    parts = paths[..., len(hips) // 2] + paths[..., (len(hips) - 1) // 2]  # along the median
    legs, trunk = parts / lengths(parts)[:, None]
    steep = np.cos(np.radians(_STEEP_LEAN_DEG))
    if not max(legs[1], trunk[1]) < steep < legs @ trunk:
        return None
    return (legs + trunk) / lengths(legs + trunk)


def _are_feet_planted(motion: Motion) -> bool:
    """They slide on a treadmill, and under a sensor that turns to follow the walker."""
    moments = motion.positions[:: max(1, round(_TREAD_S * motion.fps))]
    ankles, hips = lengths(np.diff(limbs(motion, moments, "ankle", "hip"), axis=1)).min(axis=2)
    is_moving = hips > typical(hips)
    return typical(ankles[is_moving] / hips[is_moving]) < _MOST_SLIDE


def _slopes(pair: np.ndarray, directions: np.ndarray) -> np.ndarray:
    """Fit a plane to the lower of a pair of joints in each frame; level if they lie on none."""
    terms = np.concatenate([pair[..., ::2] @ directions.T, np.ones((len(pair), 2, 1))], axis=2)
    heights, frames = pair[..., 1], np.arange(len(pair))
    fit, weights = np.zeros(terms.shape[2]), np.ones(len(pair))
    for _ in range(6):
        lower = frames, (heights - terms @ fit).argmin(axis=1)
        fit = np.linalg.lstsq(terms[lower] * weights[:, None], heights[lower] * weights)[0]
        misses = np.abs(heights[lower] - terms[lower] @ fit)
        scatter = max(typical(misses), 0.002)
        weights = 1 / np.hypot(1, misses / (2 * scatter))
    return fit[:-1] if scatter < _MOST_SCATTER_M else np.zeros(len(directions))


def _onto_y(normal: np.ndarray) -> np.ndarray:
    """The smallest rotation that turns a unit vector to Y."""
    x, y, z = normal
    cross = np.array([[0, -x, 0], [x, 0, z], [0, -z, 0]])
    return np.eye(3) + cross + cross @ cross / (1 + y)
