"""Legs that a sensor swaps just as they pass each other.

Seen from the side, the passing legs are one shape, and the tracker may send each back the way it
came. No joint jumps, but the same foot then seems to lead step after step.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gait_core.cleaning.body import run_edges

_LEAST_STEP_M = 0.3
_STEP_S = (0.38, 0.85)  # a limp in which one foot does always lead repeats more slowly
_LEAST_DIP_S, _LEAST_STANCE_S = 0.06, 0.1
_LEAST_BEND_M = 0.015


@dataclass(frozen=True)
class _Step:
    """From one passing of the feet to the next."""

    frames: slice
    middle_s: float
    lead: int  # the sign of the gap between the ankles
    width_m: float  # how far the left ankle is to the left of the right one


def swapped_at_crossings(gaps: np.ndarray, bend: np.ndarray, fps: float) -> np.ndarray:
    """Which frames are swapped, given (frames, 3) right-to-left ankle gaps and knee bends."""
    swapped = np.zeros(len(gaps), bool)
    gaps, bend = (np.where(np.isnan(v), 0, v)[:, ::2] for v in (gaps, bend))
    axis = np.linalg.eigh(gaps.T @ gaps)[1][:, -1]
    along, across, forward = gaps @ axis, gaps @ (axis[1], -axis[0]), bend @ axis
    for run in _runs_of_steps(_steps(along, across, forward, fps)):
        for step in _wrong_steps(run):
            swapped[step.frames] = along[step.frames] * step.lead > 0
    return swapped


def _steps(along: np.ndarray, across: np.ndarray, forward: np.ndarray, fps: float) -> list[_Step]:
    size = np.abs(along)
    usual = np.sort(size)[int(0.9 * len(size))]
    if usual < _LEAST_STEP_M:
        return []
    edges = run_edges(size > usual / 2)
    dips = edges[1:-1].reshape(-1, 2)
    dips = dips[dips[:, 1] - dips[:, 0] > _LEAST_DIP_S * fps]
    wide = np.concatenate([edges[:1], dips.ravel(), edges[-1:]]).reshape(-1, 2)
    passings = [edges[0], *(a + int(size[a:b].argmin()) for a, b in dips.tolist()), edges[-1]]
    sums = np.zeros((3, len(along) + 1), np.result_type(along, across, forward))
    np.cumsum([along, across, forward], axis=1, out=sums[:, 1:])
    leads, widths, _ = (sums[:, wide[:, 1]] - sums[:, wide[:, 0]]) / (wide[:, 1] - wide[:, 0])
    # Knees bend along the gap in walking, but not in a star jump. They also tell left from right.
    bounds = np.array([passings[0], *passings, passings[-1]])
    first, last = bounds[:-3], bounds[3:]
    bends = (sums[2, last] - sums[2, first]) / (last - first)
    columns = (column.tolist() for column in (wide, leads, widths * np.sign(bends), bends))
    return [
        _Step(slice(*frames), sum(span) / 2 / fps, 1 if lead > 0 else -1, width)
        for frames, span, lead, width, bent in zip(pairwise(passings), *columns, strict=True)
        if abs(bent) > _LEAST_BEND_M and span[1] - span[0] > _LEAST_STANCE_S * fps
    ]


def _runs_of_steps(steps: list[_Step]) -> list[list[_Step]]:
    """The steps that follow each other at a walking beat."""
    runs = [steps[:1]]
    for before, step in pairwise(steps):
        if _STEP_S[0] < step.middle_s - before.middle_s < _STEP_S[1]:
            runs[-1].append(step)
        else:
            runs.append([step])
    return runs


def _wrong_steps(run: list[_Step]) -> list[_Step]:
    """Every other one of the steps with the same lead: those in which the legs look crossed."""
    changes = [i for i in range(1, len(run)) if run[i].lead != run[i - 1].lead]
    wrong = []
    for start, stop in pairwise([0, *changes, len(run)]):
        if stop - start < 2:
            continue
        halves = run[start:stop:2], run[start + 1 : stop : 2]
        crossed = min(halves, key=lambda half: sum(step.width_m for step in half) / len(half))
        # A step beside a true change of lead is right, so it cannot be among them.
        if not (start and run[start] is crossed[0]) and not (
            stop < len(run) and run[stop - 1] is crossed[-1]
        ):
            wrong += crossed
    return wrong
