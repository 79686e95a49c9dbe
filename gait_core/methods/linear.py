"""What the learned linear methods share: the principal axes of the learning cycles."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from scipy.linalg import eigh
from scipy.linalg.blas import ssyrk

from gait_core.cycles import Cycle
from gait_core.errors import GaitError
from gait_core.methods.batch import Batch
from gait_core.methods.coordinates import CoordinateMethod, points_of, shared_points

_NOISE_FLOOR = 1e-6  # share of the largest variance under which single precision says nothing


class PrincipalAxes:
    """The total scatter's eigenvectors, from the smaller of the two Gram matrices."""

    def __init__(self, cycles: Batch) -> None:
        samples = cycles.per_cycle(points_of, *cycles.whole.once(shared_points)).reshape(
            len(cycles), -1
        )
        self.mean = samples.mean(axis=0)
        self._centred = samples - self.mean
        self._by_sample = len(samples) <= samples.shape[1]
        gram = ssyrk(1 / len(samples), self._centred.T, trans=self._by_sample, lower=True)
        variances, vectors = eigh(gram, driver="evd", overwrite_a=True, check_finite=False)
        rank = int((variances > _NOISE_FLOOR * variances[-1]).sum())
        if variances[-1] < 1e-12:
            raise GaitError("the learning cycles are all the same")
        self.variances = variances[::-1][:rank].astype(np.float64)
        self._vectors = np.ascontiguousarray(vectors[:, ::-1][:, :rank])

    def whitened(self, count: int, weights: np.ndarray) -> np.ndarray:
        """Weighted sums of the samples, on the leading axes at unit variance."""
        vectors = self._vectors[:, :count]
        if self._by_sample:
            return weights @ vectors * np.sqrt(len(vectors))
        return weights @ self._centred @ vectors / np.sqrt(self.variances[:count])

    def projection(self, directions: np.ndarray) -> np.ndarray:
        """Turn (axes, features) directions among whitened samples into ones among coordinates."""
        vectors, variances = self._vectors[:, : len(directions)], self.variances[: len(directions)]
        scale = variances * np.sqrt(len(vectors)) if self._by_sample else np.sqrt(variances)
        combined = vectors @ (directions / scale[:, None]).astype(np.float32)
        return self._centred.T @ combined if self._by_sample else combined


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
        axes = batch.once(PrincipalAxes)
        averaging = (members / members.sum(axis=1, keepdims=True)).astype(np.float32)
        self.mean_, self.projection_ = axes.mean, axes.projection(self._directions(axes, averaging))
        return self

    def transform(self, cycles: Sequence[Cycle]) -> np.ndarray:
        return (self._samples(Batch.of(cycles)) - self.mean_) @ self.projection_
