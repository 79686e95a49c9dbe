"""What every source gives: frames of skeletons, in metres, right-handed, with Y up."""

from collections.abc import Generator, Mapping, Sequence
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.skeletons import Skeleton

MOST_BODIES = 6
SENSOR_TIMEOUT_MS = 10_000  # a Kinect takes seconds over its first frame
_ABSENCE_S = 1.0


@dataclass(frozen=True)
class Layout:
    """What holds for all of a source's frames."""

    skeleton: Skeleton
    fps: float  # nominal
    is_clean: bool = False  # else they are a depth sensor's own, seen from the origin
    viewpoints: Mapping[str, Sequence[float]] = field(default_factory=dict)  # by clean body

    @property
    def absence_s(self) -> float:
        """A body that is unseen for longer has left."""
        return max(_ABSENCE_S, 2 / self.fps)


@dataclass(frozen=True, eq=False)
class Body:
    id: str
    positions: np.ndarray  # (joints, 3), NaN where missing
    confidence: np.ndarray | None = None  # (joints,), as in `Motion`


@dataclass(frozen=True, eq=False)
class Frame:
    time_s: float  # on the device's clock
    bodies: Sequence[Body] = ()
    floor: Sequence[float] | None = None  # (a, b, c, d): ax + by + cz + d = 0


@dataclass(frozen=True)
class Feed:
    name: str
    layout: Layout
    frames: Generator[Frame]  # opens the device, and waits for each frame


def sensor_library(module: str, extra: str) -> Any:
    try:
        return import_module(module)
    except ImportError as error:
        advice = f'Install it with: pip install "gait-portal[{extra}]"'
        raise GaitError(f"This sensor's library does not load ({error}). {advice}") from error
