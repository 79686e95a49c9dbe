"""Uploads, and the outcome of each file."""

from typing import Any

import django_filters
from django.http import multipartparser
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, parsers, serializers
from rest_framework.decorators import action
from rest_framework.exceptions import ParseError
from rest_framework.request import Request
from rest_framework.response import Response

from gait_core.errors import GaitError
from portal import limits
from portal.api.conventions import AcceptedSerializer, MembersViewSet, StudyFilter, accepted
from portal.api.fields import FpsField, LabelFields
from portal.recordings.filters import IdFilter
from portal.recordings.labels import FIELDS, labels_in_path, read_label_table
from portal.recordings.models import SourceFile
from portal.studies.models import Study
from portal.workflows.erase import erase_file
from portal.workflows.ingest.accept import Options, accept_upload


class PathKeepingParser(parsers.MultiPartParser):
    """Django drops the folders from a file's name. Here they are labels, so keep them as `path`."""

    def parse(self, stream: Any, media_type: Any = None, parser_context: Any = None) -> Any:
        paths: list[str] = []

        class Parser(multipartparser.MultiPartParser):
            def sanitize_file_name(self, file_name: str) -> str:
                paths.append(file_name)
                return str(len(paths) - 1)

        request = parser_context["request"]
        meta = {**request.META, "CONTENT_TYPE": media_type}
        try:
            data, files = Parser(meta, stream, request.upload_handlers, "utf-8").parse()
        except multipartparser.MultiPartParserError as error:
            raise ParseError(f"The multipart body is malformed: {error}") from error
        for _, named in files.lists():
            for file in named:
                file.path = paths[int(file.name)]
        return parsers.DataAndFiles(data, files)


class RuleSerializer(serializers.Serializer):
    labels = serializers.CharField(
        default="folders",
        max_length=200,
        help_text="`folders`: a file's folder names its walker. `none`. Or a path pattern with "
        "`{walker}`, `{take}`, `{site}`, `{sensor}`, `{tag}` and `*`.",
    )

    def validate_labels(self, rule: str) -> str:
        try:
            labels_in_path(rule, "")
        except GaitError as error:
            raise serializers.ValidationError(str(error)) from error
        return rule


class PreviewSerializer(RuleSerializer):
    paths = serializers.ListField(
        child=serializers.CharField(max_length=limits.PATH_LENGTH), max_length=1000
    )


class UploadSerializer(RuleSerializer, LabelFields):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text="Repeatable. Zips are unpacked. A file's name may include its folders.",
    )
    label_table = serializers.FileField(
        required=False,
        help_text="A CSV of `path` and any of walker, take, site, sensor, tag, time.",
    )
    fps = FpsField()

    def validate_label_table(self, file: Any) -> dict[str, dict[str, str]]:
        if file.size > limits.LABEL_TABLE_BYTES:
            raise serializers.ValidationError(f"It is over {limits.LABEL_TABLE_BYTES >> 20} MB.")
        return read_label_table(file.read())


class UploadViewSet(MembersViewSet):
    queryset = Study.objects.all()

    @extend_schema(request=UploadSerializer, responses={202: AcceptedSerializer})
    @action(["post"], detail=True, parser_classes=[PathKeepingParser])
    def uploads(self, request: Request, pk: str) -> Response:
        """Import files. Each gets an outcome, at `files/?job=`."""
        study, form = self.get_object(), self.validated(UploadSerializer)
        labels = {field: str(form[field]) for field in FIELDS if form.get(field)}
        options = Options(form["labels"], labels, form.get("label_table", {}), form.get("fps"))
        given = [(file.path, file) for file in form["file"]]
        return accepted(accept_upload(study, request.user, given, options).job)

    @extend_schema(request=PreviewSerializer, responses={200: dict[str, dict[str, str]]})
    @action(["post"], detail=True, url_path="label-preview")
    def label_preview(self, request: Request, pk: str) -> Response:
        """The labels that a rule would give to each path."""
        self.get_object()
        form = self.validated(PreviewSerializer)
        return Response({path: labels_in_path(form["labels"], path) for path in form["paths"]})


class FileSerializer(serializers.ModelSerializer):
    job = serializers.IntegerField(source="upload.job_id")
    reason = serializers.CharField(source="explanation", allow_blank=True)

    class Meta:
        model = SourceFile
        fields = ["id", "study", "job", "path", "size", "sha256", "outcome", "reason", "recordings"]


class FileFilter(StudyFilter):
    job = IdFilter("upload__job")
    outcome = django_filters.MultipleChoiceFilter(
        choices=SourceFile.Outcome.choices, distinct=False
    )


class FileViewSet(mixins.ListModelMixin, mixins.DestroyModelMixin, MembersViewSet):
    """What became of each uploaded file. Deleting one erases it, with its recordings."""

    queryset = SourceFile.objects.select_related("upload", "duplicate_of").prefetch_related(
        "recordings"
    )
    serializer_class = FileSerializer
    filterset_class = FileFilter

    def perform_destroy(self, source: SourceFile) -> None:
        erase_file(source, self.request.user)
