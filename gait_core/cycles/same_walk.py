"""Recordings that are one physical walk: copies in other formats, and other sensors' views."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping
from operator import itemgetter

import numpy as np
from scipy.spatial import KDTree

from gait_core.cycles.legs import Legs, follow_legs
from gait_core.motion import Motion
from gait_core.signals.resampling import sample_at

# A fingerprint's parts. Both traces are of how far the left ankle is ahead of the right.
_OUTLINE = slice(0, 33)  # 32 values over the whole recording, then its duration
_JOINT_COUNT = 33
_CLOCK = slice(34, 37)  # in three parts, since one float32 cannot hold a date to the millisecond
_TRACE = slice(37, None)  # at _TRACE_HZ, where there is a clock
_TRACE_HZ, _TRACE_S = 15, 20

# Root mean square. Markers and a skeleton fitted to them differ by 0.009, one layout by nothing.
_COPY_M, _COPY_IN_ONE_LAYOUT_M = 0.012, 0.003
_LEAST_OVERLAP_S, _LEAST_AGREEMENT = 0.3, 0.5
_CROWDED_S = 180  # with more recorded on a clock of one minute, chance would chain all the walks
_NEIGHBOURS = 12  # enough to chain any number of look-alikes, and keeps the work linear


def walk_fingerprint(motion: Motion, legs: Legs | None = None) -> np.ndarray | None:
    """At most 337 float32 values that ignore place and heading; None if the feet keep still.

    The `legs` of the motion's `GaitAnalysis` spare it most of the work.
    """
    if (legs := legs or follow_legs(motion)) is None or legs.gap.std() < 0.05:
        return None
    gap_m = legs.gap * legs.length_m
    outline = sample_at(gap_m, (np.arange(32) + 0.5) / 32 * (len(gap_m) - 1)) / np.sqrt(32)
    parts = [outline, [2 * np.log(motion.duration_s), len(motion.joints)]]
    # A clock that starts with the recording says nothing about other recordings.
    if motion.clock_s is not None and motion.clock_s > 0.5:
        days, seconds = divmod(motion.clock_s, 86_400)
        frames = np.arange(0, min(motion.duration_s, _TRACE_S), 1 / _TRACE_HZ) * motion.fps
        parts += [[days, *divmod(seconds, 1)], sample_at(gap_m, frames)]
    return np.concatenate(parts, dtype=np.float32)


def same_walks[Key: Hashable](
    new: Mapping[Key, np.ndarray],
    existing: Mapping[Key, np.ndarray],
    folders: Mapping[Key, Hashable] | None = None,
) -> list[tuple[Key, Key]]:
    """Pairs of a new recording and another, new or existing, that chain into single walks.

    Copies are found anywhere. Two sensors' views differ as much as two walks of one person do, so
    they need more evidence: the same entry in `folders`, and the same steps at the same clock time.
    """
    if not new:
        return []
    prints = {**existing, **new}
    pairs = [*_copies(new, prints), *_views(new, prints, folders or {})]
    return list({frozenset(pair): pair for pair in pairs}.values())


def _copies[Key: Hashable](
    new: Mapping[Key, np.ndarray], prints: Mapping[Key, np.ndarray]
) -> Iterator[tuple[Key, Key]]:
    keys = list(prints)
    outlines = np.array([fingerprint[_OUTLINE] for fingerprint in prints.values()], float)
    tree = KDTree(outlines, leafsize=32, balanced_tree=False)
    # In the tree's own order, each search finds in the cache what the last one used.
    asking = tree.indices[np.array([key in new for key in keys])[tree.indices]]
    apart_m, nearest = tree.query(outlines[asking], _NEIGHBOURS, distance_upper_bound=_COPY_M)
    rows, columns = np.nonzero((nearest < len(keys)) & (nearest != asking[:, None]))
    found = asking[rows].tolist(), nearest[rows, columns].tolist(), apart_m[rows, columns].tolist()
    for row, other_row, distance_m in sorted(zip(*found, strict=True)):
        one, other = keys[row], keys[other_row]
        converted = prints[one][_JOINT_COUNT] != prints[other][_JOINT_COUNT]
        if converted or distance_m < _COPY_IN_ONE_LAYOUT_M:
            yield one, other


def _views[Key: Hashable](
    new: Mapping[Key, np.ndarray], prints: Mapping[Key, np.ndarray], folders: Mapping[Key, Hashable]
) -> Iterator[tuple[Key, Key]]:
    touched = {folders.get(key) for key in new} - {None}
    starts: dict[Hashable, list[tuple[float, Key]]] = defaultdict(list)
    for key, fingerprint in prints.items():
        if folders.get(key) in touched and len(fingerprint[_TRACE]):
            starts[folders[key]].append((fingerprint[_CLOCK] @ np.array([86_400.0, 1, 1]), key))
    for timeline in starts.values():
        timeline.sort(key=itemgetter(0))
        if timeline[-1][0] < 60:  # the clock may hold only the seconds of the minute
            if sum(len(prints[key][_TRACE]) for _, key in timeline) > _CROWDED_S * _TRACE_HZ:
                continue
            timeline += [(clock_s + 60, key) for clock_s, key in timeline]
        for index, (early_s, early) in enumerate(timeline):
            for late_s, late in timeline[index + 1 : index + _NEIGHBOURS]:
                wanted = early in new or late in new
                if wanted and _in_step(prints[early], prints[late], late_s - early_s):
                    yield (early, late) if early in new else (late, early)


def _in_step(early: np.ndarray, late: np.ndarray, delay_s: float) -> bool:
    early, late, delay = early[_TRACE], late[_TRACE], delay_s * _TRACE_HZ
    overlap = min(len(late), int(len(early) - delay))
    if overlap < _LEAST_OVERLAP_S * _TRACE_HZ:
        return False
    early, late = sample_at(early, delay + np.arange(overlap)), late[:overlap]
    return bool(2 * early @ late > _LEAST_AGREEMENT * (early @ early + late @ late))
