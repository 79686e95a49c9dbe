"""What the learned linear methods share."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from gait_core.cycles import Cycle
from gait_core.methods.batch import Batch
from gait_core.methods.coordinates import CoordinateMethod, points_of, shared_points
from gait_core.methods.principal_axes import PrincipalAxes


def _principal_axes(cycles: Batch) -> PrincipalAxes:
    points = cycles.per_cycle(points_of, *cycles.whole.once(shared_points))
    return PrincipalAxes(points.reshape(len(points), -1))


class LinearMethod(CoordinateMethod):
    """A projection under which the learning templates have unit covariance."""

    supervised = True

    def _directions(self, axes: PrincipalAxes, averaging: np.ndarray) -> np.ndarray:
        """Orthonormal (axes, features). A row of `averaging` takes the mean of one walker."""
        raise NotImplementedError

    def fit(self, cycles: Sequence[Cycle], walkers: Any = None, takes: Any = None) -> Self:
        self.check_parameters()
        batch, members = self._labelled(Batch.of(cycles), walkers)
        self._choose_points(batch)
        axes = batch.once(_principal_axes)
        averaging = (members / members.sum(axis=1, keepdims=True)).astype(np.float32)
        self.mean_, self.projection_ = axes.mean, axes.projection(self._directions(axes, averaging))
        return self

    def transform(self, cycles: Sequence[Cycle]) -> np.ndarray:
        return self._samples(Batch.of(cycles)) @ self.projection_ - self.mean_ @ self.projection_
