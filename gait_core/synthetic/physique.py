"""The build and the manner of a made-up walker."""

from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

Pair = tuple[float, float]  # left, right

_DAILY_SPREAD = {
    **dict.fromkeys(("thigh_m", "shank_m", "torso_m", "upper_arm_m", "forearm_m"), 0.02),
    **dict.fromkeys(("head_m", "shoulder_width_m", "hip_width_m", "foot_m"), 0.04),
    **dict.fromkeys(("arm_swing_deg", "elbow_bend_deg", "knee_bend_deg", "step_width_m"), 0.2),
    **dict.fromkeys(("head_tilt_deg", "lean_deg", "twist_deg", "sway_m"), 0.3),
}


@dataclass(frozen=True)
class Physique:
    """The defaults are an adult of about 1.72 m at an easy pace."""

    head_m: float = 0.20
    head_tilt_deg: float = 5.0

    torso_m: float = 0.50
    shoulder_width_m: float = 0.36
    lean_deg: float = 3.0
    twist_deg: float = 5.0
    sway_m: float = 0.02

    upper_arm_m: Pair = (0.29, 0.29)
    forearm_m: Pair = (0.25, 0.25)
    arm_swing_deg: Pair = (16.0, 16.0)
    elbow_bend_deg: Pair = (25.0, 25.0)

    hip_width_m: float = 0.18
    thigh_m: Pair = (0.42, 0.42)
    shank_m: Pair = (0.41, 0.41)
    foot_m: float = 0.15  # from below the ankle to the toes
    toe_out_deg: float = 6.0
    knee_bend_deg: float = 10.0  # of the standing leg
    foot_lift_m: float = 0.03

    stride_m: float = 1.35
    stride_s: float = 1.08
    step_width_m: float = 0.11
    stance_share: float = 0.62
    right_strike_phase: float = 0.5  # anything else is a limp
    variability: float = 0.02  # from stride to stride, as a share

    @classmethod
    def random(cls, seed: int) -> Self:
        """An individual within the range of healthy adults."""
        rng = np.random.default_rng(seed)
        size = rng.uniform(0.9, 1.1)

        def length(usual: float, spread: float = 0.05) -> float:
            return size * usual * rng.uniform(1 - spread, 1 + spread)

        def uneven(low: float, high: float) -> Pair:
            left, right = rng.uniform(low, high) * rng.uniform(0.8, 1.2, 2)
            return float(left), float(right)

        return cls(
            head_m=length(cls.head_m),
            head_tilt_deg=rng.uniform(-2, 14),
            torso_m=length(cls.torso_m),
            shoulder_width_m=length(cls.shoulder_width_m, 0.1),
            lean_deg=rng.uniform(0, 7),
            twist_deg=rng.uniform(3, 8),
            sway_m=length(cls.sway_m, 0.4),
            upper_arm_m=(length(cls.upper_arm_m[0]),) * 2,
            forearm_m=(length(cls.forearm_m[0]),) * 2,
            arm_swing_deg=uneven(8, 24),
            elbow_bend_deg=uneven(15, 38),
            hip_width_m=length(cls.hip_width_m, 0.1),
            thigh_m=(length(cls.thigh_m[0], 0.04),) * 2,
            shank_m=(length(cls.shank_m[0], 0.04),) * 2,
            foot_m=length(cls.foot_m),
            toe_out_deg=rng.uniform(0, 13),
            knee_bend_deg=rng.uniform(7, 15),
            foot_lift_m=rng.uniform(0.02, 0.045),
            stride_m=length(cls.stride_m, 0.08),
            stride_s=cls.stride_s * size**0.5 * rng.uniform(0.92, 1.1),
            step_width_m=length(cls.step_width_m, 0.3),
            stance_share=rng.uniform(0.6, 0.64),
            right_strike_phase=rng.uniform(0.49, 0.51),
        )

    def another_day(self, seed: int) -> Self:
        """The same person in another mood and hurry, with the joints located a little elsewhere."""
        rng = np.random.default_rng(seed)
        hurry = rng.uniform(0.96, 1.04)
        changes: dict[str, Any] = {
            "stride_m": self.stride_m * hurry,
            "stride_s": self.stride_s / hurry,
        }
        for name, spread in _DAILY_SPREAD.items():
            changed = np.multiply(getattr(self, name), 1 + spread * rng.uniform(-1, 1)).tolist()
            changes[name] = tuple(changed) if isinstance(changed, list) else changed
        return replace(self, **changes)
