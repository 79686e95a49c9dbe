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
    rows = np.arange(len(gallery)) if excluded is None else np.flatnonzero(~excluded)
    if not len(rows):
        return rows, np.empty(0, np.float32)
    if isinstance(model, Signature):  # unit templates need one pass over the gallery
        distances = np.sqrt(np.maximum(2 - 2 * (gallery @ query.astype(gallery.dtype)), 0))
    else:
        distances = model.template_distances(query[None], gallery)[0]
    if count < len(rows):
        rows = np.sort(rows[np.argpartition(distances[rows], count)[:count]])
    rows = rows[np.argsort(distances[rows], kind="stable")]
    return rows, distances[rows]
