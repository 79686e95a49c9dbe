"""The map of a study's recordings. It is drawn only when somebody looks, and not at each import."""

from typing import Any

from django.db.models import QuerySet

from portal.identification.models import Cluster, Index
from portal.identification.selectors import with_cycles
from portal.identification.services import queue_once
from portal.identification.storage import is_stored
from portal.recordings.models import Recording
from portal.studies import files

COLUMNS = {"cluster": "member__cluster", "walker": "walker", "site": "site", "sensor": "sensor"}


def describe_map(index: Index, chosen: QuerySet[Recording] | None = None) -> dict[str, Any]:
    """One column a property. While `job` is set, the points are those of an earlier state."""
    study, kind = index.study, index.model.kind
    job = None
    if not index.map_is_current:
        job = queue_once("map", "Draw the map of walkers", study, recordings=kind).pk
    places = {}
    if is_stored(index.map_file):
        arrays, _ = files.read_arrays(index.map_file)
        points = arrays["points"].astype(float).round(4).tolist()
        places = dict(zip(arrays["ids"].tolist(), points, strict=True))
    listed = with_cycles(study, kind).order_by().values_list("pk", *COLUMNS.values())
    rows = [(*row, *places[row[0]]) for row in listed if row[0] in places]
    names = ("recording", *COLUMNS, "x", "y")
    named_clusters = Cluster.objects.filter(study=study).exclude(name="")
    return {
        "job": job,
        "total": index.size,
        **{name: [row[column] for row in rows] for column, name in enumerate(names)},
        "chosen": None if chosen is None else list(chosen.order_by().values_list("pk", flat=True)),
        "cluster_numbers": dict(study.cluster_set.values_list("pk", "number")),
        "names": {
            "cluster": dict(named_clusters.values_list("pk", "name")),
            "walker": dict(study.walker_set.order_by().values_list("pk", "label")),
            "site": dict(study.site_set.values_list("pk", "name")),
        },
    }
