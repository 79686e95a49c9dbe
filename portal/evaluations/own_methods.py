"""Keep somebody's own templates or distances, matched to the study's cycles."""

from typing import IO

import numpy as np
from django.db.models import QuerySet

from gait_core.errors import GaitError
from gait_core.experiments import Upload
from gait_core.methods import METHODS
from gait_core.metrics import check_samples
from portal.evaluations.models import OWN_METHODS_FOLDER, OwnMethod
from portal.evaluations.own_files import OwnFile, read_own_file
from portal.evaluations.selectors import kinds_among
from portal.recordings.models import Recording
from portal.recordings.selectors import cycles_of
from portal.studies import files
from portal.studies.models import Study
from portal.studies.services import locked

DISTANCES = OwnMethod.Content.DISTANCES


def add_own_method(study: Study, name: str, file: IO[bytes], content: str = "") -> OwnMethod:
    if name in METHODS:
        raise GaitError(f"{name} is a built-in method. Give yours another name.")
    revision = study.revision
    found = read_own_file(file)
    content = content or found.content
    check_samples(found.values, "precomputed" if content == DISTANCES else "euclidean")
    cycles = _match(study, found)
    data = files.pack_arrays({"values": found.values, "cycles": cycles}, {})
    recordings = set(cycles[:, 0].tolist())
    with locked(study):
        if study.ownmethod_set.filter(name=name).exists():
            raise GaitError(f"The study already has a method {name}. Delete it, or rename this.")
        if not recordings <= set(study.recording_set.values_list("pk", flat=True)):
            raise GaitError("One of the recordings has just been erased.")
        method = study.ownmethod_set.create(
            name=name,
            content=content,
            cycle_count=len(cycles),
            column_count=found.values.shape[1],
            revision=revision,
            file=files.store(f"{study.folder}/{OWN_METHODS_FOLDER}", data),
        )
        method.recordings.add(*recordings)
        files.flush(method.file)
    return method


def load(method: OwnMethod) -> Upload:
    arrays, _ = files.read_arrays(method.file)
    return Upload(arrays["values"], arrays["cycles"].tolist(), method.content == DISTANCES)


def outline_of(method: OwnMethod) -> Upload:
    """Enough to plan with. The values, which may be large, were checked when they came."""
    cycles = files.read_arrays(method.file, "cycles")[0][""]
    return Upload(np.zeros((len(cycles), 1)), cycles.tolist())


def _match(study: Study, found: OwnFile) -> np.ndarray:
    """For each row, its recording's id and its index among that recording's cycles."""
    recordings = study.recording_set.filter(cycle_count__gt=0)
    if found.keys is None:
        return _in_download_order(recordings.filter(kind__in=kinds_among(recordings)[:1]), found)
    named = {recording for recording, _ in found.keys}
    indices = {
        (recording.pk, cycle.start): index
        for recording in recordings
        if recording.pk in named
        for index, cycle in enumerate(cycles_of(recording))
    }
    seen = set()
    for key in found.keys:
        cycle = f"cycle of recording {key[0]} that starts at frame {key[1]}"
        if key not in indices:
            raise GaitError(f"This study has no {cycle}. Download its cycles again.")
        if key in seen:
            raise GaitError(f"There are two rows for the {cycle}. Give one row a cycle.")
        seen.add(key)
    return np.array([(key[0], indices[key]) for key in found.keys])


def _in_download_order(recordings: QuerySet[Recording], found: OwnFile) -> np.ndarray:
    counts = recordings.values_list("pk", "cycle_count")
    cycles = [(recording, index) for recording, count in counts for index in range(count)]
    if len(cycles) != len(found.values):
        raise GaitError(
            f"The file has {len(found.values):,} rows, and the study has {len(cycles):,} cycles. "
            "Give a row for each, or name the rows' cycles with `recording` and `start`."
        )
    return np.array(cycles)
