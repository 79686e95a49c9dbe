"""Walker clusters: their list, map and scores, and a person's decisions on them."""

from functools import partial
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from gait_core.errors import GaitError
from portal.api.conventions import MembersViewSet, StudyFilter, VisibleField
from portal.api.fields import LabelField
from portal.api.identification.answers import NotReadySerializer, WalkerMapSerializer
from portal.api.identification.waiting import when_ready
from portal.identification import editing
from portal.identification.filters import WalkFilter
from portal.identification.maps import describe_map
from portal.identification.models import Cluster, Index, Suspect
from portal.identification.readiness import searchable_index
from portal.identification.selectors import kinds_in, with_members
from portal.recordings.filters import IdFilter
from portal.recordings.models import Recording
from portal.studies.models import Role, Study
from portal.workflows.refresh import refresh_soon


class ClusterSerializer(serializers.ModelSerializer):
    recordings = serializers.ListField(child=serializers.IntegerField(), read_only=True)
    pinned = serializers.ListField(
        child=serializers.IntegerField(),
        read_only=True,
        help_text="The recordings that a person placed here. Reclustering never moves them.",
    )

    class Meta:
        model = Cluster
        fields = ["id", "study", "kind", "number", "name", "recordings", "pinned"]


class ClusterFilter(StudyFilter):
    recording = IdFilter("members")


class NameSerializer(serializers.Serializer):
    name = LabelField(default="")


class ClusterMergeSerializer(serializers.Serializer):
    into = VisibleField(Role.EDITOR, queryset=Cluster.objects.all())


class SplitSerializer(NameSerializer):
    recordings = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=1 << 62),
        allow_empty=False,
        max_length=10_000,
        help_text="Those that leave for a new cluster.",
    )


class ClusterViewSet(MembersViewSet):
    """Recordings that seem to show one person. They are found without labels."""

    queryset = Cluster.objects.all()
    serializer_class = ClusterSerializer
    filterset_class = ClusterFilter

    def list(self, request: Request) -> Response:
        page = self.paginate_queryset(self.filter_queryset(self.get_queryset())) or []
        return self.get_paginated_response(with_members(page))

    def retrieve(self, request: Request, pk: str) -> Response:
        return _shown(self.get_object())

    @extend_schema(request=NameSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Name it. That pins its recordings, so that the name stays with them."""
        cluster, form = self.get_object(), self.validated(NameSerializer)
        if "name" in request.data:
            editing.rename(cluster, form["name"])
        return _decided(cluster)

    @extend_schema(request=ClusterMergeSerializer)
    @action(["post"], detail=True)
    def merge(self, request: Request, pk: str) -> Response:
        """Move all its recordings into another cluster, which is the answer."""
        cluster, into = self.get_object(), self.validated(ClusterMergeSerializer)["into"]
        editing.merge(cluster, into)
        return _decided(into)

    @extend_schema(request=SplitSerializer)
    @action(["post"], detail=True)
    def split(self, request: Request, pk: str) -> Response:
        """Move some of its recordings into a new cluster, which is the answer."""
        return _decided(editing.split(self.get_object(), **self.validated(SplitSerializer)))

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def release(self, request: Request, pk: str) -> Response:
        """Drop its name and its pins, and leave its recordings to the next clustering."""
        editing.release(cluster := self.get_object())
        return _decided(cluster)


def _shown(cluster: Cluster) -> Response:
    return Response(with_members([cluster])[0])


def _decided(cluster: Cluster) -> Response:
    response = _shown(cluster)
    refresh_soon(cluster.study)
    return response


class KindSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(
        Recording.Kind.choices, required=False, help_text="For a study that holds both."
    )


class ClusteringSerializer(serializers.Serializer):
    model = serializers.IntegerField()
    is_current = serializers.BooleanField(help_text="False while it catches up with a change.")
    recording_count = serializers.IntegerField()
    cluster_count = serializers.IntegerField()
    scores = serializers.DictField(
        allow_null=True, help_text="Against the labels, if any, and by `chance`."
    )


class OverviewViewSet(MembersViewSet):
    queryset = Study.objects.all()

    def _from_index(self, describe: Any) -> Any:
        study = self.get_object()
        kind = self.validated(KindSerializer, self.request.query_params).get("kind")
        if not (kind := kind or next(iter(kinds_in(study)), "")):
            raise GaitError("The study has no recording with a cycle.")
        return when_ready(lambda: Response(describe(searchable_index(study, kind))), study)

    @extend_schema(
        parameters=[KindSerializer], responses={200: ClusteringSerializer, 202: NotReadySerializer}
    )
    @action(detail=True)
    def clustering(self, request: Request, pk: str) -> Response:
        """How many clusters there are, and how well they agree with the labels."""
        return self._from_index(_summary)

    @extend_schema(
        parameters=[KindSerializer], responses={200: WalkerMapSerializer, 202: NotReadySerializer}
    )
    @action(detail=True)
    def map(self, request: Request, pk: str) -> Response:
        """A 2D place for each recording. Takes `cluster`, and the filters of `recordings/`."""
        chosen = WalkFilter(request.query_params, self.get_object().recording_set.all())
        if not chosen.is_valid():
            raise serializers.ValidationError(chosen.errors)
        return self._from_index(partial(describe_map, chosen=chosen.qs if chosen.narrows else None))


def _summary(index: Index) -> dict[str, Any]:
    return {
        "model": index.model_id,
        "is_current": index.revision == index.study.revision,
        "recording_count": index.size,
        "cluster_count": index.study.cluster_set.filter(kind=index.model.kind).count(),
        "scores": index.scores,
    }


class SuspectSerializer(serializers.ModelSerializer):
    walker = serializers.IntegerField(source="recording.walker_id", allow_null=True)

    class Meta:
        model = Suspect
        fields = ["study", "recording", "walker", "likely_walker", "distance", "own_distance"]


class SuspectViewSet(mixins.ListModelMixin, MembersViewSet):
    """Recordings that are clearly nearer to another walker than to the one on their label."""

    queryset: QuerySet[Suspect] = Suspect.objects.select_related("recording")
    serializer_class = SuspectSerializer
    filterset_class = StudyFilter
