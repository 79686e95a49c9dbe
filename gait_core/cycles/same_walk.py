"""Recordings that are one physical walk."""

from collections.abc import Hashable, Mapping
from typing import TypeVar

import numpy as np
from scipy.spatial import KDTree

from gait_core.motion import Motion
from gait_core.signals.resampling import sample_at

Key = TypeVar("Key", bound=Hashable)


def walk_fingerprint(motion: Motion) -> np.ndarray | None:
    ankles = motion.landmarks(("left_ankle", "right_ankle"))
    apart_m = np.linalg.norm(ankles[:, 0] - ankles[:, 1], axis=1)
    if len(apart_m := apart_m[np.isfinite(apart_m)]) < 2 or apart_m.std() < 0.03:
        return None
    return sample_at(apart_m, np.linspace(0, len(apart_m) - 1, 32))


def same_walks(
    new: Mapping[Key, np.ndarray], existing: Mapping[Key, np.ndarray]
) -> list[tuple[Key, Key]]:
    """Pairs of a new recording and another, new or existing, that show the same walk."""
    prints = {key: value for key, value in {**new, **existing}.items() if len(value)}
    keys = list(prints)
    if not keys:
        return []
    pairs = KDTree(list(prints.values())).query_pairs(0.005, p=np.inf)
    return [(keys[a], keys[b]) for a, b in sorted(pairs) if keys[a] in new]
