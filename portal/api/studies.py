"""Studies and their sites."""

from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from portal.api.conventions import MembersViewSet, StudyFilter, VisibleField
from portal.recordings.selectors import study_totals
from portal.studies.models import Role, Site, Study
from portal.studies.services import create_study
from portal.workflows.erase import erase_study

TOTALS = ("walkers", "recordings", "cycles", "without_cycles", "with_warnings", "unlabelled")


class StudySerializer(serializers.ModelSerializer):
    class Meta:
        model = Study
        fields = ["id", "name", "basis", "basis_note", "ends_on", "revision", "created_at"]
        read_only_fields = ["revision"]

    def create(self, validated_data: dict[str, Any]) -> Study:
        return create_study(self.context["request"].user, **validated_data)

    def update(self, study: Study, validated_data: dict[str, Any]) -> Study:
        # Only the given fields: a whole save would undo a revision that an import just advanced.
        Study.objects.filter(pk=study.pk).update(**validated_data)
        study.refresh_from_db()
        return study


class EditableViewSet(
    mixins.ListModelMixin,
    mixins.CreateModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    MembersViewSet,
):
    pass


class StudyViewSet(EditableViewSet):
    """A set of recordings that only its members see. Deleting one erases all that it holds."""

    queryset = Study.objects.all()
    serializer_class = StudySerializer
    write_role = Role.OWNER

    def perform_destroy(self, study: Study) -> None:
        erase_study(study, self.request.user)

    @extend_schema(
        responses=inline_serializer("Totals", {name: serializers.IntegerField() for name in TOTALS})
    )
    @action(detail=True)
    def totals(self, request: Request, pk: str) -> Response:
        """How many walkers, recordings and cycles it has, and how many recordings need a look."""
        return Response(study_totals(self.get_object()))


class SiteSerializer(serializers.ModelSerializer):
    study = VisibleField(Role.EDITOR, queryset=Study.objects.all())

    class Meta:
        model = Site
        fields = ["id", "study", "name", "latitude", "longitude"]
        extra_kwargs = {
            "latitude": {"min_value": -90, "max_value": 90},
            "longitude": {"min_value": -180, "max_value": 180},
        }

    def validate_study(self, study: Study) -> Study:
        if isinstance(self.instance, Site) and study != self.instance.study:
            raise serializers.ValidationError("A site cannot move to another study.")
        return study


class SiteViewSet(EditableViewSet):
    """A named place, with optional coordinates."""

    queryset = Site.objects.all()
    serializer_class = SiteSerializer
    filterset_class = StudyFilter
