"""Skeleton cycles drawn from the side as labelled capsules."""

from collections.abc import Sequence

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
_RADII = np.array([radius for *_, radius in _CAPSULES], np.float32)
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
    found = np.isfinite(points).all(axis=(0, 2))
    if not found[_REQUIRED].all():
        lacking = ", ".join(_POINTS[point] for point in _REQUIRED if not found[point])
        raise GaitError(f"a silhouette cannot be drawn without these landmarks: {lacking}")
    up, forward = points[..., 1].astype(np.float32), points[..., 2].astype(np.float32)
    up -= up[:, found].min(axis=1).mean()
    forward -= forward[:, _REQUIRED[:2]].mean(axis=1, keepdims=True)
    height = np.maximum(up[:, found].max(axis=1).mean(), 1e-6)
    scale = (HEIGHT - _ABOVE_HEAD - _BELOW_FEET) / height
    columns, rows = WIDTH / 2 + scale * forward, HEIGHT - _BELOW_FEET - scale * up
    drawn = found[_ENDS].all(axis=1)
    lines, starts, stops = _row_spans(columns.T[_ENDS[drawn]], rows.T[_ENDS[drawn]], _RADII[drawn])

    filled = (stops > starts) & (lines < HEIGHT)
    capsule, frame, _ = np.nonzero(filled)
    lengths = (stops - starts)[filled].astype(int)
    firsts = (frame * HEIGHT + lines[filled].astype(int)) * WIDTH + starts[filled].astype(int)
    pixels = (firsts + lengths - lengths.cumsum()).repeat(lengths) + np.arange(lengths.sum())
    labels = np.zeros(len(points) * HEIGHT * WIDTH, np.uint8)
    labels[pixels] = _CAPSULE_LABELS[drawn][capsule].repeat(lengths)  # the last, nearest one stays
    return labels.reshape(-1, HEIGHT, WIDTH)


def _row_spans(columns: np.ndarray, rows: np.ndarray, radii: np.ndarray) -> list[np.ndarray]:
    """Rows of each capsule, with the columns where it starts and stops in them, or NaN.

    Takes its two ends as (capsules, 2, frames), and gives three of (capsules, frames, rows).
    """
    x, y, radius = columns[:, 0, :, None], rows[:, 0, :, None], radii[:, None, None]
    dx, dy = columns[:, 1, :, None] - x, rows[:, 1, :, None] - y
    dy[dy == 0] = 1e-3
    tallest = min(HEIGHT, (np.abs(dy) + 2 * radius).max() + 1)
    top = np.floor(y + np.minimum(dy, 0) - radius).clip(min=0)
    spans = [top + np.arange(tallest, dtype=np.float32)]
    below = spans[0] + (0.5 - y)
    lean = radius * np.sign(dy) * dx / np.hypot(dx, dy)
    for side in (-1, 1):
        # Of all the discs along the axis, this one reaches furthest to that side in each row.
        along = ((below + side * lean) / dy).clip(0, 1)
        with np.errstate(invalid="ignore"):
            edge = x + along * dx + side * np.sqrt(radius**2 - (below - along * dy) ** 2)
        spans.append(np.rint(edge).clip(0, WIDTH))
    return spans


def render_frames(cycles: Sequence[Cycle], start: int, stop: int) -> np.ndarray:
    """Frames of a skeleton recording as its rendered cycles show them; blank between cycles."""
    labels = np.zeros((stop - start, HEIGHT, WIDTH), np.uint8)
    for cycle in cycles:
        frames = np.arange(max(start, cycle.start), min(stop, cycle.stop))
        if len(frames):
            drawn = as_silhouette_cycle(cycle).labels
            first_phase = 0.5 if cycle.side == "right" else 0  # drawings start at the left strike
            phases = first_phase + (frames - cycle.start) / (cycle.stop - cycle.start)
            labels[frames - start] = drawn[np.rint(phases * len(drawn)).astype(int) % len(drawn)]
    return labels
