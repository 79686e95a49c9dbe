"""A flat map of recordings on which near ones stay near."""

import numpy as np

from gait_core.identification.geometry import Groups, as_points
from gait_core.identification.neighbours import comparisons
from gait_core.methods import Method

_NEIGHBOURS = 10
_MOST_EXACT, _REACH = 2000, 12  # points; beyond them, the cells that each searches
_DRAWS = 32
_STEPS = 400
_REPULSIONS = 3  # for each attraction
_LEAST_TO_SPREAD = 12  # fewer are drawn on their two principal axes


def walker_map(model: Method, templates: np.ndarray) -> np.ndarray:
    """(recordings, 2), within -1 and 1. Only nearness has a meaning, not the axes."""
    if len(templates) < 2:
        return np.zeros((len(templates), 2), np.float32)
    random = np.random.default_rng(0)
    points = as_points(model, templates)
    places = _principal_plane(points, points[:: len(points) // 500 + 1])
    if len(points) >= _LEAST_TO_SPREAD:
        places = _spread(10 * _fitted(places), _drawn(*_neighbours(points), random), random)
    places = _fitted(places)
    return np.column_stack([places.real, places.imag]).astype(np.float32)


def _principal_plane(points: np.ndarray, sample: np.ndarray) -> np.ndarray:
    """Places are complex numbers: x + iy."""
    axes = np.linalg.svd(sample, full_matrices=False)[2][:2]
    return (points @ axes.T @ np.array([1, 1j])[: len(axes)]).astype(np.complex64)


def _fitted(places: np.ndarray) -> np.ndarray:
    centred = places - places.mean()
    return centred / max(float(np.abs(centred).max()), 1e-12)


def _neighbours(points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """(points, _NEIGHBOURS) of the nearest others, and of their squared distances."""
    rows = np.arange(len(points))
    nearest = np.repeat(rows[:, None], _NEIGHBOURS, axis=1)
    least = np.full(nearest.shape, np.inf, np.float32)
    reach = _REACH if len(rows) > _MOST_EXACT else None
    for queries, members, squares in comparisons(Groups.of(points), rows, rows, reach):
        squares = np.hstack([least[queries], squares])
        columns = np.argpartition(squares, _NEIGHBOURS)[:, :_NEIGHBOURS]
        earlier = np.take_along_axis(nearest[queries], columns.clip(max=_NEIGHBOURS - 1), axis=1)
        met = members[(columns - _NEIGHBOURS).clip(0)]
        nearest[queries] = np.where(columns < _NEIGHBOURS, earlier, met)
        least[queries] = np.take_along_axis(squares, columns, axis=1)
    return nearest, least


def _drawn(nearest: np.ndarray, squares: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """(draws, points) from each point's neighbours, the nearer the more often."""
    squares = squares - squares.min(axis=1, keepdims=True)
    ends = np.exp(-5 * squares / (squares.max(axis=1, keepdims=True) + 1e-12)).T.cumsum(axis=0)
    picks = (random.random((_DRAWS, 1, len(nearest))) * ends[-1] > ends[:-1]).sum(axis=1)
    return nearest[np.arange(len(nearest)), picks]


def _spread(places: np.ndarray, neighbours: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Each step draws every point towards a neighbour and pushes it from random others."""
    for step in range(_STEPS):
        gap = places[neighbours[step % _DRAWS]] - places
        away = places - places[random.integers(len(places), size=(_REPULSIONS, len(places)))]
        squares = np.abs(away) ** 2
        pull = gap * np.abs(gap) / (1 + np.abs(gap) ** 2)  # fades, to leave room for each marker
        push = (away / ((0.05 + squares) * (1 + squares))).sum(axis=0)
        places = places + 0.7 * (1 - step / _STEPS) * (pull + push)
    return places
