"""What a person corrects in many recordings at once."""

from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from gait_core.cleaning import UNITS, UP_AXES
from gait_core.errors import GaitError
from portal.api.choosing import SelectionSerializer, chosen_recordings
from portal.api.conventions import (
    AcceptedSerializer,
    MembersViewSet,
    StudyFilter,
    VisibleField,
    accepted,
)
from portal.api.fields import (
    FiniteField,
    FpsField,
    JointsField,
    LabelFields,
    MappingField,
    StrictSerializer,
)
from portal.recordings import editing
from portal.recordings.models import Recording, SavedMapping
from portal.studies.models import Role, Study
from portal.workflows.erase import erase_recordings
from portal.workflows.recompute import request_recompute, set_exemplar
from portal.workflows.refresh import refresh_soon


class RelabelSerializer(SelectionSerializer, LabelFields):
    pass


class OverridesSerializer(SelectionSerializer):
    """One that is left out stays as it is; null goes back to what the reader assumes."""

    fps = FpsField()
    unit = serializers.ChoiceField(list(UNITS), required=False, allow_null=True)
    up_axis = serializers.ChoiceField(list(UP_AXES), required=False, allow_null=True)
    mapping = MappingField(required=False, allow_null=True)


class ExemplarSerializer(StrictSerializer):
    recording = VisibleField(queryset=Recording.objects.all(), allow_null=True)
    frame = serializers.IntegerField(min_value=0, default=0, help_text="Any frame of the cycle.")
    max_distance = FiniteField(min_value=0, required=False, allow_null=True)


class CorrectionViewSet(MembersViewSet):
    queryset = Study.objects.all()

    def selection(self, serializer: Any) -> tuple[Study, QuerySet[Recording], dict[str, Any]]:
        study, form = self.get_object(), self.validated(serializer)
        if "filter" in form:
            return study, chosen_recordings(study, form.pop("filter")), form
        return study, study.recording_set.filter(pk__in=form.pop("recordings")), form

    def edit(self, change: Any, serializer: Any = SelectionSerializer) -> Response:
        study, recordings, form = self.selection(serializer)
        change(study, recordings, **form)
        refresh_soon(study)
        return Response(status=204)

    @extend_schema(request=RelabelSerializer, responses={204: None})
    @action(["post"], detail=True)
    def relabel(self, request: Request, pk: str) -> Response:
        """Set labels on recordings. An empty walker or site removes that label."""
        return self.edit(editing.relabel, RelabelSerializer)

    @extend_schema(request=SelectionSerializer, responses={204: None})
    @action(["post"], detail=True, url_path="join-takes")
    def join_takes(self, request: Request, pk: str) -> Response:
        """Say that recordings show one physical walk, so they are never each other's match."""
        return self.edit(editing.join_takes)

    @extend_schema(request=SelectionSerializer, responses={204: None})
    @action(["post"], detail=True, url_path="separate-takes")
    def separate_takes(self, request: Request, pk: str) -> Response:
        """Make each recording a take of its own."""
        return self.edit(editing.separate_takes)

    @extend_schema(request=SelectionSerializer, responses={204: None})
    @action(["post"], detail=True, url_path="erase-recordings")
    def erase_recordings(self, request: Request, pk: str) -> Response:
        """Erase recordings, and all derived from them."""
        study, recordings, _ = self.selection(SelectionSerializer)
        erase_recordings(study, request.user, recordings)
        return Response(status=204)

    @extend_schema(request=OverridesSerializer, responses={202: AcceptedSerializer})
    @action(["post"], detail=True)
    def overrides(self, request: Request, pk: str) -> Response:
        """Correct the rate, unit, up axis or mapping, and recompute from the originals."""
        study, recordings, overrides = self.selection(OverridesSerializer)
        return accepted(request_recompute(study, request.user, recordings, overrides))

    @extend_schema(request=ExemplarSerializer, responses={202: AcceptedSerializer})
    @action(["post"], detail=True)
    def exemplar(self, request: Request, pk: str) -> Response:
        """Keep only cycles that resemble one cycle, by DTW. A null recording ends the filter."""
        study, form = self.get_object(), self.validated(ExemplarSerializer)
        if form["recording"] and form["recording"].study != study:
            raise GaitError("The exemplar must be a recording of this study.")
        return accepted(set_exemplar(study, request.user, **form))


class SavedMappingSerializer(serializers.ModelSerializer):
    study = VisibleField(Role.EDITOR, queryset=Study.objects.all())
    joints = JointsField()
    mapping = MappingField()

    class Meta:
        model = SavedMapping
        fields = ["id", "study", "name", "joints", "mapping"]

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        if not {joint for named in form["mapping"].values() for joint in named} <= {
            *form["joints"]
        }:
            raise serializers.ValidationError("The mapping names a joint that is not in `joints`.")
        return form


class SavedMappingViewSet(
    mixins.ListModelMixin, mixins.CreateModelMixin, mixins.DestroyModelMixin, MembersViewSet
):
    """A landmark mapping that later uploads with just these joints get by themselves."""

    queryset = SavedMapping.objects.all()
    serializer_class = SavedMappingSerializer
    filterset_class = StudyFilter
