"""The recordings that an experiment runs on."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.metrics import label_codes
from gait_core.motion import Motion
from gait_core.skeletons import Skeleton


@dataclass(frozen=True)
class Walk:
    """What is known of a labelled recording without opening it."""

    recording: Hashable  # the caller's key; no result depends on it
    walker: str  # the label, not a database id
    cycle_count: int
    take: Hashable = None  # None for a take of its own
    name: str = ""
    tag: str = ""
    digest: str = ""  # of its content; tells when two studies hold the same recording


class Dataset:
    """Walks in an order that depends on no id. Cycles load on first use, so planning is cheap."""

    def __init__(
        self,
        walks: Iterable[Walk],
        load_cycles: Callable[[Walk], Sequence[Any]],
        load_motion: Callable[[Walk], Motion] | None = None,
        kind: str = "skeleton",
        skeletons: Iterable[Skeleton] = (),
    ) -> None:
        self.walks = sorted(walks, key=lambda w: (w.walker, w.name, w.cycle_count, w.digest))
        self.load_cycles, self.load_motion = load_cycles, load_motion
        self.kind = kind
        self._skeletons = skeletons

    @staticmethod
    def of(cycles: Mapping[Walk, Sequence[Any]]) -> Dataset:
        """From cycles that are already in memory."""
        firsts = [found[0] for found in cycles.values() if found]
        skeletons = [cycle.skeleton for cycle in firsts if hasattr(cycle, "skeleton")]
        kind = "silhouette" if firsts and not skeletons else "skeleton"
        return Dataset(cycles, cycles.__getitem__, kind=kind, skeletons=skeletons)

    @cached_property
    def skeletons(self) -> list[Skeleton]:
        """Each layout among the walks."""
        return list(self._skeletons)

    @cached_property
    def labels(self) -> list[str]:
        """The walkers that have a cycle, sorted."""
        return sorted({walk.walker for walk in self.walks if walk.cycle_count})

    @cached_property
    def cycles(self) -> list[Any]:
        cycles: list[Any] = []
        for walk in self.walks:
            found = self.load_cycles(walk) if walk.cycle_count else ()
            if len(found) != walk.cycle_count:
                raise GaitError(f"the cycles of {walk.name} have changed; start a new evaluation")
            cycles += found
        return cycles

    @cached_property
    def walk_takes(self) -> np.ndarray:
        """A number for each walk's take."""
        return label_codes(
            index if walk.take is None else (walk.walker, walk.take)
            for index, walk in enumerate(self.walks)
        )

    @cached_property
    def recordings(self) -> np.ndarray:
        """Each cycle's index into `walks`."""
        return np.repeat(np.arange(len(self.walks)), [walk.cycle_count for walk in self.walks])

    @cached_property
    def walkers(self) -> np.ndarray:
        """Each cycle's walker."""
        return np.array([walk.walker for walk in self.walks], object)[self.recordings]

    @cached_property
    def takes(self) -> np.ndarray:
        """Each cycle's take."""
        return self.walk_takes[self.recordings]

    @cached_property
    def has_second_takes(self) -> bool:
        """Whether any walker has cycles in two takes."""
        return len(np.unique(self.takes)) > len(self.labels)

    def rows_of(self, walkers: Iterable[str]) -> np.ndarray:
        """The indices of those walkers' cycles."""
        chosen = set(walkers)
        return np.flatnonzero(np.array([w.walker in chosen for w in self.walks])[self.recordings])
