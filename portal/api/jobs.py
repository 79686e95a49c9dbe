from typing import Any

import django_filters
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from portal.api.conventions import MembersViewSet, StudyFilter
from portal.jobs import services
from portal.jobs.models import Job
from portal.recordings.models import SourceFile

LISTED_PROBLEMS = 1000


class JobSerializer(serializers.ModelSerializer):
    class Meta:
        model = Job
        fields = [
            *("id", "study", "kind", "title", "state", "progress", "error", "result", "log"),
            *("created_at", "started_at", "finished_at"),
        ]
        read_only_fields = fields


class JobFilter(StudyFilter):
    state = django_filters.ChoiceFilter(choices=Job.State.choices)
    kind = django_filters.CharFilter()


class JobViewSet(mixins.ListModelMixin, MembersViewSet):
    """Work that runs in the background."""

    queryset = Job.objects.filter(parent=None)
    serializer_class = JobSerializer
    filterset_class = JobFilter

    def retrieve(self, request: Request, pk: str) -> Response:
        """An import's `result` counts the outcomes, and its `files` are those not imported."""
        job = self.get_object()
        if job.kind == "ingest" and job.result:
            job.result["files"] = not_imported(job)
        return Response(JobSerializer(job).data)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop the job. What it has saved stays."""
        services.cancel(job := self.get_object())
        return Response(JobSerializer(job).data)

    @extend_schema(request=None)
    @action(["post"], detail=True)
    def rerun(self, request: Request, pk: str) -> Response:
        """Queue an ended job again. It does only what is missing."""
        services.rerun(job := self.get_object())
        return Response(JobSerializer(job).data)


def not_imported(job: Job) -> list[dict[str, Any]]:
    """Looked up each time and never stored with the job, so that erasure reaches the paths."""
    sources = SourceFile.objects.filter(upload__job=job).exclude(outcome="imported")
    return [
        {"path": source.path, "outcome": source.outcome, "reason": source.explanation}
        for source in sources.select_related("duplicate_of")[:LISTED_PROBLEMS]
    ]
