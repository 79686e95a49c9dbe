"""Which column of a Kinect table holds what, going by the values alone."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from gait_core.formats.capture import origin_as_missing
from gait_core.formats.columns import Columns
from gait_core.formats.rows import WORD, Rows
from gait_core.skeletons import Skeleton
from gait_core.skeletons.kinect import KINECTS

_MOST_EXTRA_COLUMNS = 3
_MOST_FIELDS = 9  # of a joint: its name, x, y, z, a quaternion and its state
_HIGHEST_STATE = 3
_SAMPLE_ROWS = 200
MOST_SCATTER = 0.55


def from_values(rows: Rows) -> Columns | None:
    """Clocks show in the first rows. Joints need rows from all over, as a body may come late."""
    columns = np.arange(rows.filled.max(initial=1))
    first = rows[:_SAMPLE_ROWS].grid(columns)
    spread = rows[:: max(1, len(rows) // _SAMPLE_ROWS)].grid(columns)
    readings = list(_wide(first, spread))
    if len(readings) > 1:  # a walker's steady X can pass for a clock
        return min(readings, key=lambda reading: _scatter_of(spread, reading))
    return readings[0] if readings else _long(rows[:_SAMPLE_ROWS], first, spread)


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


def _wide(first: np.ndarray, spread: np.ndarray) -> Iterator[Columns]:
    """Each way to see a row as the joints of a Kinect, with a few columns before and after."""
    width = first.shape[1]
    for joint_count, layout in KINECTS.items():
        stride, extra = divmod(width, joint_count)
        if not 3 <= stride <= _MOST_FIELDS or extra > _MOST_EXTRA_COLUMNS:
            continue
        for lead in range(extra, -1, -1):
            grid = lead + np.arange(joint_count * stride).reshape(joint_count, stride)
            others = [*range(lead), *range(lead + grid.size, width)]
            columns = _other_columns(first, others, least_rises=max(1, len(first) // 40))
            if columns and (fields := _fields(spread[:, grid].reshape(-1, stride))):
                x, state = fields
                points = dict(zip(layout.joints, grid[:, x : x + 3].tolist(), strict=True))
                states = () if state is None else grid[:, state].tolist()
                states_by_joint = dict(zip(layout.joints, states, strict=False))
                yield replace(columns, points=points, states=states_by_joint)


def _long(rows: Rows, first: np.ndarray, spread: np.ndarray) -> Columns | None:
    """A row holds a joint's name or number, after any clock and before its fields."""
    for joint in range(min(first.shape[1] - 3, _MOST_EXTRA_COLUMNS + 1)):
        if _lists_joints(rows, joint) and (fields := _fields(spread[:, joint + 1 :])):
            if (columns := _other_columns(first, range(joint), least_rises=1)) is None:
                continue
            x, state = fields
            columns.points[""] = [joint + 1 + x + axis for axis in range(3)]
            if state is not None:
                columns.states[""] = joint + 1 + state
            columns.joint = joint
            return columns
    return None


def _lists_joints(rows: Rows, column: int) -> bool:
    """Whether the cells all differ for a frame, and then come round again."""
    keys = rows.keys[rows.starts + column].tolist()
    return len(set(keys[: min(KINECTS)])) == min(KINECTS) and len(set(keys)) <= max(KINECTS)


def _fields(joints: np.ndarray) -> tuple[int, int | None] | None:
    """Where X and any state are among (joints, fields). A quaternion may follow X, Y and Z."""
    if joints.shape[1] == 3:
        return 0, None
    is_number = np.isfinite(joints)
    sizes = np.where(is_number, np.abs(joints), 0)
    is_label = ((sizes > max(KINECTS)) | (sizes != sizes.round())).mean(axis=0) < 0.02
    measured = np.flatnonzero(~is_label).tolist()
    is_state = is_label & (sizes.max(axis=0) <= _HIGHEST_STATE) & joints.any(axis=0)
    if len(measured) in (4, 8) and sizes[:, measured[-1]].max() <= 1:  # a score
        is_state[measured.pop()] = True
    if len(measured) not in (3, 7) or measured[2] != measured[0] + 2:
        return None
    norms = np.linalg.norm(joints[:, measured[3:]], axis=1)
    if (np.minimum(norms, np.abs(norms - 1)) > 0.05).mean() > 0.02:
        return None
    is_state[: measured[0]] &= is_number[0, : measured[0]]  # words there are names
    states = np.flatnonzero(is_state)
    return measured[0], int(states[0]) if len(states) == 1 else None


def _other_columns(sample: np.ndarray, extra: Sequence[int], least_rises: int) -> Columns | None:
    """A clock rises, a frame count rises by ones, and an id is whole. None if one is neither."""
    frames, bodies, columns = [], [], Columns()
    for column in extra:
        values = sample[:, column]
        steps = np.diff(values[np.isfinite(values)])
        rises = steps[steps > 0]
        is_rising = (steps < 0).sum() <= len(rises) // 10 and len(rises) >= least_rises
        is_whole = not (np.abs(values - values.round()) > 0).any()
        if is_rising and is_whole and np.median(rises) == 1:
            frames.append(column)
        elif is_rising or (values == WORD).all():
            columns.clocks[column] = None
        elif is_whole or len(sample) == 1:
            bodies.append(column)
        else:
            return None
    return replace(columns, frame=min(frames, default=None), body=min(bodies, default=None))
