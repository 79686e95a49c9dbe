"""Left on the left.

A depth sensor swaps the legs for a few frames as they pass each other, and swaps the whole body
while it sees the walker's back. Other sources keep their labels, but may have left-handed axes.
"""

from dataclasses import replace
from functools import lru_cache
from itertools import pairwise

import numpy as np

from gait_core.cleaning.body import lengths, limbs, run_edges, sample, typical
from gait_core.cleaning.crossings import swapped_at_crossings
from gait_core.cleaning.upright import moved
from gait_core.motion import Motion, Note
from gait_core.skeletons.mapping import index_by_meaning

Parts = dict[str, np.ndarray]  # for "legs", "hips" and "upper body"

_LOWER_LEG = ("knee", "ankle", "foot")
_LEAST_JUMP_M = 0.2
_LONGEST_BRIEF_SWAP_S = 0.7
_STRIDE_S = 1.1
_SURE_BEND_M, _SURE_TOES_M, _SURE_SPEED_M_S = 0.02, 0.03, 0.4
_SURE_WIDTH_M = 0.03


def right_handed(motion: Motion) -> Motion:
    """Mirror back a body whose knees, and any toes, point the wrong way for its sides."""
    hips, knees, ankles, feet = limbs(motion, sample(motion), "hip", *_LOWER_LEG)
    forward = _forward(hips[:, 0] - hips[:, 1])
    bend, toes = (typical(_along(v, forward)) for v in _pointers(hips, knees, ankles, feet))
    is_upright = typical((hips - ankles)[..., 1]) > 0.7 * typical(lengths(hips - ankles))
    is_reversed = bend < -2 * _SURE_BEND_M if np.isnan(toes) else bend < 0 and toes < -_SURE_TOES_M
    if not (is_upright and is_reversed):
        return motion
    text = "The body was its own mirror image, as left-handed axes make it. Z is reversed."
    return moved(motion, np.diag([1, 1, -1])).noting(Note("sides", text, "repaired"))


def repair_swaps(motion: Motion) -> Motion:
    """Give back the labels that a depth sensor swapped, where the evidence is clear."""
    hips, knees, ankles, feet, shoulders, elbows = limbs(
        motion, motion.positions, "hip", *_LOWER_LEG, "shoulder", "elbow"
    )
    spans = {
        "legs": _spans(knees, ankles),
        "hips": _spans(hips),
        "upper body": _spans(shoulders, elbows),
    }
    pointers = _pointers(hips, knees, ankles, feet)
    swapped = _swapped_by_place(spans, pointers[0], motion.fps) or _swapped_by_movement(
        spans, pointers, (hips[:, 0] + hips[:, 1]) / 2, motion.fps
    )
    return _swap(motion, swapped) if swapped["legs"].any() else motion


def _swapped_by_place(spans: Parts, bend: np.ndarray, fps: float) -> Parts | None:
    """Where the knees are always well apart, but jump across, each frame tells its own sides."""
    across = spans["hips"][:, 0] / lengths(spans["hips"][:, 0])[:, None]
    ahead_m = _along(_moving_mean(bend, max(1, round(_STRIDE_S * fps))), _forward(across))
    leftward = across * np.sign(ahead_m)[:, None]
    width_m = _along(spans["legs"][:, 0], leftward)
    if ((np.abs(width_m) < _SURE_WIDTH_M) | (np.abs(ahead_m) < _SURE_BEND_M)).any():
        return None
    legs = spans["legs"].reshape(len(bend), -1)
    flips = np.flatnonzero(width_m[1:] * width_m[:-1] < 0)
    if not len(flips) or not (_along(legs[flips], legs[flips + 1]) < 0).all():
        return None
    return {part: _along(span[:, 0], leftward) < 0 for part, span in spans.items()}


def _swapped_by_movement(
    spans: Parts, pointers: tuple[np.ndarray, np.ndarray], pelvis: np.ndarray, fps: float
) -> Parts:
    """From jumps there and back, from passes walked backwards, and from feet that never pass."""
    jumps = {part: _jumps(span) for part, span in spans.items()}
    brief = _brief_runs(jumps["legs"], fps)
    swapped = {part: np.zeros(len(pelvis), bool) for part in spans}
    for start, stop in brief:
        for part in spans:
            swapped[part][start:stop] = start in jumps[part] or stop in jumps[part]

    signs = {part: np.where(flags, -1.0, 1.0)[:, None] for part, flags in swapped.items()}

    def leftward(part: str, run: slice) -> np.ndarray:
        return signs[part][run] * spans[part][run].sum(axis=1)

    velocity = (pelvis - np.concatenate([pelvis[:1], pelvis[:-1]])) * fps
    cuts = sorted(set(jumps["legs"]).difference(*brief))
    legs = leftward("legs", slice(None))
    for run, facing in _reversed_passes(legs, (*pointers, velocity), cuts, fps):
        for part in spans:
            swapped[part][run] ^= np.nansum(_along(facing, _forward(leftward(part, run)))) < 0
    gaps = np.where(swapped["legs"][:, None], -1, 1) * spans["legs"][:, 1]
    swapped["legs"] ^= swapped_at_crossings(gaps, pointers[0], fps)
    return swapped


