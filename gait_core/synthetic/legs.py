"""Feet that roll over fixed footprints, and legs that reach them."""

import numpy as np
from scipy.interpolate import CubicSpline, PchipInterpolator

from gait_core.synthetic.physique import Physique
from gait_core.synthetic.route import UP, Route, direction

# The curves run over a standard stride, from strike to strike, whose foot leaves at _TOE_OFF.
# Their knots are set so that hip, knee and ankle follow the usual curves of adult walking.
_TOE_OFF = 0.62
_PITCH_DEG = PchipInterpolator(
    [-0.13, -0.02, 0, 0.11, 0.28, 0.42, 0.52, 0.62, 0.67, 0.77, 0.87, 0.98, 1, 1.11],
    [-10, 20, 19, 0, 0, -7, -21, -59, -64, -39, -10, 20, 19, 0],
)
_TRAVEL = CubicSpline([0.57, 0.7, 0.82, 0.92, 1], [0, 0.203, 0.553, 0.847, 1], bc_type="clamped")
_LIFT = PchipInterpolator([0, 0.57, 0.68, 0.8, 0.9, 0.96, 1], [0, 0, 0.6, 1.55, 0.76, 0.6, 0])
_PIVOT = PchipInterpolator([0, 0.15, 0.25, 0.7, 0.98, 1], [-0.4, -0.4, 1, 1, -0.4, -0.4])
_LEAD = 0.244  # of a stride: how far ahead of the pelvis the footprint lies at the strike
_ANKLE_HEIGHT, _STRIKING_ANKLE_HEIGHT = 0.5, 0.76  # in foot lengths
_LOWEST_AT = 0.13  # of a step
_EASE_M = 0.003


def foot_path(
    body: Physique, route: Route, phase: np.ndarray, side: int
) -> tuple[np.ndarray, np.ndarray]:
    """The ankle and the toes. Side 0 is the left."""
    outward, offset = 1 - 2 * side, side * body.right_strike_phase
    own = np.interp((phase - offset) % 1, [0, body.stance_share, 1], [0, _TOE_OFF, 1])
    strike = np.floor(phase - offset) + offset
    last_m, next_m = route.distance_m(strike + _LEAD), route.distance_m(strike + 1 + _LEAD)
    along_m = last_m + (next_m - last_m) * _TRAVEL(np.maximum(own, _TRAVEL.x[0]))
    footprint = route.place(along_m, outward * body.step_width_m / 2)
    footprint[:, 1] = body.foot_lift_m * _LIFT(own)

    yaw = route.yaw(along_m) + outward * np.radians(body.toe_out_deg)
    pitch = np.radians(_PITCH_DEG(own))
    sole, instep = direction(yaw, pitch), direction(yaw, pitch + np.pi / 2)
    # The foot rocks on its heel while the toes are up, and on its toes while the heel is.
    pivot_m = _PIVOT(own)[:, None] * body.foot_m
    below_ankle = footprint + pivot_m * (direction(yaw) - sole)
    return below_ankle + _ANKLE_HEIGHT * body.foot_m * instep, below_ankle + body.foot_m * sole


def hip_height_m(body: Physique, phase: np.ndarray) -> np.ndarray:
    """Highest over the standing foot, and lowest with the front leg stretched to its footprint."""
    leg_m = min(np.add(body.thigh_m, body.shank_m))
    top_m = _ANKLE_HEIGHT * body.foot_m + leg_m * np.cos(np.radians(body.knee_bend_deg) / 2)
    bottom_m = _STRIKING_ANKLE_HEIGHT * body.foot_m + np.sqrt(
        max(leg_m**2 - (_LEAD * body.stride_m) ** 2, 0)
    )
    step = np.interp(phase % 1, [0, body.right_strike_phase, 1], [0, 1, 2])
    return bottom_m + (top_m - bottom_m) * np.sin(np.pi * (step - _LOWEST_AT)) ** 2


def lift_into_reach(hip: np.ndarray, ankle: np.ndarray, leg_m: float) -> np.ndarray:
    """How far the foot must rise for the leg to reach it, eased so that the knee never snaps."""
    apart = ((hip - ankle)[:, ::2] ** 2).sum(axis=1)
    beyond_m = hip[:, 1] - ankle[:, 1] - np.sqrt(np.maximum(leg_m**2 - apart, 0))
    return _EASE_M * np.logaddexp(0, beyond_m / _EASE_M)[:, None] * UP


def knee_between(
    hip: np.ndarray, ankle: np.ndarray, yaw: np.ndarray, thigh_m: float, shank_m: float
) -> np.ndarray:
    span_m = np.linalg.norm(ankle - hip, axis=1, keepdims=True)
    down = (ankle - hip) / span_m
    forward = np.cross(down, np.cross(UP, direction(yaw)))
    forward /= np.linalg.norm(forward, axis=1, keepdims=True)
    along_m = (thigh_m**2 - shank_m**2 + span_m**2) / (2 * span_m)
    return hip + along_m * down + np.sqrt(np.maximum(thigh_m**2 - along_m**2, 0)) * forward
