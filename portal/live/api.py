"""What an operator does: start and stop capture, label tracks, and discard them."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request

from portal.api.conventions import MembersViewSet, StudyFilter
from portal.api.fields import LabelField
from portal.capture.models import Stream, Track
from portal.capture.services import change_stream, label_track
from portal.live.demo import demo_messages
from portal.recordings.filters import IdFilter
from portal.workflows.erase import erase_track
from portal.workflows.refresh import refresh_soon


class StreamSerializer(serializers.ModelSerializer):
    capturing = serializers.BooleanField(source="is_capturing", required=False)
    site = LabelField(allow_null=True, help_text="The site's name.")
    walker = LabelField(source="walker_label", help_text="For whoever next enters an empty scene.")

    class Meta:
        model = Stream
        read_only_fields = ["study", "next_frame", "dropped_frames", "seen_at"]
        fields = ["id", *read_only_fields, "sensor", "site", "walker", "capturing"]

    def update(self, stream: Stream, validated_data: dict[str, Any]) -> Stream:
        change_stream(stream, **validated_data)
        return stream


class DemoQuery(serializers.Serializer):
    walker = serializers.IntegerField(min_value=0, max_value=1000, default=0)


class StreamViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.UpdateModelMixin, MembersViewSet
):
    """One run of one sensor. Its frames are stored only while it is `capturing`."""

    queryset = Stream.objects.select_related("site").defer("layout")
    serializer_class = StreamSerializer
    filterset_class = StudyFilter

    @extend_schema(parameters=[DemoQuery], responses=OpenApiTypes.ANY)
    @action(detail=False, filter_backends=[], pagination_class=None)
    def demo(self, request: Request) -> HttpResponse:
        """The messages that a sender would send for one synthetic walk, as a list."""
        messages = demo_messages(**self.validated(DemoQuery, request.query_params))
        return HttpResponse(f"[{','.join(messages)}]", "application/json")


class TrackSerializer(serializers.ModelSerializer):
    walker = LabelField(help_text="The walker's label.")

    class Meta:
        model = Track
        read_only_fields = [
            *("study", "stream", "body", "state", "frame_count"),
            *("started_at", "recording", "reason"),
        ]
        fields = ["id", *read_only_fields, "walker"]

    def update(self, track: Track, validated_data: dict[str, Any]) -> Track:
        if "walker" in validated_data:
            label_track(track, validated_data["walker"])
            if track.recording:
                refresh_soon(track.study)
        return track


class TrackFilter(StudyFilter):
    stream = IdFilter()


class TrackViewSet(
    mixins.ListModelMixin,
    mixins.RetrieveModelMixin,
    mixins.UpdateModelMixin,
    mixins.DestroyModelMixin,
    MembersViewSet,
):
    """One body's stay in a sensor's view. Deleting it erases its frames, or its recording."""

    queryset = Track.objects.select_related("recording__walker")
    serializer_class = TrackSerializer
    filterset_class = TrackFilter

    def perform_destroy(self, track: Track) -> None:
        erase_track(track, self.request.user)
