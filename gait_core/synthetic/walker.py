"""A made-up person who walks."""

from dataclasses import dataclass

import numpy as np

from gait_core.motion import Motion, Note
from gait_core.skeletons import BODY, SIDES
from gait_core.synthetic.legs import foot_path, hip_height_m, knee_between, lift_into_reach
from gait_core.synthetic.physique import Physique
from gait_core.synthetic.route import UP, Route, direction

SYNTHETIC = Note("synthetic", "Synthetic: made by a program, not recorded from a person.")
_SPARE_STRIDES = 2  # the feet come from, and head for, footprints outside the walk


@dataclass(frozen=True)
class SyntheticWalker(Physique):
    def walk(
        self,
        duration_s: float = 6.0,
        fps: float = 30.0,
        seed: int = 0,
        *,
        heading_deg: float = 0.0,
        curve_deg_per_m: float = 0.0,
        noise_m: float = 0.0,
        start_phase: float = 0.75,
    ) -> Motion:
        """A walk from the origin, along +Z at heading 0. Positive angles turn left.

        The seed draws the stride-to-stride variation and the noise. The left foot strikes at
        phase 0 of each stride.
        """
        rng = np.random.default_rng(seed)
        strides = int(1.5 * duration_s / self.stride_s) + 2 * _SPARE_STRIDES + 2
        phases = start_phase + np.arange(strides) - _SPARE_STRIDES
        pace, reach, vigour = 1 + self.variability * rng.normal(size=(3, strides)).clip(-3, 3)
        times_s, distances_m = np.cumsum([self.stride_s * pace, self.stride_m * reach], axis=1)
        route = Route(
            phases,
            distances_m - distances_m[_SPARE_STRIDES],
            *np.radians([heading_deg, curve_deg_per_m]),
        )
        clock_s = times_s[_SPARE_STRIDES] + np.arange(round(duration_s * fps)) / fps
        phase = np.interp(clock_s, times_s, phases)

        joints = self._lower_body(route, phase)
        yaw = route.yaw(route.distance_m(phase))
        joints |= self._upper_body(
            joints["pelvis"], yaw, phase, np.interp(phase, phases, vigour**4)
        )
        positions = np.stack([joints[name] for name in BODY.joints], axis=1, dtype=np.float32)
        if noise_m:
            positions += noise_m * rng.standard_normal(positions.shape, dtype=np.float32)
        return Motion(positions, BODY, fps, notes=(SYNTHETIC,))

    def _lower_body(self, route: Route, phase: np.ndarray) -> dict[str, np.ndarray]:
        turn = 2 * np.pi * phase
        along_m = route.distance_m(phase) + 0.008 * self.stride_m * np.sin(2 * turn - 0.5)
        centre = route.place(along_m, self.sway_m * np.sin(turn - 0.3))
        yaw = route.yaw(along_m)
        across = direction(yaw + np.pi / 2 - np.radians(self.twist_deg) * np.cos(turn))
        centre[:, 1] = hip_height_m(self, phase)

        joints = {"pelvis": centre + 0.12 * self.torso_m * UP}
        for index, (side, outward) in enumerate(zip(SIDES, (1, -1), strict=True)):
            thigh_m, shank_m = self.thigh_m[index], self.shank_m[index]
            hip = centre + outward * self.hip_width_m / 2 * across
            ankle, toes = foot_path(self, route, phase, index)
            lift = lift_into_reach(hip, ankle, thigh_m + shank_m)
            knee = knee_between(hip, ankle + lift, yaw, thigh_m, shank_m)
            leg = {"hip": hip, "knee": knee, "ankle": ankle + lift, "foot": toes + lift}
            joints |= {f"{side}_{part}": path for part, path in leg.items()}
        return joints

    def _upper_body(
        self, pelvis: np.ndarray, yaw: np.ndarray, phase: np.ndarray, vigour: np.ndarray
    ) -> dict[str, np.ndarray]:
        turn = 2 * np.pi * phase
        lean = np.radians(self.lean_deg + 0.8 * np.cos(2 * turn))
        spine = pelvis + 0.4 * self.torso_m * direction(yaw, np.pi / 2 - lean / 2)
        neck = spine + 0.55 * self.torso_m * direction(yaw, np.pi / 2 - 1.4 * lean)
        head = neck + self.head_m * direction(yaw, np.radians(90 - self.head_tilt_deg))
        joints = {"spine": spine, "neck": neck, "head": head}

        across = direction(yaw + np.pi / 2 + np.radians(0.7 * self.twist_deg) * np.cos(turn))
        for index, (side, outward) in enumerate(zip(SIDES, (1, -1), strict=True)):
            # An arm swings against the leg of its side, and its forearm trails a little.
            swing_deg = -outward * self.arm_swing_deg[index] * vigour
            upper = np.radians(swing_deg * np.cos(turn) - 94)
            fore = upper + np.radians(
                self.elbow_bend_deg[index] * (1 + swing_deg * np.cos(turn - 0.4) / 40)
            )
            shoulder = neck + self.shoulder_width_m * (outward * across / 2 - 0.12 * UP)
            hang = direction(yaw, upper) * np.cos(0.1) + outward * np.sin(0.1) * direction(
                yaw + np.pi / 2
            )
            elbow = shoulder + self.upper_arm_m[index] * hang
            wrist = elbow + self.forearm_m[index] * direction(yaw, fore)
            hand = wrist + 0.32 * self.forearm_m[index] * direction(yaw, fore + 0.1)
            arm = {"shoulder": shoulder, "elbow": elbow, "wrist": wrist, "hand": hand}
            joints |= {f"{side}_{part}": path for part, path in arm.items()}
        return joints
