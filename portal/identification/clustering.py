"""Cluster a study's recordings, keeping each cluster's id and every decision of a person."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np

from gait_core.identification import Clusters, cluster, mislabelled
from gait_core.methods import Method
from gait_core.metrics import chance_clustering, clustering_scores
from portal.identification.gallery import Templates
from portal.identification.models import Cluster, Member, Suspect
from portal.studies.models import Study, Walker


@dataclass(frozen=True)
class Review:
    """How clusters and labels disagree."""

    scores: dict[str, Any] | None
    suspects: list[Suspect]


def pins(study: Study, kind: str) -> dict[int, int]:
    """The cluster of each recording that a person has placed."""
    placed = Member.objects.filter(cluster__study=study, cluster__kind=kind, pinned=True)
    return dict(placed.values_list("pk", "cluster"))


def find(
    estimator: Method, templates: Templates, takes: np.ndarray, pinned: dict[int, int]
) -> Clusters:
    groups = np.array([pinned.get(pk, -1) for pk in templates.ids.tolist()]) if pinned else None
    return cluster(estimator, templates.pooled, takes, groups)


def review(
    estimator: Method,
    templates: Templates,
    labels: np.ndarray,
    takes: np.ndarray,
    walkers: np.ndarray,
) -> Review:
    known = walkers >= 0
    if len(np.unique(walkers[known])) < 2:
        return Review(None, [])
    compared = walkers[known], labels[known], takes[known]
    scores = {
        "recordings": int(known.sum()),
        **asdict(clustering_scores(*compared)),
        "chance": asdict(chance_clustering(*compared)),
    }
    suspects = [
        Suspect(
            recording_id=int(templates.ids[one.row]),
            likely_walker_id=one.walker,
            distance=one.distance,
            own_distance=one.own_distance,
        )
        for one in mislabelled(estimator, templates.pooled, walkers, takes)
    ]
    return Review(scores, suspects)


def save(
    study: Study,
    kind: str,
    ids: np.ndarray,
    labels: np.ndarray,
    pinned: dict[int, int],
    suspects: list[Suspect],
) -> None:
    """Write only the memberships that change. Call it with the study locked."""
    members = Member.objects.filter(cluster__study=study, cluster__kind=kind)
    before = dict(members.values_list("pk", "cluster"))
    found = dict(zip(ids.tolist(), labels.tolist(), strict=True))
    heirs = _inherit(found, before, pinned)
    unnamed = sorted(set(found.values()) - heirs.keys())
    created = Cluster.objects.bulk_create(Cluster(study=study, kind=kind) for _ in unnamed)
    heirs |= {label: row.pk for label, row in zip(unnamed, created, strict=True)}
    Member.objects.bulk_create(
        (
            Member(recording_id=pk, cluster_id=heirs[label])
            for pk, label in found.items()
            if pk not in pinned and before.get(pk) != heirs[label]
        ),
        update_conflicts=True,
        unique_fields=["recording"],
        update_fields=["cluster"],
    )
    members.filter(pk__in=before.keys() - found.keys() - pinned.keys()).delete()
    Cluster.objects.filter(study=study, kind=kind, members=None).delete()

    Suspect.objects.filter(study=study, recording__kind=kind).delete()
    walkers = set(Walker.objects.filter(study=study).values_list("pk", flat=True))
    for suspect in suspects:
        suspect.study = study
    Suspect.objects.bulk_create(one for one in suspects if one.likely_walker_id in walkers)


def _inherit(
    found: dict[int, int], before: dict[int, int], pinned: dict[int, int]
) -> dict[int, int]:
    """Which old cluster each new one continues: that of its pins, else the one it overlaps most."""
    heirs = {found[pk]: old for pk, old in pinned.items() if pk in found}
    taken = set(pinned.values())
    overlaps = Counter((label, before[pk]) for pk, label in found.items() if pk in before)
    for (label, old), _ in overlaps.most_common():
        if label not in heirs and old not in taken:
            heirs[label] = old
            taken.add(old)
    return heirs
