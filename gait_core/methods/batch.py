"""Cycles that remember what was computed from them, so that methods and splits share the work."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from gait_core.errors import GaitError


class Batch(Sequence[Any]):
    """A sequence of cycles. Arrays that it hands out are shared: do not write to them."""

    def __init__(self, cycles: Sequence[Any]) -> None:
        self._cycles = list(cycles)
        self._whole: Batch | None = None
        self._rows = np.arange(len(self._cycles))
        self._results: dict[Hashable, Any] = {}

    @staticmethod
    def of(cycles: Sequence[Any]) -> Batch:
        if not len(cycles):
            raise GaitError("there are no cycles")
        return cycles if isinstance(cycles, Batch) else Batch(cycles)

    def __len__(self) -> int:
        return len(self._cycles)

    def __getitem__(self, index: Any) -> Any:
        return self._cycles[index]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._cycles)

    @property
    def whole(self) -> Batch:
        """The batch that this is a part of, or itself."""
        return self if self._whole is None else self._whole.whole

    def part(self, rows: np.ndarray) -> Batch:
        """Some of the cycles, which take their `per_cycle` results from the whole."""
        part = Batch([self._cycles[row] for row in rows.tolist()])
        part._whole, part._rows = self, rows
        return part

    def once[Result](self, compute: Callable[..., Result], *arguments: Hashable) -> Result:
        """`compute(self, *arguments)`, remembered."""
        key = (compute, arguments)
        if key not in self._results:
            self._results[key] = compute(self, *arguments)
        return self._results[key]

    def per_cycle(self, compute: Callable[..., np.ndarray], *arguments: Hashable) -> np.ndarray:
        """As `once`, for a result whose every row depends on that row's cycle alone."""
        if self._whole is None:
            return self.once(compute, *arguments)
        return self._whole.per_cycle(compute, *arguments)[self._rows]
