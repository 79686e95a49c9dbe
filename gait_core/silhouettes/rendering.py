"""Skeleton cycles drawn from the side as labelled capsules."""

import numpy as np

from gait_core.cycles import Cycle
from gait_core.errors import GaitError
from gait_core.silhouettes.labels import HEIGHT, LABELS, WIDTH
from gait_core.silhouettes.sequence import SILHOUETTE_CYCLE_FRAMES, SilhouetteCycle

RENDERING_LANDMARKS = (
    "pelvis",
    "neck",
    "head",
    *(f"{side}_{part}" for side in ("left", "right") for part in ("hip", "knee", "ankle")),
)


def _limb(side: str, *capsules: tuple[str, str, str, float]) -> list[tuple[str, str, str, float]]:
    return [(f"{side}_{c}", f"{side}_{a}", f"{side}_{b}", radius) for c, a, b, radius in capsules]


_ARM = (
    ("arm", "shoulder", "elbow", 3.5),
    ("arm", "elbow", "wrist", 2.8),
    ("arm", "wrist", "hand", 2.3),
)
_LEG = (
    ("thigh", "hip", "knee", 5.5),
    ("lower_leg", "knee", "ankle", 4.0),
    ("lower_leg", "ankle", "foot", 2.5),
)
_ABOVE_HEAD, _BELOW_FEET = 9, 6  # pixels left for the flesh and its rise and fall
# Component, both ends and radius in pixels, from far to near: facing right shows the right side.
_CAPSULES = (
    *_limb("left", *_ARM, *_LEG),
    ("torso", "pelvis", "neck", 8.5),
    ("head", "neck", "head", 4.0),
    ("head", "head", "head", 7.5),
    *_limb("right", *_LEG, *_ARM),
)
_POINTS = sorted({end for _, *ends, _ in _CAPSULES for end in ends})
_ENDS = np.array([[_POINTS.index(end) for end in ends] for _, *ends, _ in _CAPSULES])
_RADII = np.array([radius for *_, radius in _CAPSULES])
_CAPSULE_LABELS = np.array([LABELS[component] for component, *_ in _CAPSULES], np.uint8)
_REQUIRED = [_POINTS.index(name) for name in RENDERING_LANDMARKS]


def as_silhouette_cycle(cycle: Cycle | SilhouetteCycle) -> SilhouetteCycle:
    """A silhouette cycle as it is; a skeleton's rendered."""
    if isinstance(cycle, SilhouetteCycle):
        return cycle
    if cycle.side is None:
        raise GaitError("silhouettes are compared by whole strides, not by clips")
    frames = np.arange(SILHOUETTE_CYCLE_FRAMES) * len(cycle.positions) // SILHOUETTE_CYCLE_FRAMES
    labels = _render(cycle.skeleton.locate(cycle.positions[frames], _POINTS))
    return SilhouetteCycle(cycle.start, cycle.stop, cycle.side, cycle.duration_s, labels)


def _render(points: np.ndarray) -> np.ndarray:
    """(frames, 128, 88) labels, all at one scale."""
    from gait_core.silhouettes.capsules import draw_capsules  # numba is slow to import

    found = np.isfinite(points).all(axis=(0, 2))
    if not found[_REQUIRED].all():
        lacking = ", ".join(_POINTS[point] for point in _REQUIRED if not found[point])
        raise GaitError(f"a silhouette cannot be drawn without these landmarks: {lacking}")
    up, forward = points[..., 1].astype(float), points[..., 2].astype(float)
    up -= up[:, found].min(axis=1).mean()
    forward -= forward[:, _REQUIRED[:2]].mean(axis=1, keepdims=True)
    scale = (HEIGHT - _ABOVE_HEAD - _BELOW_FEET) / max(up[:, found].max(axis=1).mean(), 1e-6)
    columns, rows = WIDTH / 2 + scale * forward, HEIGHT - _BELOW_FEET - scale * up
    labels = np.zeros((len(points), HEIGHT, WIDTH), np.uint8)
    drawn = found[_ENDS].all(axis=1)
    draw_capsules(labels, columns, rows, _ENDS[drawn], _RADII[drawn], _CAPSULE_LABELS[drawn])
    return labels
