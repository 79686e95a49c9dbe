"""Rank a study's recordings by their distance from a query, and accept or reject each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gait_core.cycles import same_walks
from gait_core.errors import GaitError
from gait_core.identification import assign, search
from portal.identification.fitting import fitted, knows_layout
from portal.identification.gallery import remembered_gallery
from portal.identification.models import Index, Member
from portal.identification.queries import Query, recordings_of_takes, sources_with
from portal.identification.selectors import default_index, in_batches
from portal.recordings.models import Recording
from portal.studies.models import Study

STRANGERS_MATCHED = 0.05  # the share of live walkers new to the study that may get a match
LIVE_RATES = (0.001, 0.01)  # the bounds of the false-match rate that follows from it
NEIGHBOURS = 50  # looked through for the query's own walk, its cluster, or distinct people
_SHOWN = {
    **{name: name for name in ("name", "path", "take", "walker", "site", "sensor", "recorded_at")},
    "walker_label": "walker__label",
    "site_name": "site__name",
    "cluster": "member__cluster",
    "cluster_number": "member__cluster__number",
    "cluster_name": "member__cluster__name",
}


@dataclass(frozen=True)
class Match:
    recording: int
    distance: float
    accepted: bool
    false_match_rate: float  # the lowest whose threshold accepts it
    name: str
    path: str
    take: int
    walker: int | None
    walker_label: str | None
    site: int | None
    site_name: str | None
    sensor: str
    recorded_at: Any
    cluster: int | None
    cluster_number: int | None
    cluster_name: str | None
    components: dict[str, float] | None = None


class Search:
    """One query against one index. It accepts by a threshold, or else by cluster."""

    def __init__(
        self,
        index: Index,
        query: Query,
        false_match_rate: float,
        by_cluster: bool = False,
        screen_strangers: bool = True,
    ) -> None:
        self.model, self.query, self.by_cluster = index.model, query, by_cluster
        self.estimator, self.gallery = fitted(index.model.file), remembered_gallery(index.file)
        self.ids, self.pooled = self.gallery.templates.ids, self.gallery.templates.pooled
        self.own = query.own
        self.template = self._template()
        if query.is_file:
            self.own |= self._same_walks()
        one_cycle = len(query.cycles) == 1
        self.calibration = self.gallery.for_cycles if one_cycle else self.gallery.for_walks
        if screen_strangers and not self.model_saw()[0]:
            nearest = self._ranked(1, self._mask(self.own))[1]
            self.calibration = self.calibration.for_search(float(nearest.min(initial=np.inf)))
        self.threshold = self.calibration.threshold(false_match_rate)
        self.cluster = query.cluster.pk if query.cluster else None
        if by_cluster and not self.cluster:
            self.cluster = self._nearest_cluster()

    def nearest(self, count: int) -> list[Match]:
        return self._described(*self._ranked(count, self._mask(self.own)))

    def accepted(self, count: int) -> tuple[list[Match], int]:
        """The nearest of the accepted, and how many there are. A cluster's include its members."""
        excluded = self._mask(self.own if self.query.cycles else ())
        if self.by_cluster:
            members = Member.objects.filter(cluster_id=self.cluster or 0)
            excluded |= ~self._mask(members.values_list("pk", flat=True))
        rows, distances = self._ranked(len(self.ids), excluded)
        total = len(rows) if self.by_cluster else int((distances <= self.threshold).sum())
        return self._described(rows[: min(count, total)], distances[: min(count, total)]), total

    def explained(self, match: Match) -> Match:
        """With how much each body component speaks for it, where the method can tell."""
        if not hasattr(self.estimator, "explain"):
            return match
        template = self.pooled[self.ids.searchsorted(match.recording)]
        return replace(match, components=self.estimator.explain(self.template, template))

    def model_saw(self) -> tuple[bool, bool]:
        """Whether the model learned from the query's walk, and whether it was told its walker."""
        own = set(self.own)
        if self.model.study_id != self.query.study.pk:
            copies = Recording.objects.filter(source__in=sources_with(self.query.digests))
            own = set(copies.values_list("pk", flat=True))
        return not own.isdisjoint(self.model.learned_from), not own.isdisjoint(self.model.labelled)

    def model_knows_layout(self) -> bool:
        return knows_layout(self.estimator, self.query.cycles)

    def _template(self) -> np.ndarray:
        if self.query.cycles:
            return self.estimator.pool(self.estimator.transform(self.query.cycles))
        if not (members := self._mask(self.own)).any():
            raise GaitError("The model takes none of this cluster's recordings.")
        return self.estimator.pool(self.pooled[members])

    def _mask(self, recordings: Any) -> np.ndarray:
        return np.isin(self.ids, list(recordings))

    def _ranked(self, count: int, excluded: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return search(self.estimator, self.template, self.pooled, count, excluded)

    def _neighbours(self) -> list[int]:
        return self.ids[self._ranked(NEIGHBOURS, self._mask(self.own))[0]].tolist()

    def _same_walks(self) -> frozenset[int]:
        """The study may hold a file's walk in other bytes: as another format, or saved again."""
        near = Recording.objects.filter(pk__in=self._neighbours())
        takes, prints = [], {}
        for pk, take, data in near.values_list("pk", "take", "fingerprint"):
            if data:
                prints[take, pk] = np.frombuffer(data, "<f4")
            if np.allclose(self.template, self.pooled[self.ids.searchsorted(pk)], atol=1e-5):
                takes.append(take)
        if self.query.fingerprint is not None:
            pairs = same_walks({(0, 0): self.query.fingerprint}, prints)
            takes += [take for _, (take, _) in pairs]
        return recordings_of_takes(self.query.study, takes)

    def _nearest_cluster(self) -> int | None:
        near = Member.objects.filter(pk__in=self._neighbours()).values("cluster")
        members = dict(Member.objects.filter(cluster__in=near).values_list("pk", "cluster"))
        rows = self._mask(members.keys() - self.own)
        labels = np.array([members[pk] for pk in self.ids[rows].tolist()], np.int64)
        new = self.template[None]
        found = int(assign(self.estimator, new, self.pooled[rows], labels, self.gallery.cut)[0])
        return found if found >= 0 else None

    def _described(self, rows: np.ndarray, distances: np.ndarray) -> list[Match]:
        listed = Recording.objects.order_by().values_list("pk", *_SHOWN.values())
        facts = {
            pk: dict(zip(_SHOWN, values, strict=True))
            for pk, *values in in_batches(listed, self.ids[rows])
        }
        return [
            Match(
                pk,
                distance,
                self._accepts(distance, facts[pk]["cluster"]),
                self.calibration.false_match_rate(distance),
                **facts[pk],
            )
            for pk, distance in zip(self.ids[rows].tolist(), distances.tolist(), strict=True)
            if pk in facts
        ]

    def _accepts(self, distance: float, cluster: int | None) -> bool:
        if self.by_cluster:
            return cluster is not None and cluster == self.cluster
        return distance <= self.threshold


def match_cycles(study: Study, cycles: Sequence[Any], count: int = 3) -> list[Match]:
    """The nearest recording of each of the nearest people, for skeleton cycles that are not stored.

    If none is `accepted`, the answer is "no match". It never waits: with no index, it is empty.
    """
    kind = Recording.Kind.SKELETON
    if not cycles or not (index := default_index(study, kind)):
        return []
    # Each person in the study is one more chance for a stranger to be taken for somebody.
    people = max(1, study.cluster_set.filter(kind=kind).count())
    least, most = LIVE_RATES
    try:
        most /= remembered_gallery(index.file).for_walks.chances  # as a search screens strangers
        rate = float(np.clip(STRANGERS_MATCHED / people, least, most))
        query = Query(study, kind, cycles)
        matches = Search(index, query, rate, screen_strangers=False).nearest(NEIGHBOURS)
    except FileNotFoundError:  # it is being replaced
        return []
    nearest: dict[tuple[Any, ...], Match] = {}
    for match in matches:
        nearest.setdefault((match.walker,) if match.walker else (None, match.cluster), match)
    return list(nearest.values())[:count]
