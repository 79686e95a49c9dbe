"""The one type that every format becomes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal, Self

import numpy as np

from gait_core.errors import GaitError
from gait_core.skeletons import Skeleton


@dataclass(frozen=True)
class Note:
    """Something that was assumed about a recording, repaired in it, or looks wrong."""

    topic: str  # the name of an `Overrides` field, where one corrects it
    text: str
    level: Literal["assumed", "repaired", "warning"] = "assumed"


@dataclass(frozen=True)
class LabelledEvent:
    """A gait event as the file's author marked it. Nothing is computed from these."""

    label: str  # such as "Foot Strike"
    side: str
    time_s: float  # from the first frame


@dataclass(frozen=True)
class Overrides:
    """What a person states about a file, in place of what would be assumed."""

    fps: float | None = None
    unit: str | None = None  # "m", "cm", "mm", "in" or "cmu"
    up_axis: str | None = None  # "x", "y", "z", "-x", "-y" or "-z"
    mapping: Mapping[str, Sequence[str]] | None = None  # landmark -> joints to average


NO_OVERRIDES = Overrides()


@dataclass(frozen=True, eq=False)
class Motion:
    """One body at a steady rate: metres, right-handed, Y up, NaN where missing."""

    positions: np.ndarray  # (frames, joints, 3), float32
    skeleton: Skeleton
    fps: float
    confidence: np.ndarray | None = None  # (frames, joints): 0 missing, 0.5 inferred, 1 measured
    sensor_position: np.ndarray | None = None  # (3,), where a single sensor saw the body from
    body: str = ""  # tells apart the bodies of one file
    notes: tuple[Note, ...] = ()
    labelled_events: tuple[LabelledEvent, ...] = ()
    clock_s: float | None = None  # the device's time at the first frame, where it keeps one

    def __post_init__(self) -> None:
        if self.positions.shape[1:] != (len(self.joints), 3):
            raise GaitError(f"positions must be (frames, {len(self.joints)}, 3)")
        if not 0 < self.fps < np.inf:
            raise GaitError("the frame rate must be above 0")

    @property
    def joints(self) -> tuple[str, ...]:
        return self.skeleton.joints

    @property
    def frame_count(self) -> int:
        return len(self.positions)

    @property
    def duration_s(self) -> float:
        return self.frame_count / self.fps

    def landmark(self, name: str) -> np.ndarray:
        """The (frames, 3) path of a landmark that this skeleton has."""
        if name not in self.skeleton.landmarks:
            raise GaitError(f"no joint is mapped to the landmark {name!r}")
        return self.landmarks([name])[:, 0]

    def landmarks(self, names: Sequence[str]) -> np.ndarray:
        """(frames, landmarks, 3), with NaN for those that this skeleton lacks."""
        return self.skeleton.locate(self.positions, names)

    def noting(self, *notes: Note) -> Self:
        return replace(self, notes=(*self.notes, *notes))
