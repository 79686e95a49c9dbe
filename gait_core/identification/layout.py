"""A flat map of recordings on which near ones stay near."""

import numpy as np

from gait_core.identification.geometry import Groups, as_points, blocks
from gait_core.methods import Method

_NEIGHBOURS = 10
_MOST_REFERENCES = 20_000  # beyond this, neighbours are sought in a sample
_STEPS = 400
_REPULSIONS = 3  # for each attraction
_LEAST_TO_SPREAD = 12  # fewer are drawn on their two principal axes


def walker_map(model: Method, templates: np.ndarray) -> np.ndarray:
    """(recordings, 2), within -1 and 1. Only nearness has a meaning, not the axes."""
    if len(templates) < 2:
        return np.zeros((len(templates), 2), np.float32)
    random = np.random.default_rng(0)
    points = as_points(model, templates)
    references = np.sort(random.permutation(len(points))[:_MOST_REFERENCES])
    places = _principal_plane(points, points[references[:: len(references) // 500 + 1]])
    if len(points) >= _LEAST_TO_SPREAD:
        places = _spread(10 * _fitted(places), _neighbours(points, references, random), random)
    places = _fitted(places)
    return np.column_stack([places.real, places.imag]).astype(np.float32)


def _principal_plane(points: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """Places are complex numbers: x + iy."""
    axes = np.linalg.svd(sample, full_matrices=False)[2][:2]
    return (points @ axes.T @ np.array([1, 1j])[: len(axes)]).astype(np.complex64)


def _fitted(places: np.ndarray) -> np.ndarray:
    centred = places - places.mean()
    return centred / max(float(np.abs(centred).max()), 1e-12)


def _neighbours(
    points: np.ndarray, references: np.ndarray, random: np.random.Generator
) -> np.ndarray:
    """(points, 32) draws from each point's nearest references, the nearer the more often."""
    each, draws = Groups.of(points), []
    candidates, rows = each[references], np.arange(len(points))
    for block in blocks(len(points), len(references)):
        squares = each[block].squared_distances(candidates)
        columns = np.argpartition(squares, _NEIGHBOURS, axis=1)[:, : _NEIGHBOURS + 1]
        near = np.take_along_axis(squares, columns, axis=1)
        near[references[columns] == rows[block, None]] = np.nan
        near -= np.nanmin(near, axis=1, keepdims=True)
        scores = np.nan_to_num(-5 * near / (np.nanmax(near, axis=1)[:, None] + 1e-12), nan=-np.inf)
        picks = (scores[:, None] + random.gumbel(size=(len(near), 32, near.shape[1]))).argmax(2)
        draws.append(references[np.take_along_axis(columns, picks, axis=1)])
    return np.concatenate(draws)


def _spread(places: np.ndarray, neighbours: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each step draws every point towards a neighbour and pushes it from random others."""
    for step in range(_STEPS):
        gap = places[neighbours[:, step % neighbours.shape[1]]] - places
        away = places - places[random.integers(len(places), size=(_REPULSIONS, len(places)))]
        squares = np.abs(away) ** 2
        pull = gap * np.abs(gap) / (1 + np.abs(gap) ** 2)  # fades, to leave room for each marker
        push = (away / ((0.05 + squares) * (1 + squares))).sum(axis=0)
        places = places + 0.7 * (1 - step / _STEPS) * (pull + push)
    return places
