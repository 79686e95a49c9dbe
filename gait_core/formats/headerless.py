"""Which column of a Kinect table holds what, going by the values alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gait_core.formats.capture import origin_as_missing
from gait_core.formats.columns import Columns
from gait_core.formats.rows import WORD
from gait_core.skeletons import Skeleton
from gait_core.skeletons.kinect import KINECTS

_MOST_EXTRA_COLUMNS = 3
_MOST_FIELDS = 9  # of a joint: its name, x, y, z, a quaternion and its state
_HIGHEST_STATE = 3
MOST_SCATTER = 0.55


def from_values(sample: np.ndarray) -> Columns | None:
    """The columns of a table, from its first (rows, columns)."""
    readings = list(_wide(sample))
    if len(readings) > 1:  # a walker's steady X can pass for a clock
        return min(readings, key=lambda columns: _scatter_of(sample, columns))
    return readings[0] if readings else _long(sample)


def scatter(positions: np.ndarray, skeleton: Skeleton) -> float:
    """A bone's length over the distance between any two joints: high if columns are misread."""
    poses = origin_as_missing(positions[:: max(1, len(positions) // 16)])
    parents, children = np.transpose(skeleton.bones)
    bones = np.linalg.norm(poses[:, parents] - poses[:, children], axis=2)
    others = np.linalg.norm(poses[:, :, None] - poses[:, None], axis=3)
    ratios = np.sort(_known_mean(bones) / _known_mean(others.reshape(len(poses), -1)))
    return float(np.nan_to_num(ratios[np.isfinite(ratios).sum() // 2]))


def _known_mean(rows: np.ndarray) -> np.ndarray:
    return np.nansum(rows, axis=1) / np.isfinite(rows).sum(axis=1)


def _scatter_of(sample: np.ndarray, columns: Columns) -> float:
    return scatter(sample[:, list(columns.points.values())], KINECTS[len(columns.points)])


def _wide(sample: np.ndarray) -> Iterator[Columns]:
    """Each way to see a row as the joints of a Kinect, with a few columns before and after."""
    width = sample.shape[1]
    for joint_count, layout in KINECTS.items():
        stride, extra = divmod(width, joint_count)
        if not 3 <= stride <= _MOST_FIELDS or extra > _MOST_EXTRA_COLUMNS:
            continue
        for lead in range(extra, -1, -1):
            grid = lead + np.arange(joint_count * stride).reshape(joint_count, stride)
            columns = _other_columns(sample, [*range(lead), *range(lead + grid.size, width)])
            if columns and (fields := _fields(sample[:8, grid].reshape(-1, stride))):
                x, state = fields
                points = dict(zip(layout.joints, grid[:, x : x + 3].tolist(), strict=True))
                states = () if state is None else grid[:, state].tolist()
                states_by_joint = dict(zip(layout.joints, states, strict=False))
                yield replace(columns, points=points, states=states_by_joint)


def _long(sample: np.ndarray) -> Columns | None:
    """A row holds a joint's name or number, after any clock and before its fields."""
    if len(sample) < min(KINECTS):
        return None
    for joint in reversed(range(min(sample.shape[1] - 3, _MOST_EXTRA_COLUMNS + 1))):
        if _lists_joints(sample[:, joint]) and (fields := _fields(sample[:, joint + 1 :])):
            if (columns := _other_columns(sample, range(joint))) is None:
                continue
            x, state = fields
            columns.points[""] = [joint + 1 + x + axis for axis in range(3)]
            if state is not None:
                columns.states[""] = joint + 1 + state
            columns.joint = joint
            return columns
    return None


def _lists_joints(cells: np.ndarray) -> bool:
    is_numbered = (np.diff(cells[: min(KINECTS)]) == 1).all() and cells.max() <= max(KINECTS)
    return bool(is_numbered or (cells == WORD).all())


def _fields(joints: np.ndarray) -> tuple[int, int | None] | None:
    """Where X and any state are among (joints, fields). A quaternion may follow X, Y and Z."""
    if joints.shape[1] == 3:
        return 0, None
    is_label = _is_whole(joints) & ~((np.abs(joints) > max(KINECTS)) & (joints != WORD)).any(axis=0)
    measured = np.flatnonzero(~is_label)
    if len(measured) not in (3, 7) or measured[2] != measured[0] + 2:
        return None
    norms = np.linalg.norm(joints[:, measured[3:]], axis=1)
    if (np.minimum(norms, np.abs(norms - 1)) > 0.05).any():
        return None
    is_state = is_label & ~((joints > _HIGHEST_STATE) & (joints != WORD)).any(axis=0)
    is_state[: measured[0]] &= joints[0, : measured[0]] != WORD  # words there are names
    states = np.flatnonzero(is_state & joints.any(axis=0))
    return int(measured[0]), int(states[0]) if len(states) == 1 else None


def _is_whole(cells: np.ndarray) -> np.ndarray:
    """For each column. Words and blanks count as whole."""
    return ~(np.abs(cells - cells.round()) > 0).any(axis=0)


def _other_columns(sample: np.ndarray, extra: Sequence[int]) -> Columns | None:
    """A clock rises, a frame count rises by ones, and an id is whole. None if one is neither."""
    frames, bodies, columns = [], [], Columns()
    for column in extra:
        values = sample[:, column]
        steps = np.diff(values[np.isfinite(values)])
        rises = steps[steps > 0]
        is_rising = (steps < 0).sum() <= len(steps) // 20 and len(rises) >= max(1, len(steps) // 40)
        if is_rising and _is_whole(values) and np.median(rises) == 1:
            frames.append(column)
        elif is_rising or (values == WORD).all():
            columns.clocks[column] = None
        elif _is_whole(values) or len(sample) == 1:
            bodies.append(column)
        else:
            return None
    return replace(columns, frame=min(frames, default=None), body=min(bodies, default=None))
