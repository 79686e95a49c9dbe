from typing import Any

from django.db import transaction
from django.http import HttpResponse
from django_filters import CharFilter
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from portal.api.conventions import MembersViewSet, StudyFilter, VisibleField
from portal.api.downloads import FILE_RESPONSE, download
from portal.recordings.selectors import with_counts
from portal.studies.models import Role, Walker
from portal.workflows.dossier import dossier
from portal.workflows.erase import erase_walker
from portal.workflows.refresh import refresh_soon
from portal.workflows.walkers import merge_walkers, rename_walker


class WalkerSerializer(serializers.ModelSerializer):
    recording_count = serializers.IntegerField(read_only=True)
    cycle_count = serializers.IntegerField(read_only=True)

    class Meta:
        model = Walker
        fields = [
            *("id", "study", "label", "recording_count", "cycle_count"),
            *("consent_reference", "consented_on"),
        ]
        read_only_fields = ["study"]

    @transaction.atomic
    def update(self, walker: Walker, validated_data: dict[str, Any]) -> Walker:
        if (label := validated_data.pop("label", walker.label)) != walker.label:
            rename_walker(walker, label)
            refresh_soon(walker.study)
        # Not `save`, which would bring back a walker who was erased meanwhile.
        Walker.objects.filter(pk=walker.pk).update(**validated_data)
        walker.refresh_from_db()
        return walker


class WalkerFilter(StudyFilter):
    label = CharFilter(help_text="Exactly this one.")


class MergeSerializer(serializers.Serializer):
    into = VisibleField(Role.EDITOR, queryset=Walker.objects.all())


class WalkerViewSet(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    MembersViewSet,
):
    """A pseudonymous label. Deleting a walker erases their recordings and all derived from them."""

    queryset = with_counts(Walker.objects.all())
    serializer_class = WalkerSerializer
    filterset_class = WalkerFilter

    def perform_destroy(self, walker: Walker) -> None:
        erase_walker(walker, self.request.user)

    @extend_schema(responses=FILE_RESPONSE)
    @action(detail=True)
    def export(self, request: Request, pk: str) -> HttpResponse:
        """All that is held on the walker, as one zip."""
        walker = self.get_object()
        return download(request, walker, f"walker-{walker.pk}.zip", dossier(walker, request.user))

    @extend_schema(request=MergeSerializer, responses={204: None})
    @action(["post"], detail=True)
    def merge(self, request: Request, pk: str) -> Response:
        """Give this walker's recordings to another, and drop its label."""
        walker = self.get_object()
        merge_walkers(walker, self.validated(MergeSerializer)["into"])
        refresh_soon(walker.study)
        return Response(status=204)
