"""A recording's frames as silhouettes, with their components coloured."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from gait_core.errors import GaitError
from portal.api.conventions import MembersViewSet
from portal.recordings.kinds import of_kind
from portal.recordings.models import Recording
from portal.studies.models import AuditEntry
from portal.studies.services import audit

SHEET_FRAMES = 200


class SheetWindowSerializer(serializers.Serializer):
    start = serializers.IntegerField(min_value=0, default=0)
    count = serializers.IntegerField(min_value=1, max_value=SHEET_FRAMES, default=SHEET_FRAMES)


class BodyComponentSerializer(serializers.Serializer):
    name = serializers.CharField()
    value = serializers.IntegerField(help_text="Its palette index in the image.")
    colour = serializers.CharField()


class SheetSerializer(serializers.Serializer):
    start = serializers.IntegerField()
    shown = serializers.ListField(
        child=serializers.BooleanField(), help_text="For each frame, whether it has a body."
    )
    derived = serializers.BooleanField(help_text="Split from masks, or drawn from a skeleton.")
    components = BodyComponentSerializer(many=True)
    png = serializers.CharField(help_text="Base64: frames of 88 x 128, one below another.")


class SilhouetteViewSet(MembersViewSet):
    queryset = Recording.objects.defer("fingerprint")

    @extend_schema(parameters=[SheetWindowSerializer], responses=SheetSerializer)
    @action(detail=True)
    def silhouettes(self, request: Request, pk: str) -> Response:
        """A window of frames as silhouettes. A skeleton has them only during its cycles."""
        recording = self.get_object()
        window = self.validated(SheetWindowSerializer, request.query_params)
        start, stop = window["start"], min(window["start"] + window["count"], recording.frame_count)
        if start >= stop:
            raise GaitError(f"This recording has {recording.frame_count} frames.")
        audit(request.user, AuditEntry.Action.VIEWED, recording)
        return Response(of_kind(Recording.Kind.SILHOUETTE).describe_sheet(recording, start, stop))


router = SimpleRouter()
router.register("recordings", SilhouetteViewSet, "api-silhouette")
urlpatterns = router.urls
