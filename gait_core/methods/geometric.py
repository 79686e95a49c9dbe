"""What the methods with features designed by hand share."""

from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np

from gait_core.cycles import Cycle
from gait_core.errors import GaitError
from gait_core.methods.base import Method
from gait_core.methods.batch import Batch
from gait_core.methods.body import Body
from gait_core.methods.coordinates import gaps_of, require_points
from gait_core.skeletons import BODY_LANDMARKS

ROUNDING = 1e-5  # a feature that spreads less, in metres or radians, is constant


class BodyMethod(Method):
    """Measures each cycle's landmarks by a fixed rule."""

    learns = False

    @staticmethod
    def measure(body: Body) -> list[np.ndarray]:
        """Features of shape (cycles,), or signals of shape (frames, cycles)."""
        raise NotImplementedError

    def _checked(self, cycles: Sequence[Cycle]) -> Batch:
        batch = Batch.of(cycles)
        needed = [BODY_LANDMARKS.index(name) for name in self.landmarks]
        require_points(batch.per_cycle(gaps_of, BODY_LANDMARKS, True)[:, needed], self.landmarks)
        if any(cycle.side is None for cycle in batch):
            raise GaitError(f"{self.title} takes whole cycles, not clips")
        return batch

    def transform(self, cycles: Sequence[Cycle]) -> np.ndarray:
        return self._checked(cycles).per_cycle(_measure, self.measure)


def _measure(cycles: Batch, measure: Callable[[Body], list[np.ndarray]]) -> np.ndarray:
    return np.ascontiguousarray(np.vstack(measure(cycles.once(Body)), dtype=np.float32).T)


class GeometricMethod(BodyMethod):
    """Euclidean distance after standardising on the learning set, less its constant features."""

    learns = True

    def fit(self, cycles: Sequence[Cycle], walkers: Any = None, takes: Any = None) -> Self:
        features = super().transform(cycles)
        spread = features.std(axis=0, dtype=np.float64)
        self.kept_ = spread > ROUNDING
        if not self.kept_.any():
            raise GaitError(f"no feature of {self.title} varies among the learning cycles")
        self.mean_ = features.mean(axis=0, dtype=np.float64)[self.kept_].astype(np.float32)
        self.spread_ = spread[self.kept_].astype(np.float32)
        return self

    def transform(self, cycles: Sequence[Cycle]) -> np.ndarray:
        self._require_fitted()
        return (super().transform(cycles).compress(self.kept_, axis=1) - self.mean_) / self.spread_


def skew(signal: np.ndarray) -> np.ndarray:
    centred = signal - signal.mean(axis=0)
    squares = centred * centred
    return (squares * centred).mean(axis=0) / np.maximum(squares.mean(axis=0), ROUNDING**2) ** 1.5


_STATISTICS = {
    "mean": lambda signal: signal.mean(axis=0),
    "std": lambda signal: signal.std(axis=0),
    "min": lambda signal: signal.min(axis=0),
    "max": lambda signal: signal.max(axis=0),
    "change": lambda signal: np.abs(np.diff(signal, axis=0)).mean(axis=0),
    "skew": skew,
}


def summarise(signals: Sequence[np.ndarray], *statistics: str) -> list[np.ndarray]:
    """Each named statistic of each signal."""
    return [_STATISTICS[name](signal) for signal in signals for name in statistics]
