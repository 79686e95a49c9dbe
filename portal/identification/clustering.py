"""Cluster a study's recordings, keeping each cluster's id and every decision of a person."""

from collections import Counter
from dataclasses import asdict
from typing import Any

import numpy as np
from django.db.models import QuerySet

from gait_core import identification
from gait_core.identification import Clusters, assign, cluster, mislabelled
from gait_core.methods import Method
from gait_core.metrics import chance_clustering, clustering_scores
from portal.identification.models import Cluster, Member, Suspect
from portal.identification.selectors import next_cluster_number
from portal.identification.templates import Listing, Templates
from portal.studies.models import Study


def pins(study: Study, kind: str) -> dict[int, int]:
    """The cluster of each recording that a person has placed."""
    return dict(_members(study, kind).filter(pinned=True).values_list("pk", "cluster"))


def find(
    estimator: Method, templates: Templates, rows: Listing, pinned: dict[int, int]
) -> Clusters:
    return cluster(estimator, templates.pooled, rows.takes, _clusters_of(rows, pinned))


def extend(estimator: Method, templates: Templates, rows: Listing, cut: float) -> Clusters:
    """Leave the clusters as they are. New recordings join them, or form clusters of their own."""
    placed = dict(_members(rows.study, rows.kind).values_list("pk", "cluster"))
    labels, pooled = _clusters_of(rows, placed), templates.pooled
    if len(new := np.flatnonzero(labels < 0)):
        labels[new] = assign(estimator, pooled[new], pooled, labels, cut)
    if len(new := np.flatnonzero(labels < 0)):
        labels[new] = labels.max() + 1 + cluster(estimator, pooled[new], rows.takes[new]).labels
    return Clusters(labels, cut)


def review(
    estimator: Method, templates: Templates, rows: Listing, found: Clusters
) -> tuple[dict[str, Any] | None, list[identification.Suspect]]:
    """How well clusters and labels agree, and which labels are in doubt."""
    known = rows.walkers >= 0
    if len(np.unique(rows.walkers[known])) < 2:
        return None, []
    compared = rows.walkers[known], found.labels[known], rows.takes[known]
    scores = {
        "recordings": int(known.sum()),
        **asdict(clustering_scores(*compared)),
        "chance": asdict(chance_clustering(*compared)),
    }
    return scores, mislabelled(estimator, templates.pooled, rows.walkers, rows.takes)


def save(rows: Listing, found: Clusters, pinned: dict[int, int]) -> None:
    """Write only the memberships that change. Call it with the study locked."""
    study, kind = rows.study, rows.kind
    before = dict(_members(study, kind).values_list("pk", "cluster"))
    labels = dict(zip(rows.ids.tolist(), found.labels.tolist(), strict=True))
    heirs = _inherit(labels, before, pinned)
    unnamed = sorted(set(labels.values()) - heirs.keys())
    numbered = enumerate(unnamed, next_cluster_number(study))
    created = Cluster.objects.bulk_create(
        Cluster(study=study, kind=kind, number=number) for number, _ in numbered
    )
    heirs |= {label: row.pk for label, row in zip(unnamed, created, strict=True)}
    Member.objects.bulk_create(
        (
            Member(recording_id=pk, cluster_id=heirs[label])
            for pk, label in labels.items()
            if pk not in pinned and before.get(pk) != heirs[label]
        ),
        update_conflicts=True,
        unique_fields=["recording"],
        update_fields=["cluster"],
    )
    Member.objects.filter(pk__in=before.keys() - labels.keys() - pinned.keys()).delete()
    Cluster.objects.filter(study=study, kind=kind, members=None).delete()


def save_suspects(rows: Listing, suspects: list[identification.Suspect]) -> None:
    Suspect.objects.filter(study=rows.study, recording__kind=rows.kind).delete()
    walkers = set(rows.study.walker_set.values_list("pk", flat=True))  # some may have been merged
    Suspect.objects.bulk_create(
        Suspect(
            study=rows.study,
            recording_id=int(rows.ids[one.row]),
            likely_walker_id=one.walker,
            distance=one.distance,
            own_distance=one.own_distance,
        )
        for one in suspects
        if one.walker in walkers
    )


def _members(study: Study, kind: str) -> QuerySet[Member]:
    return Member.objects.filter(cluster__study=study, cluster__kind=kind)


def _clusters_of(rows: Listing, placed: dict[int, int]) -> np.ndarray:
    return np.array([placed.get(pk, -1) for pk in rows.ids.tolist()])


def _inherit(
    labels: dict[int, int], before: dict[int, int], pinned: dict[int, int]
) -> dict[int, int]:
    """Which old cluster each new one continues: that of its pins, else the one it overlaps most."""
    heirs = {labels[pk]: old for pk, old in pinned.items() if pk in labels}
    taken = set(pinned.values())
    overlaps = Counter((label, before[pk]) for pk, label in labels.items() if pk in before)
    for (label, old), _ in overlaps.most_common():
        if label not in heirs and old not in taken:
            heirs[label] = old
            taken.add(old)
    return heirs
