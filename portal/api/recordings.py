"""Recordings: their facts, frames, gait and exports."""

from pathlib import PurePosixPath

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from gait_core.errors import GaitError
from portal.api.choosing import ChoiceFilter
from portal.api.conventions import MembersViewSet
from portal.api.downloads import FILE_RESPONSE, download
from portal.api.fields import LabelFields, StrictSerializer
from portal.api.gait_schema import FramesSerializer, GaitSerializer
from portal.recordings.editing import exclude_cycle, relabel
from portal.recordings.kinds import of_kind
from portal.recordings.models import Recording
from portal.recordings.selectors import detected_cycles
from portal.studies import files
from portal.studies.models import AuditEntry
from portal.studies.services import audit
from portal.workflows.erase import erase_recordings
from portal.workflows.refresh import refresh_soon

WINDOW_FRAMES = 3000


class NoteSerializer(serializers.Serializer):
    topic = serializers.CharField(help_text="The override that corrects it, where one does.")
    text = serializers.CharField()
    level = serializers.ChoiceField(["assumed", "repaired", "warning"])


class RecordingSerializer(serializers.ModelSerializer):
    walker_label = serializers.CharField(source="walker.label", allow_null=True)
    site_name = serializers.CharField(source="site.name", allow_null=True)
    duration_s = serializers.FloatField()
    notes = NoteSerializer(many=True)

    class Meta:
        model = Recording
        fields = [
            *("id", "study", "name", "path", "body", "kind", "walker", "walker_label"),
            *("take", "take_label", "take_guessed", "site", "site_name", "sensor", "tag"),
            *("recorded_at", "fps", "frame_count", "duration_s", "cycle_count"),
            *("no_cycles_reason", "notes", "overrides"),
        ]


class WindowSerializer(serializers.Serializer):
    start = serializers.IntegerField(min_value=0, default=0)
    count = serializers.IntegerField(min_value=1, max_value=WINDOW_FRAMES, default=WINDOW_FRAMES)


class LabelsSerializer(StrictSerializer, LabelFields):
    pass


class ExclusionSerializer(StrictSerializer):
    frame = serializers.IntegerField(min_value=0, help_text="Any frame of the cycle.")
    excluded = serializers.BooleanField(default=True)


class ExportSerializer(serializers.Serializer):
    format = serializers.ChoiceField(["npz", "csv", "original"], default="npz")


class RecordingViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, MembersViewSet
):
    """One body's motion. Deleting one erases it, and all derived from it."""

    queryset = Recording.objects.select_related("walker", "site").defer("fingerprint")
    serializer_class = RecordingSerializer
    filterset_class = ChoiceFilter

    @extend_schema(request=LabelsSerializer)
    def partial_update(self, request: Request, pk: str) -> Response:
        """Relabel it. An empty walker or site removes that label. For `fps`, see `overrides/`."""
        study = self.get_object().study
        relabel(study, Recording.objects.filter(pk=pk), **self.validated(LabelsSerializer))
        refresh_soon(study)
        return self.retrieve(request)

    def perform_destroy(self, recording: Recording) -> None:
        only_it = Recording.objects.filter(pk=recording.pk)
        erase_recordings(recording.study, self.request.user, only_it)

    @extend_schema(responses=GaitSerializer)
    @action(detail=True)
    def gait(self, request: Request, pk: str) -> Response:
        """Its cycles. For a skeleton also events, gait parameters and joint-angle curves."""
        recording = self.get_object()
        audit(request.user, AuditEntry.Action.VIEWED, recording)
        cycles = [
            {
                **{name: getattr(cycle, name) for name in ("start", "stop", "side", "duration_s")},
                "excluded": recording.excludes(cycle.start, cycle.stop),
            }
            for cycle in detected_cycles(recording)
        ]
        return Response({"cycles": cycles, **of_kind(recording.kind).describe_gait(recording)})

    @extend_schema(parameters=[WindowSerializer], responses=FramesSerializer)
    @action(detail=True)
    def frames(self, request: Request, pk: str) -> Response:
        """A window of a skeleton recording's frames."""
        recording = self.get_object()
        window = self.validated(WindowSerializer, request.query_params)
        if recording.kind != Recording.Kind.SKELETON:
            raise GaitError("This recording has silhouettes, and no skeleton.")
        if window["start"] >= recording.frame_count:
            raise GaitError(f"This recording has {recording.frame_count} frames.")
        audit(request.user, AuditEntry.Action.VIEWED, recording)
        return Response(of_kind(recording.kind).describe_frames(recording, **window))

    @extend_schema(request=ExclusionSerializer)
    @action(["post"], detail=True)
    def exclusions(self, request: Request, pk: str) -> Response:
        """Leave a cycle out of all analysis, or let it back in. This survives recomputing."""
        recording = self.get_object()
        exclude_cycle(recording, **self.validated(ExclusionSerializer))
        refresh_soon(recording.study)
        return self.retrieve(request)

    @extend_schema(parameters=[ExportSerializer], responses=FILE_RESPONSE)
    @action(detail=True)
    def export(self, request: Request, pk: str) -> HttpResponse:
        """The cleaned recording, or the file that was uploaded."""
        recording = self.get_object()
        form = self.validated(ExportSerializer, request.query_params)["format"]
        if form == "original":
            source = recording.source
            return download(request, recording, source.file_name, files.read(source.original))
        data = of_kind(recording.kind).export(recording, form)
        stem = PurePosixPath(recording.path.replace("/", "-")).stem
        return download(request, recording, f"{stem}.{form}", data)
