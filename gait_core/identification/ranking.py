"""Exact search."""

import numpy as np

from gait_core.methods import Method
from gait_core.methods.signature import Signature


def search(
    model: Method,
    query: np.ndarray,
    gallery: np.ndarray,
    count: int = 20,
    excluded: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """The rows of the nearest `count` templates, nearest first, and their distances.

    `excluded` is a mask of the rows to leave out, such as those of the query's own take.
    """
    if not len(gallery):
        return np.empty(0, np.intp), np.empty(0, np.float32)
    is_unit = isinstance(model, Signature)  # then minus the cosine ranks, in one pass
    if is_unit:
        keys = gallery @ -query.astype(gallery.dtype)
    else:
        keys = model.template_distances(query[None], gallery)[0]
    wanted = np.ones(len(keys), bool) if excluded is None else ~excluded
    if count < np.count_nonzero(wanted):
        wanted &= ~(keys > np.partition(keys[wanted], count)[count])
    rows = np.flatnonzero(wanted)
    rows = rows[np.argsort(keys[rows], kind="stable")[:count]]
    return rows, np.sqrt(np.maximum(2 + 2 * keys[rows], 0)) if is_unit else keys[rows]
