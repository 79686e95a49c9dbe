"""Where a cell's method meets its split. Work that cells share is done once, and kept here."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gait_core.cycles import common_skeleton
from gait_core.errors import GaitError
from gait_core.experiments.dataset import Dataset
from gait_core.experiments.request import Request
from gait_core.experiments.splits import Split, Splitter
from gait_core.experiments.upload import Upload
from gait_core.methods import METHODS, Batch, Method, method

MAX_MATRIX_CYCLES = 20_000  # for a method with a distance of its own: 1.6 GB
_SHARED_MATRIX_CYCLES = 8_000

Cell = dict[str, Any]  # JSON values; has at least experiment, method and repeat
Damage = Callable[[Batch], Sequence[Any]]  # hashable, and equal where its result would be


@dataclass(frozen=True, eq=False)
class Samples:
    """The evaluation side of a split, as `separability` takes it."""

    values: np.ndarray  # templates, or their distances
    metric: str  # "euclidean" or "precomputed"
    walkers: np.ndarray
    takes: np.ndarray | None  # None under the all-pairs rule


class Bench:
    def __init__(
        self,
        request: Request,
        data: Dataset,
        learning: Dataset | None,
        uploads: Mapping[str, Upload],
    ) -> None:
        self.request, self.data, self.uploads = request, data, uploads
        self.learning = learning or data
        self.splitter = Splitter(request, data, learning)
        self._kept: dict[Hashable, tuple[Hashable, Any]] = {}

    def keep[Kept](self, slot: Hashable, key: Hashable, compute: Callable[[], Kept]) -> Kept:
        """`compute()`, remembered until the slot is asked for with another key."""
        if slot not in self._kept or self._kept[slot][0] != key:
            self._kept.pop(slot, None)
            self._kept[slot] = key, compute()
        return self._kept[slot][1]

    def model(self, name: str) -> Method:
        """Unfitted, with the request's parameters."""
        return method(name, **self.request.parameters.get(name, {}))

    @property
    def least_learning(self) -> int:
        return 2 if any(METHODS[name].supervised for name in self.request.methods) else 1

    def split_cells(self, methods: Sequence[str], sweep: Sequence[Cell] = ({},)) -> list[Cell]:
        """A cell for each repeat, point of the sweep and method, at the request's split."""
        learning, evaluation = self.splitter.sizes(self.least_learning)
        sizes = {"learning_walkers": learning, "evaluation_walkers": evaluation}
        return [
            {"method": name, "repeat": repeat, **sizes, **point}
            for repeat in range(self.request.repeats)
            for point in sweep
            for name in methods
        ]

    def split(self, cell: Cell) -> Split:
        sizes = cell["learning_walkers"], cell["evaluation_walkers"]
        return self.splitter.split(cell["repeat"], *sizes)

    @cached_property
    def _clean(self) -> Batch:
        """The evaluated study's cycles, then any from a learning study."""
        return Batch(self.data.cycles + (self.learning.cycles if self.splitter.separate else []))

    def _learning_rows(self, split: Split) -> np.ndarray:
        first = len(self.data.cycles) if self.splitter.separate else 0
        return first + self.learning.rows_of(split.learning)

    def cycles(self, split: Split, damage: Damage | None = None) -> Batch:
        """All cycles, on the learning walkers' mean skeleton if that is asked for, then damaged."""

        def rebuilt() -> Batch:
            reference = self._clean.part(self._learning_rows(split))
            return Batch(common_skeleton(self._clean, reference=reference))

        common = self.request.common_skeleton
        whole = self.keep("common", split, rebuilt) if common else self._clean
        if damage is None:
            return whole
        return self.keep("damaged", (common and split, damage), lambda: Batch(damage(whole)))

    def fitted(self, name: str, split: Split, damage: Damage | None = None) -> Method:
        """The method, fitted on the split's learning walkers and on nothing else."""
        whole, rows = self.cycles(split, damage), self.learning.rows_of(split.learning)
        part = self.keep(
            "learning", (split, damage), lambda: whole.part(self._learning_rows(split))
        )
        return self.model(name).fit(part, self.learning.walkers[rows], self.learning.takes[rows])

    def samples(self, name: str, split: Split, damage: Damage | None = None) -> Samples:
        rows = self.data.rows_of(split.evaluation)
        if upload := self.uploads.get(name):
            own = self.keep(("upload", name), None, lambda: upload.rows_for(self.data))[rows]
            values = upload.values[np.ix_(own, own) if upload.precomputed else own]
            metric = upload.metric
        else:
            values = self._values(name, split, damage, rows)
            metric = "euclidean" if METHODS[name].euclidean else "precomputed"
        takes = None if self.request.all_pairs else self.data.takes[rows]
        return Samples(values, metric, self.data.walkers[rows], takes)

    def shares_matrix(self, name: str) -> bool:
        """Whether every split can read this method's distances from one matrix."""
        kind = METHODS.get(name)
        costly_and_fixed = kind is not None and not kind.euclidean and not kind.learns
        small = len(self.data.recordings) <= _SHARED_MATRIX_CYCLES
        return costly_and_fixed and small and not self.request.common_skeleton

    def _values(self, name: str, split: Split, damage: Damage | None, rows: np.ndarray) -> Any:
        model, whole = self.fitted(name, split, damage), self.cycles(split, damage)
        if model.euclidean:
            return model.transform(whole.part(rows))
        if damage is None and self.shares_matrix(name):
            every = whole.part(np.arange(len(self.data.cycles)))
            matrix = self.keep(("matrix", name), None, lambda: distance_matrix(model, every))
            return matrix[rows].take(rows, axis=1)
        return distance_matrix(model, whole.part(rows))


def distance_matrix(model: Method, cycles: Batch) -> np.ndarray:
    """Between all the cycles, measuring each pair about once."""
    if len(cycles) > MAX_MATRIX_CYCLES:
        raise GaitError(f"{model.title} is evaluated on at most {MAX_MATRIX_CYCLES:,} cycles")
    templates = model.transform(cycles)
    matrix = np.empty((len(cycles), len(cycles)), np.float32)
    for start in range(0, len(cycles), 128):
        rows = slice(start, start + 128)
        matrix[rows, start:] = model.template_distances(templates[rows], templates[start:])
        matrix[start:, rows] = matrix[rows, start:].T
    np.fill_diagonal(matrix, 0)
    return matrix
