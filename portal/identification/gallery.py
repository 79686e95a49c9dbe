"""What an index's file holds."""

from dataclasses import dataclass

import numpy as np

from gait_core.identification import Calibration, Clusters, calibrate
from gait_core.methods import Method
from portal.identification.templates import Listing, Templates
from portal.studies import files
from portal.studies.remembering import Remembered

CALIBRATING_LABELS = 200  # so many labelled recordings, or half of all, set the thresholds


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


def calibrated(estimator: Method, templates: Templates, rows: Listing, found: Clusters) -> Gallery:
    known = rows.walkers[rows.walkers >= 0]
    by_labels = len(known) >= min(CALIBRATING_LABELS, len(templates) / 2) and np.ptp(known) > 0
    identities = rows.walkers if by_labels else found.labels
    return Gallery(
        templates,
        "labels" if by_labels else "clusters",
        calibrate(estimator, templates.pooled, identities, rows.takes),
        calibrate(estimator, templates.pooled, identities, rows.takes, probes=templates.single),
        float(found.cut),
    )


def read_gallery(file: str) -> Gallery:
    arrays, facts = files.read_arrays(file)
    walks, cycles = (Calibration.from_json(facts[name]) for name in ("for_walks", "for_cycles"))
    return Gallery(Templates(**arrays), facts["calibrated_on"], walks, cycles, facts["cut"])


remembered_gallery = Remembered(read_gallery, most=4)
