"""The eigenvectors of the total scatter, for methods that need only a few vectors along them."""

import numpy as np
from scipy.linalg import eigh_tridiagonal
from scipy.linalg.blas import ssyrk
from scipy.linalg.lapack import sormqr, ssytrd

from gait_core.errors import GaitError

_NOISE_FLOOR = 1e-6  # share of the largest variance under which single precision says nothing
_WORK = 128  # LAPACK's room for each row, enough for its blocked routines


class PrincipalAxes:
    """From the smaller of the two Gram matrices.

    Its eigenvectors stay a product, of reflections and a tridiagonal matrix's eigenvectors.
    Multiplying that out would take as long as all the rest.
    """

    def __init__(self, samples: np.ndarray) -> None:
        self.mean = samples.mean(axis=0)
        self._centred = samples - self.mean
        self._by_sample = len(samples) <= samples.shape[1]
        gram = ssyrk(1 / len(samples), self._centred.T, trans=self._by_sample, lower=True)
        if gram.trace() < 1e-10:
            raise GaitError("the learning cycles are all the same")
        packed, diagonal, beside, self._tau, _ = ssytrd(
            gram, lower=True, lwork=_WORK * len(gram), overwrite_a=True
        )
        self._reflections = np.asfortranarray(packed[1:, :-1])
        variances, self._vectors = eigh_tridiagonal(diagonal, beside)
        self.variances = variances[variances > _NOISE_FLOOR * variances[-1]][::-1].astype(float)

    def whitened(self, count: int, weights: np.ndarray) -> np.ndarray:
        """Weighted sums of the samples, on the leading axes at unit variance."""
        count = min(count, len(self.variances))
        sums = weights if self._by_sample else weights @ self._centred
        along = (self._reflect(sums.T, "T").T @ self._vectors[:, -count:])[:, ::-1]
        scale = len(self._centred) if self._by_sample else 1 / self.variances[:count]
        return along * np.sqrt(scale)

    def projection(self, directions: np.ndarray) -> np.ndarray:
        """Turn (axes, features) directions among whitened samples into ones among coordinates."""
        variances = self.variances[: len(directions), None]
        scale = variances * np.sqrt(len(self._centred)) if self._by_sample else np.sqrt(variances)
        rising = (directions / scale)[::-1].astype(np.float32)
        combined = self._reflect(self._vectors[:, -len(rising) :] @ rising, "N")
        return self._centred.T @ combined if self._by_sample else combined

    def _reflect(self, columns: np.ndarray, transpose: str) -> np.ndarray:
        work = _WORK * (columns.shape[1] + _WORK)
        rest = sormqr("L", transpose, self._reflections, self._tau, columns[1:], work)[0]
        return np.vstack([columns[:1], rest])
