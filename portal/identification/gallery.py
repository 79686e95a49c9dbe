"""What an index's file holds."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from gait_core.identification import Calibration
from portal.studies import files


@dataclass(frozen=True)
class Templates:
    """One row a recording, in the order of their ids."""

    ids: np.ndarray
    revisions: np.ndarray  # the recording's, when its row was made
    pooled: np.ndarray
    single: np.ndarray  # of its middle cycle alone, to learn how far one-cycle queries fall

    def __len__(self) -> int:
        return len(self.ids)

    def part(self, rows: np.ndarray) -> "Templates":
        return Templates(*(column[rows] for column in vars(self).values()))

    def joined(self, other: "Templates") -> "Templates":
        pairs = zip(vars(self).values(), vars(other).values(), strict=True)
        both = Templates(*map(np.concatenate, pairs))
        return both.part(np.argsort(both.ids))


@dataclass(frozen=True)
class Gallery:
    templates: Templates
    calibrated_on: str  # "labels" or "clusters"
    for_walks: Calibration
    for_cycles: Calibration
    cut: float  # the distance at which clustering stopped joining

    def pack(self) -> bytes:
        facts = {
            "calibrated_on": self.calibrated_on,
            "for_walks": self.for_walks.to_json(),
            "for_cycles": self.for_cycles.to_json(),
            "cut": self.cut,
        }
        return files.pack_arrays(vars(self.templates), facts)


def read_gallery(file: str) -> Gallery:
    arrays, facts = files.read_arrays(file)
    calibrations = (Calibration.from_json(facts[name]) for name in ("for_walks", "for_cycles"))
    return Gallery(Templates(**arrays), facts["calibrated_on"], *calibrations, facts["cut"])


remembered_gallery = lru_cache(maxsize=4)(read_gallery)
