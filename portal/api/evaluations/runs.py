"""Launching evaluations and reading them. What needs scikit-learn is imported on first use."""

from typing import Any

from django.http import HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, viewsets
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from gait_core.errors import GaitError
from portal.api.choosing import chosen_recordings
from portal.api.conventions import MembersViewSet, StudyFilter, accepted
from portal.api.downloads import FILE_RESPONSE, as_csv, download
from portal.api.evaluations import serializers
from portal.evaluations import selectors
from portal.evaluations.models import Evaluation
from portal.evaluations.reports import exports
from portal.evaluations.reports.items import Figure, Report, Table
from portal.evaluations.services import delete_evaluation
from portal.studies.models import AuditEntry
from portal.studies.services import audit


class EvaluationViewSet(
    mixins.ListModelMixin, mixins.RetrieveModelMixin, mixins.DestroyModelMixin, MembersViewSet
):
    """One run of an experiment. Its `results` grow while its job runs."""

    queryset = selectors.evaluations()
    filterset_class = StudyFilter

    def get_serializer_class(self) -> Any:
        detailed = self.action == "retrieve"
        return (
            serializers.EvaluationDetailSerializer if detailed else serializers.EvaluationSerializer
        )

    @extend_schema(
        request=serializers.LaunchSerializer, responses={202: serializers.LaunchedSerializer}
    )
    def create(self, request: Request) -> Response:
        """Launch an evaluation. One that cannot be done is refused, with the reason."""
        from portal.evaluations.launching import launch

        form = self.validated(serializers.LaunchSerializer)
        study, ids = form.pop("study"), form.pop("recordings", None)
        chosen = chosen_recordings(study, form.pop("filter", {}))
        if ids is not None and (chosen := chosen.filter(pk__in=ids)).count() < len(set(ids)):
            raise GaitError("Some of these recordings are not in the study.")
        evaluation = launch(study, request.user, recordings=chosen, **form)
        return accepted(evaluation.job, id=evaluation.pk)

    def perform_destroy(self, evaluation: Evaluation) -> None:
        delete_evaluation(evaluation)

    @extend_schema(
        parameters=[serializers.ReportQuerySerializer], responses=serializers.ReportSerializer
    )
    @action(detail=True)
    def report(self, request: Request, pk: str) -> Response:
        """The figures and tables of one of its experiments, with means and spreads."""
        evaluation = self.get_object()
        query = self.validated(serializers.ReportQuerySerializer, request.query_params)
        return Response(_report(evaluation, query))

    @extend_schema(parameters=[serializers.ExportQuerySerializer], responses=FILE_RESPONSE)
    @action(detail=True)
    def export(self, request: Request, pk: str) -> HttpResponse:
        """A figure's points or a table as CSV, or a table as LaTeX."""
        evaluation = self.get_object()
        query = self.validated(serializers.ExportQuerySerializer, request.query_params)
        name, item = f"run-{evaluation.pk}", None
        if query["item"]:
            report = _report(evaluation, query)
            name, item = f"{name}-{report.part}-{query['item']}", _item(report, query["item"])
        if query["format"] == "tex":
            if not isinstance(item, Table):
                raise GaitError("LaTeX is for tables. Name one, as in `item=scores`.")
            data = exports.as_latex(item)
        else:
            data = as_csv(*(exports.sheet(item) if item else exports.cells_sheet(evaluation)))
        if item and query["against"]:
            audit(request.user, AuditEntry.Action.EXPORTED, query["against"])
        return download(request, evaluation, f"{name}.{query['format']}", data)


def _report(evaluation: Evaluation, query: dict[str, Any]) -> Report:
    from portal.evaluations.reports.registry import report

    return report(evaluation, query["part"], query["against"])


def _item(report: Report, key: str) -> Figure | Table:
    items: dict[str, Figure | Table] = {one.key: one for one in report.figures}
    items |= {one.key: one for one in report.tables}
    if key not in items:
        raise NotFound(f"The items of {report.part} are: {', '.join(items) or 'none yet'}.")
    return items[key]


class ExperimentViewSet(viewsets.GenericViewSet):
    filter_backends = ()

    @extend_schema(responses=serializers.ExperimentSerializer(many=True))
    def list(self, request: Request) -> Response:
        """The experiments that an evaluation can run."""
        from portal.evaluations.catalogue import experiments

        listed: Any = experiments()
        return self.get_paginated_response(self.paginate_queryset(listed))
