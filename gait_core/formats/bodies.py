"""The bodies of a table, told apart."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gait_core.formats.capture import check_size
from gait_core.formats.rows import Rows

_MOST_IN_VIEW = 6
_LEAST_HOP = 0.1  # of the body's size
_LEAST_HOPS = 10  # in a row


def rows_by_body(rows: Rows, column: int | None) -> Iterator[tuple[str, Rows]]:
    """Each id in the column, with its rows."""
    count = 0 if column is None else len(np.unique(rows.keys[rows.starts + column]))
    if column is None or count == len(rows) > _MOST_IN_VIEW:  # such an "id" numbers the rows
        yield "", rows
        return
    check_size(1, 1, count)
    ids, codes = rows.labels(column)
    yield from ((body, rows[codes == code]) for code, body in enumerate(ids))


def check_one_body(frames: Rows, positions: np.ndarray) -> None:
    """Refuse frames that hop between places and back, as those of several people do."""
    if len(positions) < _LEAST_HOPS + _MOST_IN_VIEW:
        return
    by_joint = np.ascontiguousarray(positions.swapaxes(0, 1))
    low, high = np.fmin.reduce(by_joint), np.fmax.reduce(by_joint)
    centres = (low + high) / 2
    later = sliding_window_view(centres[1:], _MOST_IN_VIEW, axis=0)
    moved = np.linalg.norm(later - centres[: len(later), :, None], axis=1)
    size = np.linalg.norm(high - low, axis=1)[: len(later)]
    is_hop = moved[:, 0] > np.maximum(_LEAST_HOP * size, 3 * moved[:, 1:].min(axis=1))
    if len(starts := np.flatnonzero(sliding_window_view(is_hop, _LEAST_HOPS).all(axis=1))):
        cause = "the rows alternate between bodies here, and no column (such as body_id) says which"
        raise frames.error(starts[0], cause)