def _spans(*parts: np.ndarray) -> np.ndarray:
    """(frames, parts, 3) from the right joint to the left."""
    return np.array([(part[:, 0] - part[:, 1]).T for part in parts]).transpose(2, 0, 1)


def _pointers(
    hips: np.ndarray, knees: np.ndarray, ankles: np.ndarray, feet: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Two things that point forwards whichever leg is which: bent knees, and toes."""
    bend, toes = knees - (hips + ankles) / 2, feet - ankles
    return (bend[:, 0] + bend[:, 1]) / 2, (toes[:, 0] + toes[:, 1]) / 2


def _forward(leftward: np.ndarray) -> np.ndarray:
    """The level unit vector that a body faces, if its labels are right."""
    forward = leftward[:, ::-1] * np.array([-1, 0, 1], np.float32)
    return forward / lengths(forward)[:, None]


def _along(vectors: np.ndarray, directions: np.ndarray) -> np.ndarray:
    return np.einsum("...i,...i", vectors, directions)


def _jumps(spans: np.ndarray) -> list[int]:
    """The frames at which left and right land on each other's places."""
    spans = spans.reshape(len(spans), -1)
    as_labelled, as_swapped = lengths(spans[1:] - spans[:-1]), lengths(spans[1:] + spans[:-1])
    return (np.flatnonzero(as_labelled > np.maximum(_LEAST_JUMP_M, 2 * as_swapped)) + 1).tolist()


def _brief_runs(jumps: list[int], fps: float) -> list[tuple[int, int]]:
    """Pairs of jumps, there and back."""
    runs: list[tuple[int, int]] = []
    for start, stop in pairwise(jumps):
        if stop - start <= _LONGEST_BRIEF_SWAP_S * fps and not (runs and runs[-1][1] == start):
            runs.append((start, stop))
    return runs


def _reversed_passes(
    leftward: np.ndarray, pointers: tuple[np.ndarray, ...], jumps: list[int], fps: float
) -> list[tuple[slice, np.ndarray]]:
    """The stretches in which the body points backwards for its labels, and where it does point.

    Knees must say so, and toes or travel too: travel alone may be someone walking backwards.
    """
    window = max(1, round(_STRIDE_S * fps))
    passes = []
    for start, stop in pairwise([0, *jumps, len(leftward)]):
        signals = np.hstack([signal[start:stop] for signal in (leftward, *pointers)])
        left, bend, toes, travel = _moving_mean(signals, window).reshape(-1, 4, 3).swapaxes(0, 1)
        forward = _forward(left)
        bend_m, toes_m, speed = (_along(pointer, forward) for pointer in (bend, toes, travel))
        is_sure = (bend_m < -_SURE_BEND_M) & ((toes_m < -_SURE_TOES_M) | (speed < -_SURE_SPEED_M_S))
        for first, last in run_edges(bend_m < 0).reshape(-1, 2).tolist():
            if is_sure[first:last].sum() >= window:
                passes.append((slice(start + first, start + last), bend[first:last]))
    return passes


def _moving_mean(signals: np.ndarray, window: int) -> np.ndarray:
    """Near either end, the mean of the first or last whole window. Gaps count as zeros."""
    window = min(window, len(signals))
    sums = np.zeros((len(signals) + 1, signals.shape[1]), order="F")
    np.copyto(sums[1:], signals, where=~np.isnan(signals))
    np.cumsum(sums, axis=0, out=sums)
    whole, first = (sums[window:] - sums[:-window]) / window, window // 2
    means = np.empty_like(sums[1:])
    means[:first], means[first:][: len(whole)], means[first + len(whole) :] = (
        whole[0],
        whole,
        whole[-1],
    )
    return means


def _swap(motion: Motion, swapped: Parts) -> Motion:
    arrays = [array.copy() for array in (motion.positions, motion.confidence) if array is not None]
    frames = {part: np.flatnonzero(flags) for part, flags in swapped.items()}
    for part, left, right in _twins(motion.joints):
        at = frames[part]
        for array in arrays:
            array[at, left], array[at, right] = array[at, right], array[at, left]
    confidence = None if motion.confidence is None else arrays[1]
    text = f"Left and right were swapped in {swapped['legs'].sum():,} frames, and are put back."
    motion = replace(motion, positions=arrays[0], confidence=confidence)
    return motion.noting(Note("sides", text, "repaired"))


@lru_cache(maxsize=64)
def _twins(joints: tuple[str, ...]) -> list[tuple[str, int, int]]:
    """Each left joint and its right one, after the part that they are swapped with."""
    index, twins = index_by_meaning(joints), []
    for meaning, joint in index.items():
        side, _, stem = meaning.partition(".")
        if side == "left" and (twin := index.get(f"right.{stem}")):
            part = "legs" if stem in _LOWER_LEG else "hips" if stem == "hip" else "upper body"
            twins.append((part, joints.index(joint), joints.index(twin)))
    return twins
