from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from django.db.models import Max, QuerySet

from portal.identification.models import Cluster, Extraction, GaitModel, Index, Member
from portal.recordings.models import Recording
from portal.studies import files
from portal.studies.models import Study
from portal.studies.selectors import visible

LISTED_IDS = 5_000


def with_cycles(study: Study, kind: str) -> QuerySet[Recording]:
    rows = Recording.objects.filter(study=study, kind=kind, cycle_count__gt=0)
    return rows.defer("notes", "overrides", "fingerprint")


def in_batches(rows: QuerySet[Any, Any], ids: np.ndarray) -> Iterator[Any]:
    """The rows that have these ids, of which there may be more than one query takes."""
    for start in range(0, len(ids), LISTED_IDS):
        yield from rows.filter(pk__in=ids[start : start + LISTED_IDS].tolist())


def kinds_in(study: Study) -> list[str]:
    """The kinds of recording of which the study has a cycle, skeletons first."""
    return [kind for kind in Recording.Kind.values if with_cycles(study, kind).exists()]


def default_indexes(study: Study) -> QuerySet[Index]:
    own = Index.objects.filter(study=study, model__study=study, model__is_default=True)
    return own.select_related("model").order_by("-model__kind")


def default_index(study: Study, kind: str) -> Index | None:
    return default_indexes(study).filter(model__kind=kind).first()


def usable_extractions(user: Any) -> QuerySet[Extraction]:
    """Templates tell of the model that made them, so they need both studies."""
    models = visible(GaitModel.objects.all(), user)
    return visible(Extraction.objects.filter(model__in=models), user)


def extracted_columns(extraction: Extraction) -> dict[str, np.ndarray]:
    """Its stored columns, with each row's labels as they are now."""
    columns, _ = files.read_arrays(extraction.file)
    rows = extraction.study.recording_set.values_list("pk", "walker__label", "take", "tag")
    labels = {pk: (walker or "", take, tag) for pk, walker, take, tag in rows}
    walkers, takes, tags = zip(*map(labels.__getitem__, columns["recording"].tolist()), strict=True)
    return {
        **{name: columns[name] for name in ("recording", "start", "stop")},
        **{"walker": np.array(walkers), "take": np.array(takes), "tag": np.array(tags)},
        "templates": columns["templates"],
    }


def next_cluster_number(study: Study) -> int:
    """Call it with the study locked."""
    return study.cluster_set.aggregate(last=Max("number", default=0))["last"] + 1


def with_members(clusters: Sequence[Cluster]) -> list[dict[str, Any]]:
    recordings, pinned = defaultdict(list), defaultdict(list)
    members = Member.objects.filter(cluster__in=clusters).order_by("pk")
    for recording, cluster, is_pinned in members.values_list("pk", "cluster", "pinned"):
        recordings[cluster].append(recording)
        if is_pinned:
            pinned[cluster].append(recording)
    return [
        {"id": one.pk, "study": one.study_id, "kind": one.kind, "number": one.number}
        | {"name": one.name, "recordings": recordings[one.pk], "pinned": pinned[one.pk]}
        for one in clusters
    ]
