"""Recordings whose label is probably wrong."""

from dataclasses import dataclass

import numpy as np

from gait_core.identification.geometry import Groups, as_points, blocks, whole_takes
from gait_core.methods import Method
from gait_core.metrics.labels import joint_codes

_NEARER = 0.8  # another walker must be nearer than the recording's own by this factor


@dataclass(frozen=True)
class Suspect:
    row: int
    walker: int  # whom it looks like
    distance: float  # root mean squared, to that walker's recordings
    own_distance: float  # to the other takes of the walker that it is labelled as


def mislabelled(
    model: Method, templates: np.ndarray, walkers: np.ndarray, takes: np.ndarray | None = None
) -> list[Suspect]:
    """Those clearly nearer to another walker than to their own, the clearest first."""
    known = np.flatnonzero(walkers >= 0)
    names, labels = np.unique(walkers[known], return_inverse=True)
    if len(names) < 2:
        return []
    own_takes = joint_codes(labels, whole_takes(takes, len(walkers))[known])
    points = as_points(model, templates[known])
    each, by_walker = Groups.of(points), Groups.of(points, labels)

    def summed_squares(groups: Groups, codes: np.ndarray) -> np.ndarray:
        products = np.einsum("ij,ij->i", points, groups.centres[codes])
        squares = each.mean_squares + groups.mean_squares[codes] - 2 * products
        return squares * np.bincount(codes)[codes]

    others = np.bincount(labels)[labels] - np.bincount(own_takes)[own_takes]
    own = summed_squares(by_walker, labels) - summed_squares(
        Groups.of(points, own_takes), own_takes
    )
    own = np.sqrt(own.clip(0) / np.maximum(others, 1)) * (others > 0)
    suspects: list[Suspect] = []
    for block in blocks(len(points), len(names)):
        squares = each[block].squared_distances(by_walker)
        squares[np.arange(len(squares)), labels[block]] = np.inf
        distances, likeliest = np.sqrt(squares.min(axis=1).clip(0)), names[squares.argmin(axis=1)]
        columns = (known[block], likeliest, distances, own[block])
        doubted = distances < _NEARER * own[block]
        suspects += map(Suspect, *(column[doubted].tolist() for column in columns), strict=True)
    return sorted(suspects, key=lambda suspect: suspect.distance / suspect.own_distance)
