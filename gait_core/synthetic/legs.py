"""Feet that roll over fixed footprints, and legs that reach them."""

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator

from gait_core.synthetic.physique import Physique
from gait_core.synthetic.route import UP, Route, direction

# These curves run over a standard stride, from strike to strike, whose foot leaves at TOE_OFF.
TOE_OFF = 0.62
_PITCH_DEG = PchipInterpolator(
    [-0.13, -0.02, 0, 0.11, 0.30, 0.42, 0.52, 0.62, 0.67, 0.77, 0.87, 0.98, 1, 1.11],
    [-10, 20, 19, 0, 0, -8, -27, -64, -72, -48, -10, 20, 19, 0],
)
_KNEE_SHARE = PchipInterpolator([0, 0.14, 0.38, 0.5, 0.62], [0.35, 1, 0.45, 0.8, 2.4])
_TRAVEL = CubicSpline([TOE_OFF, 0.72, 0.85, 1], [0, 0.26, 0.72, 1], bc_type=((1, 0.8), (1, 0)))
_LIFT = PchipInterpolator([0, TOE_OFF, 0.7, 0.84, 0.94, 1], [0, 0, 1, 0.6, 0.5, 0])
_LEAD = 0.255  # of a stride: how far ahead of the pelvis the footprint's ankle lies at the strike


def standard_phase(body: Physique, phase: np.ndarray) -> np.ndarray:
    return np.interp(phase % 1, [0, body.stance_share, 1], [0, TOE_OFF, 1])


def foot_path(
    body: Physique, route: Route, phase: np.ndarray, side: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The ankle, the toes, and the foot's own standard phase. Side 0 is the left."""
    outward, offset = 1 - 2 * side, side * body.right_strike_phase
    own = standard_phase(body, phase - offset)
    strike = np.floor(phase - offset) + offset
    last_m, next_m = route.distance_m(strike + _LEAD), route.distance_m(strike + 1 + _LEAD)
    along_m = last_m + (next_m - last_m) * _TRAVEL(np.maximum(own, TOE_OFF))
    footprint = route.place(along_m, outward * body.step_width_m / 2)
    footprint[:, 1] = body.foot_lift_m * _LIFT(own)

    yaw = route.yaw(along_m) + outward * np.radians(body.toe_out_deg)
    pitch = np.radians(_PITCH_DEG(own))
    sole, instep = direction(yaw, pitch), direction(yaw, pitch + np.pi / 2)
    # The foot rocks on its heel while the toes are up, and on its toes while the heel is.
    pivot_m = np.where(pitch > 0, -0.4, 1)[:, None] * body.foot_m
    below_ankle = footprint + pivot_m * (direction(yaw) - sole)
    return below_ankle + 0.5 * body.foot_m * instep, below_ankle + body.foot_m * sole, own


def hip_height_m(
    body: Physique, hips: list[np.ndarray], ankles: list[np.ndarray], phases: list[np.ndarray]
) -> np.ndarray:
    """The height that bends the standing knee as people do, and leaves both feet in reach."""
    wanted, weights, limits = [], [], []
    for side, (hip, ankle, own) in enumerate(zip(hips, ankles, phases, strict=True)):
        thigh, shank = body.thigh_m[side], body.shank_m[side]
        bend = np.radians(body.knee_bend_deg * _KNEE_SHARE(np.minimum(own, TOE_OFF)))
        apart = ((hip - ankle)[:, ::2] ** 2).sum(axis=1)
        reach = thigh**2 + shank**2 + 2 * thigh * shank * np.cos(bend)
        wanted.append(ankle[:, 1] + np.sqrt(np.maximum(reach - apart, 0)))
        limits.append(ankle[:, 1] + np.sqrt(np.maximum((0.999 * (thigh + shank)) ** 2 - apart, 0)))
        weights.append(np.interp(own, [0, 0.1, 0.42, 0.54, 0.9, 1], [0.8, 1, 1, 1e-6, 1e-6, 0.8]))
        wanted[-1] = np.where(own > TOE_OFF, limits[-1], wanted[-1])
    return np.minimum(np.average(wanted, axis=0, weights=weights), np.min(limits, axis=0))


def knee_between(
    hip: np.ndarray, ankle: np.ndarray, yaw: np.ndarray, thigh_m: float, shank_m: float
) -> np.ndarray:
    span_m = np.linalg.norm(ankle - hip, axis=1, keepdims=True)
    down = (ankle - hip) / span_m
    forward = np.cross(down, np.cross(UP, direction(yaw)))
    forward /= np.linalg.norm(forward, axis=1, keepdims=True)
    along_m = (thigh_m**2 - shank_m**2 + span_m**2) / (2 * span_m)
    return hip + along_m * down + np.sqrt(np.maximum(thigh_m**2 - along_m**2, 0)) * forward
