"""Templates or distances from somebody's own method."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass

import numpy as np

from gait_core.errors import GaitError
from gait_core.experiments.dataset import Dataset
from gait_core.metrics import check_samples


@dataclass(frozen=True, eq=False)
class Upload:
    values: np.ndarray  # (cycles, features), or (cycles, cycles) distances
    cycles: Sequence[tuple[Hashable, int]]  # each row's recording, and its index among its cycles
    precomputed: bool = False  # true for distances

    @property
    def metric(self) -> str:
        return "precomputed" if self.precomputed else "euclidean"

    def rows_for(self, data: Dataset) -> np.ndarray:
        """The row of each of the data set's cycles. Rows of other cycles are ignored."""
        check_samples(self.values, self.metric)
        rows = {(recording, index): row for row, (recording, index) in enumerate(self.cycles)}
        if not len(rows) == len(self.cycles) == len(self.values):
            raise GaitError(f"the upload has {len(self.values)} rows for {len(rows)} cycles")
        wanted = [(w.recording, index) for w in data.walks for index in range(w.cycle_count)]
        if lacking := sum(cycle not in rows for cycle in wanted):
            raise GaitError(f"the upload has no row for {lacking} of the {len(wanted)} cycles")
        return np.array([rows[cycle] for cycle in wanted])
