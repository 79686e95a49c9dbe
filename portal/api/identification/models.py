"""Fitted models, and the templates that they extract."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db.models import QuerySet
from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from gait_core.errors import GaitError
from portal.api.conventions import MembersViewSet, StudyFilter, VisibleField, accepted
from portal.api.downloads import FILE_RESPONSE, FormatSerializer, as_csv, as_npz, csv_rows, download
from portal.api.identification.answers import CreatedSerializer
from portal.identification import limits, services
from portal.identification.models import Extraction, GaitModel
from portal.identification.selectors import extracted_columns, usable_extractions
from portal.recordings.models import Recording
from portal.studies import files
from portal.studies.models import Role, Study


class FitSerializer(serializers.Serializer):
    study = VisibleField(Role.EDITOR, queryset=Study.objects.all())
    method = serializers.CharField(max_length=50)
    parameters = serializers.DictField(default=dict, help_text="The method's own.")
    labels = serializers.ChoiceField(
        ["walkers", "none"], default="walkers", help_text="`none` learns from takes alone."
    )
    kind = serializers.ChoiceField(
        Recording.Kind.choices, required=False, help_text="For a study that holds both."
    )


def unfitted_model(form: dict[str, Any]) -> GaitModel:
    labels = form["labels"] == "walkers"
    return services.new_model(
        form["study"], form["method"], form["parameters"], labels, form.get("kind")
    )


class ModelSerializer(serializers.ModelSerializer):
    is_fitted = serializers.BooleanField()
    recording_count = serializers.IntegerField(help_text="How many it learned from.")
    labelled_count = serializers.IntegerField(help_text="Of how many it was told the walker.")

    class Meta:
        model = GaitModel
        fields = [
            *("id", "study", "method", "parameters", "kind", "is_default", "is_fitted", "job"),
            *("recording_count", "labelled_count", "cycle_count", "created_at"),
        ]


class ModelViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, MembersViewSet
):
    """A method fitted on one study. It works on any study, for those who may read both."""

    queryset = GaitModel.objects.all()
    serializer_class = ModelSerializer
    filterset_class = StudyFilter

    @extend_schema(request=FitSerializer, responses={202: CreatedSerializer})
    def create(self, request: Request) -> Response:
        model = unfitted_model(self.validated(FitSerializer))
        return accepted(services.request_fit(model, request.user), id=model.pk)

    def perform_destroy(self, model: GaitModel) -> None:
        if model.is_default:
            raise GaitError("A study always keeps its default model.")
        services.delete_models(model.study, GaitModel.objects.filter(pk=model.pk))

    @extend_schema(responses=FILE_RESPONSE)
    @action(detail=True)
    def export(self, request: Request, pk: str) -> HttpResponse:
        """An NPZ of its arrays and one JSON header. `gait_core.methods.load_model` opens it."""
        if not (model := self.get_object()).file:
            raise GaitError("This model is not fitted yet.")
        name = f"{model.method}-model-{model.pk}.npz"
        return download(request, model, name, files.read(model.file))


class ExtractSerializer(FitSerializer):
    method = serializers.CharField(
        max_length=50, required=False, help_text="It is fitted on this study first."
    )
    model = VisibleField(queryset=GaitModel.objects.all(), required=False)

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        if ("method" in form) == ("model" in form):
            raise serializers.ValidationError("Give either `method` or `model`.")
        if "model" in form and not form["model"].file:
            raise serializers.ValidationError({"model": "It is not fitted yet."})
        return form


class ExtractionSerializer(serializers.ModelSerializer):
    method = serializers.CharField(source="model.method")
    is_ready = serializers.BooleanField()
    download = serializers.HyperlinkedIdentityField("api-extraction-templates")

    class Meta:
        model = Extraction
        fields = [
            *("id", "study", "model", "method", "job", "is_ready", "download"),
            *("template_count", "feature_count", "left_out", "created_at"),
        ]


class ExtractionViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, MembersViewSet
):
    """The template of every cycle in a study. `left_out` counts recordings that gave none."""

    queryset = Extraction.objects.all()
    serializer_class = ExtractionSerializer
    filterset_class = StudyFilter

    def get_queryset(self) -> QuerySet[Extraction]:
        return usable_extractions(self.request.user).select_related("model")

    @extend_schema(request=ExtractSerializer, responses={202: CreatedSerializer})
    def create(self, request: Request) -> Response:
        form = self.validated(ExtractSerializer)
        model = form.get("model") or unfitted_model(form)
        extraction, job = services.request_extraction(form["study"], model, request.user)
        return accepted(job, id=extraction.pk)

    def perform_destroy(self, extraction: Extraction) -> None:
        services.delete_extraction(extraction)

    @extend_schema(parameters=[FormatSerializer], responses=FILE_RESPONSE)
    @action(detail=True)
    def templates(self, request: Request, pk: str) -> HttpResponse:
        """One row a cycle, with its recording, frames, walker and take as they are now."""
        extraction = self.get_object()
        form = self.validated(FormatSerializer, request.query_params)["format"]
        if not extraction.file:
            raise GaitError("The templates are ready when the extraction's job has succeeded.")
        name = f"{extraction.model.method}-templates.{form}"
        if form == "npz":
            return download(request, extraction, name, as_npz(extracted_columns(extraction)))
        if extraction.template_count * extraction.feature_count > limits.CSV_NUMBERS:
            raise GaitError(f"CSV takes {limits.CSV_NUMBERS:,} numbers. Download NPZ.")
        return download(request, extraction, name, _as_table(extracted_columns(extraction)))


def _as_table(columns: dict[str, np.ndarray]) -> Iterator[bytes]:
    templates = columns.pop("templates")
    features = [f"feature_{number}" for number in range(templates.shape[1])]
    yield as_csv([*columns, *features]).encode()
    yield from csv_rows(columns, templates)
