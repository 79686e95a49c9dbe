from django.db import DatabaseError
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from portal.jobs.reaper import living_workers


class HealthSerializer(serializers.Serializer):
    workers = serializers.IntegerField(help_text="How many are alive.")


class HealthView(APIView):
    authentication_classes = permission_classes = throttle_classes = ()

    @extend_schema(responses=HealthSerializer)
    def get(self, request: Request) -> Response:
        """200 when the database answers. Needs no login."""
        try:
            return Response({"workers": sum(bool(worker.queues) for worker in living_workers())})
        except DatabaseError:
            return Response({"detail": "The database does not answer."}, 503)
