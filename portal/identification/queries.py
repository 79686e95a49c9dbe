"""What can be searched by."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from portal.identification.isolation import isolated
from portal.identification.models import Cluster
from portal.recordings.models import Recording, SourceFile
from portal.recordings.selectors import cycles_of, detected_cycles, saved_mappings
from portal.studies.models import Study


@dataclass(frozen=True)
class Query:
    study: Study
    kind: str
    cycles: Sequence[Any] = ()  # none for a cluster, which stands for its members
    cluster: Cluster | None = None  # the one that it is, or is in
    own: frozenset[int] = frozenset()  # recordings that show the query itself: never a match
    digests: list[str] = field(default_factory=list)  # of its files, to know them in other studies
    is_file: bool = False
    fingerprint: np.ndarray | None = None


def chosen_cycles(recording: Recording, frame: int | None) -> list[Any]:
    """All that count, or the one that holds a frame."""
    if frame is None:
        if not (cycles := cycles_of(recording)):
            raise GaitError(f"This recording has no cycle. {recording.no_cycles_reason}".strip())
    elif not (cycles := [c for c in detected_cycles(recording) if c.start <= frame < c.stop]):
        raise GaitError(f"No cycle holds frame {frame}.")
    return cycles


def by_recording(recording: Recording, frame: int | None = None) -> Query:
    study = recording.study
    return Query(
        study,
        recording.kind,
        chosen_cycles(recording, frame),
        Cluster.objects.filter(members=recording.pk).first(),
        recordings_of_takes(study, [recording.take]),
        [recording.source.sha256],
    )


def by_cluster(cluster: Cluster) -> Query:
    members = frozenset(cluster.members.values_list("pk", flat=True))
    return Query(cluster.study, cluster.kind, cluster=cluster, own=members)


def by_files(study: Study, given: Mapping[str, bytes], fps: float | None = None) -> Query:
    """The bytes go to another process through a pipe, and only cycles come back."""
    from portal.identification.query_files import read_walk

    mappings = saved_mappings(study)
    reading = partial(read_walk, given, fps, mappings)
    walk = isolated(reading, next(iter(given)))
    digests = [hashlib.sha256(data).hexdigest() for data in given.values()]
    copies = Recording.objects.filter(source__in=sources_with(digests), study=study)
    own = recordings_of_takes(study, list(copies.values_list("take", flat=True)))
    return Query(
        study,
        walk.kind,
        walk.cycles,
        None,
        own,
        digests,
        is_file=True,
        fingerprint=walk.fingerprint,
    )


def sources_with(digests: list[str]) -> list[int]:
    return list(SourceFile.objects.filter(sha256__in=digests).values_list("pk", flat=True))


def recordings_of_takes(study: Study, takes: list[int]) -> frozenset[int]:
    rows = Recording.objects.filter(study=study, take__in=takes).order_by()
    return frozenset(rows.values_list("pk", flat=True))
