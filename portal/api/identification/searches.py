"""Who else walks like this, and where and when were they seen?"""

from functools import partial
from typing import TYPE_CHECKING, Any

import orjson
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from portal.api.conventions import MembersViewSet
from portal.api.downloads import FILE_RESPONSE, as_csv, download
from portal.api.identification import answers
from portal.api.identification.asking import QuerySerializer, StoredQuerySerializer, ask, describe
from portal.identification import limits, queries, traces
from portal.identification.strides import typical_stride
from portal.recordings.models import Recording
from portal.studies.models import AuditEntry
from portal.studies.services import audit

if TYPE_CHECKING:
    from portal.identification.searching import Search

Action = AuditEntry.Action
EXPLAINED_MATCHES = 100


class SearchSerializer(QuerySerializer):
    limit = serializers.IntegerField(min_value=1, max_value=limits.MATCHES, default=50)
    explain = serializers.BooleanField(
        default=False,
        help_text="Add the body components of the first 100 matches, and what the pages draw.",
    )


class SearchViewSet(MembersViewSet):
    queryset = Recording.objects.none()

    @extend_schema(
        request=SearchSerializer,
        responses={200: answers.SearchResultSerializer, 202: answers.NotReadySerializer},
    )
    def create(self, request: Request) -> Response:
        """The nearest recordings of the query's study, less the query and its take."""
        form = self.validated(SearchSerializer)
        return ask(request.user, form, Action.SEARCHED, partial(_matches, form))


def _matches(form: dict[str, Any], search: Search) -> Response:
    matches, query = search.nearest(form["limit"]), search.query
    answer = describe(search, form)
    answer["matched"] = any(match.accepted for match in matches)
    if search.by_cluster and query.cycles:  # its members need not be the nearest
        answer["matched"] = search.accepted(0)[1] > 0
    if form["explain"]:
        matches[:EXPLAINED_MATCHES] = map(search.explained, matches[:EXPLAINED_MATCHES])
        answer |= {name: search.calibration.to_json()[name] for name in ("genuine", "impostor")}
        if query.cycles:
            answer["stride"] = typical_stride(query.kind, query.cycles)
    return Response({**answer, "matches": matches})


class TraceFormatSerializer(serializers.Serializer):
    format = serializers.ChoiceField(["json", "csv", "geojson"], default="json")


class StoredTraceSerializer(TraceFormatSerializer, StoredQuerySerializer):
    pass


class TraceSerializer(TraceFormatSerializer, QuerySerializer):
    pass


TRACED: dict[Any, Any] = {
    (200, "application/json"): answers.TraceResultSerializer,
    **FILE_RESPONSE,
    202: answers.NotReadySerializer,
}


class TraceViewSet(MembersViewSet):
    queryset = Recording.objects.none()
    pagination_class = None

    @extend_schema(parameters=[StoredTraceSerializer], responses=TRACED)
    def retrieve(self, request: Request) -> Any:
        """The times and sites of the accepted matches of a recording or a cluster."""
        return self._trace(self.validated(StoredTraceSerializer, request.query_params))

    @extend_schema(request=TraceSerializer, responses=TRACED)
    def create(self, request: Request) -> Any:
        """The same, also for a file that is not kept."""
        return self._trace(self.validated(TraceSerializer))

    def _trace(self, form: dict[str, Any]) -> Any:
        return ask(self.request.user, form, Action.TRACED, partial(self._answer, form))

    def _answer(self, form: dict[str, Any], search: Search) -> Any:
        study, is_json = search.query.study, form["format"] == "json"
        matches, total = search.accepted(limits.MATCHES if is_json else len(search.ids))
        matches, sites = traces.in_time_order(matches), study.site_set.in_bulk()
        if is_json:
            listed = answers.TracedSiteSerializer(sites.values(), many=True).data
            trace = {"accepted_count": total, "sites": listed, "matches": matches}
            return Response(describe(search, form) | trace)
        subject = form.get("recording") or form.get("cluster") or study
        sightings = [traces.sighting(match, sites) for match in matches]
        if form["format"] == "csv":
            table = as_csv(traces.COLUMNS, [list(one.values()) for one in sightings])
            return download(self.request, subject, "trace.csv", table)
        features = orjson.dumps(traces.as_geojson(sightings))
        return download(self.request, subject, "trace.geojson", features)


class FrameSerializer(serializers.Serializer):
    frame = serializers.IntegerField(
        min_value=0, required=False, help_text="Only the cycle that holds this frame."
    )


class StrideViewSet(MembersViewSet):
    queryset = Recording.objects.defer("fingerprint")

    @extend_schema(parameters=[FrameSerializer], responses=answers.StrideSerializer)
    @action(detail=True)
    def stride(self, request: Request, pk: str) -> Response:
        """Its typical stride. All strides start at one phase, so any two play together."""
        recording = self.get_object()
        frame = self.validated(FrameSerializer, request.query_params).get("frame")
        cycles = queries.chosen_cycles(recording, frame)
        audit(request.user, Action.VIEWED, recording)
        return Response(typical_stride(recording.kind, cycles))
