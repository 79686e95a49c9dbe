"""Cycles of one layout as plain arrays, for storage and export."""

from collections.abc import Mapping, Sequence

import numpy as np

from gait_core.cycles.cycle import CYCLE_FRAMES, Cycle
from gait_core.errors import GaitError
from gait_core.skeletons import Skeleton

_VERSION = 1


def cycles_to_arrays(cycles: Sequence[Cycle]) -> dict[str, np.ndarray]:
    """One row a cycle. A clip's side is "", and a view without a sensor is NaN."""
    positions = [cycle.positions for cycle in cycles] or np.empty((0, CYCLE_FRAMES, 0, 3))
    views = [np.full(3, np.nan) if cycle.view is None else cycle.view for cycle in cycles]
    return {
        "cycles_version": np.array(_VERSION),
        "start": np.array([cycle.start for cycle in cycles], np.int64),
        "stop": np.array([cycle.stop for cycle in cycles], np.int64),
        "side": np.array([cycle.side or "" for cycle in cycles], str),
        "duration_s": np.array([cycle.duration_s for cycle in cycles], float),
        "positions": np.array(positions, np.float32),
        "view": np.array(views, np.float32).reshape(-1, 3),
    }


def cycles_from_arrays(arrays: Mapping[str, np.ndarray], skeleton: Skeleton) -> list[Cycle]:
    if arrays["cycles_version"] > _VERSION:
        raise GaitError("these cycles were saved by a later release")
    columns = (arrays[name].tolist() for name in ("start", "stop", "side", "duration_s"))
    views = arrays["view"]
    viewed = np.isfinite(views[:, 0]).tolist()
    return [
        Cycle(start, stop, side or None, duration_s, positions, skeleton, view if seen else None)
        for start, stop, side, duration_s, positions, view, seen in zip(
            *columns, arrays["positions"], views, viewed, strict=True
        )
    ]
