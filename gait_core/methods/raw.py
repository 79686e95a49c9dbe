"""The baseline that learns nothing."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np

from gait_core.cycles import Cycle
from gait_core.methods.batch import Batch
from gait_core.methods.coordinates import CoordinateMethod


class Raw(CoordinateMethod):
    """Euclidean distance between the joint coordinates themselves."""

    title = "Raw coordinates"

    def fit(self, cycles: Sequence[Cycle], walkers: Any = None, takes: Any = None) -> Self:
        self._choose_points(Batch.of(cycles))
        return self

    def transform(self, cycles: Sequence[Cycle]) -> np.ndarray:
        return self._samples(Batch.of(cycles))
