"""A person's decisions on clusters. Each pins the recordings that it is about."""

from collections.abc import Iterator
from contextlib import contextmanager

from gait_core.errors import GaitError
from portal.identification.models import Cluster
from portal.identification.selectors import default_indexes, next_cluster_number
from portal.studies.services import locked


@contextmanager
def _deciding(*clusters: Cluster) -> Iterator[None]:
    study, ids = clusters[0].study, {cluster.pk for cluster in clusters}
    with locked(study):
        if Cluster.objects.filter(pk__in=ids).count() < len(ids):
            raise GaitError("The clusters have just changed. Look at them again.")
        yield
        default_indexes(study).update(revision=None)


def rename(cluster: Cluster, name: str) -> None:
    """A name belongs to the recordings that were seen under it, so it pins them."""
    with _deciding(cluster):
        cluster.name = name
        cluster.save()
        if name:
            cluster.members.update(pinned=True)


def merge(cluster: Cluster, into: Cluster) -> None:
    if cluster == into or (cluster.study_id, cluster.kind) != (into.study_id, into.kind):
        raise GaitError("Choose another cluster of the same study, and the same kind of recording.")
    with _deciding(cluster, into):
        cluster.members.update(cluster=into)
        into.members.update(pinned=True)
        into.name = into.name or cluster.name
        into.save()
        cluster.delete()


def split(cluster: Cluster, recordings: list[int], name: str = "") -> Cluster:
    """Move some recordings to a cluster of their own, and return it."""
    with _deciding(cluster):
        leaving = cluster.members.filter(pk__in=recordings)
        if leaving.count() < len(set(recordings)):
            raise GaitError("Not all of these recordings are in the cluster.")
        if leaving.count() == cluster.members.count():
            raise GaitError("Leave at least one recording in the cluster.")
        cluster.members.update(pinned=True)
        number = next_cluster_number(cluster.study)
        new = cluster.study.cluster_set.create(kind=cluster.kind, number=number, name=name)
        leaving.update(cluster=new)
    return new


def release(cluster: Cluster) -> None:
    """Undo all decisions on it: it loses its name, and reclustering may move its recordings."""
    with _deciding(cluster):
        cluster.name = ""
        cluster.save()
        cluster.members.update(pinned=False)
