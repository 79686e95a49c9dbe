"""A study's clusters, and one of them. The map and the strides come from the API."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Count, Max, Min, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from gait_core.errors import GaitError
from portal.identification.filters import WalkFilter
from portal.identification.models import Cluster, Index, Member
from portal.identification.readiness import NotReady, searchable_index
from portal.identification.selectors import kinds_in
from portal.pages.context import page_of, study_context
from portal.recordings.models import Recording
from portal.studies.models import Study
from portal.studies.selectors import get_visible

LISTED_LABELS = 3
LISTED_SUSPECTS = 20
SCORE_TITLES = {
    "f_measure": "Pairwise F",
    "purity": "Purity",
    "jaccard": "Jaccard",
    "fowlkes_mallows": "Fowlkes–Mallows",  # noqa: RUF001
    "rand_index": "Rand index",
}


def walkers(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_visible(Study, pk, request.user)
    kinds = kinds_in(study)
    kind = request.GET["kind"] if request.GET.get("kind") in kinds else next(iter(kinds), "")
    context = {**study_context(request, study, tab="walkers"), "kinds": kinds, "kind": kind}
    try:
        if kind:
            context |= _overview(request, study, searchable_index(study, kind))
    except NotReady as waiting:
        context["job"] = waiting.job
    except GaitError as error:
        context["problem"] = error
    return render(request, "identification/walkers.html", context)


def _overview(request: HttpRequest, study: Study, index: Index) -> dict[str, Any]:
    kind = index.model.kind
    clusters = listed = study.cluster_set.filter(kind=kind)
    chosen = WalkFilter(request.GET, study.recording_set.all())
    if chosen.narrows:
        matching = chosen.qs if chosen.is_valid() else Recording.objects.none()
        listed = clusters.filter(pk__in=matching.values_list("member__cluster", flat=True))
    if only_mixed := bool(request.GET.get("mixed")):
        labelled = clusters.annotate(labels=Count("members__recording__walker", distinct=True))
        listed = listed.filter(pk__in=labelled.filter(labels__gt=1).values("pk"))
    page = page_of(request, listed.annotate(size=Count("members")).order_by("-size", "id"), 15)
    suspects = study.suspect_set.filter(recording__kind=kind)
    scores = index.scores or {}
    return {
        "index": index,
        "is_current": index.revision == study.revision,
        "cluster_count": clusters.count(),
        "named_count": clusters.exclude(name="").count(),
        "page": page,
        **_summaries(list(page)),
        "is_filtered": chosen.narrows or only_mixed,
        "sites": study.site_set.all(),
        "has_times": study.recording_set.exclude(recorded_at=None).exists(),
        "scores": [
            (title, scores[name], scores["chance"][name])
            for name, title in SCORE_TITLES.items()
            if scores
        ],
        "suspect_count": suspects.count(),
        "suspects": suspects.select_related("recording__walker", "likely_walker")[:LISTED_SUSPECTS],
    }


def _summaries(clusters: Sequence[Cluster]) -> dict[str, Any]:
    """Each cluster with its commonest labels, and where and when it was seen."""
    members = Member.objects.filter(cluster__in=[one.pk for one in clusters])
    seen = members.values("cluster").annotate(
        pinned=Count("pk", filter=Q(pinned=True)),
        sites=Count("recording__site", distinct=True),
        first=Min("recording__recorded_at"),
        last=Max("recording__recorded_at"),
    )
    facts, labels = {row["cluster"]: row for row in seen}, defaultdict(list)
    counted = members.exclude(recording__walker=None).values_list(
        "cluster", "recording__walker__label"
    )
    for cluster, label, count in counted.annotate(count=Count("pk")).order_by("-count"):
        labels[cluster].append((label, count))
    rows = [
        facts.get(one.pk, {})
        | {"cluster": one, "labels": labels[one.pk][:LISTED_LABELS]}
        | {"more_labels": len(labels[one.pk][LISTED_LABELS:])}
        for one in clusters
    ]
    return {"rows": rows, "has_labels": any(labels.values())}


def cluster(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_visible(Cluster, pk, request.user)
    members = Recording.objects.filter(member__cluster=shown).order_by("recorded_at", "id")
    page = page_of(request, members.select_related("walker", "site").defer("fingerprint"))
    context = {
        **study_context(request, shown.study, tab="walkers"),
        "cluster": shown,
        "summary": _summaries([shown])["rows"][0],
        "page": page,
    }
    return render(request, "identification/cluster.html", context)
