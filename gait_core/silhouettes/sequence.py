"""A silhouette recording and its cycles, and how both are stored."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

import numpy as np

from gait_core.motion import Note
from gait_core.silhouettes.labels import HEIGHT, WIDTH

SILHOUETTE_CYCLE_FRAMES = 16
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Pass:
    """Frames in which the whole walker is in view and keeps one direction."""

    start: int
    stop: int  # one past the last
    direction: int  # 1 where the walker faced right in the images, -1 for left


@dataclass(frozen=True, eq=False)
class Silhouettes:
    """One frame an image: scaled to full height, centred on the torso and facing right."""

    labels: np.ndarray  # (frames, 128, 88), uint8; blank where no walker was found
    ticks: np.ndarray  # (frames,) time in frame periods; it jumps where images are missing
    fps: float
    passes: tuple[Pass, ...]
    derived: bool  # the components were split from binary masks, with sides merged
    notes: tuple[Note, ...] = ()

    @property
    def frame_count(self) -> int:
        return len(self.labels)

    @property
    def duration_s(self) -> float:
        return self.frame_count / self.fps


@dataclass(frozen=True, eq=False)
class SilhouetteCycle:
    """One stride at evenly spaced phases, from the left strike where sides are known."""

    start: int  # first frame in the recording
    stop: int  # one past the last
    side: str | None  # the foot whose strikes bound it; None where sides are merged
    duration_s: float
    labels: np.ndarray  # (SILHOUETTE_CYCLE_FRAMES, 128, 88), uint8


def silhouettes_to_arrays(silhouettes: Silhouettes) -> dict[str, np.ndarray]:
    """Plain arrays for `numpy.savez_compressed`."""
    header = {
        "version": FORMAT_VERSION,
        "fps": silhouettes.fps,
        "derived": silhouettes.derived,
        "passes": [asdict(one) for one in silhouettes.passes],
        "notes": [asdict(note) for note in silhouettes.notes],
    }
    return {
        "header": np.array(json.dumps(header)),
        "labels": silhouettes.labels,
        "ticks": silhouettes.ticks,
    }


def silhouettes_from_arrays(arrays: Mapping[str, np.ndarray]) -> Silhouettes:
    header = json.loads(arrays["header"].item())
    return Silhouettes(
        arrays["labels"],
        arrays["ticks"],
        header["fps"],
        tuple(Pass(**one) for one in header["passes"]),
        header["derived"],
        tuple(Note(**note) for note in header["notes"]),
    )


def silhouette_cycles_to_arrays(cycles: Sequence[SilhouetteCycle]) -> dict[str, np.ndarray]:
    """Plain arrays for `numpy.savez_compressed`."""
    bounds = [(cycle.start, cycle.stop, cycle.side, cycle.duration_s) for cycle in cycles]
    labels = np.array([cycle.labels for cycle in cycles], np.uint8)
    return {
        "header": np.array(json.dumps({"version": FORMAT_VERSION, "cycles": bounds})),
        "labels": labels.reshape(-1, SILHOUETTE_CYCLE_FRAMES, HEIGHT, WIDTH),
    }


def silhouette_cycles_from_arrays(arrays: Mapping[str, np.ndarray]) -> list[SilhouetteCycle]:
    bounds = json.loads(arrays["header"].item())["cycles"]
    return [
        SilhouetteCycle(start, stop, side, duration_s, labels)
        for (start, stop, side, duration_s), labels in zip(bounds, arrays["labels"], strict=True)
    ]
