"""Choosing recordings, for a list or to act on many at once."""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet
from rest_framework import serializers

from portal.api.fields import StrictSerializer
from portal.api.filtering import refuse_unknown
from portal.recordings.filters import IdFilter, RecordingFilter
from portal.recordings.models import Recording
from portal.studies.models import Study


class ChoiceFilter(RecordingFilter):
    cluster = IdFilter("member__cluster")
    resembles = IdFilter(
        method="resembling",
        help_text="A walker's id: the unlabelled recordings in their takes or clusters.",
    )

    def resembling(self, rows: QuerySet[Recording], _: str, walker: int) -> QuerySet[Recording]:
        theirs = self.queryset.filter(walker=walker)
        in_take = Q(study__in=theirs.values("study"), take__in=theirs.values("take"))
        in_cluster = Q(member__cluster__in=theirs.values("member__cluster"))
        return rows.filter(in_take | in_cluster, walker=None)


class SelectionSerializer(StrictSerializer):
    recordings = serializers.ListField(
        child=serializers.IntegerField(min_value=1, max_value=1 << 62),
        max_length=10_000,
        required=False,
    )
    filter = serializers.DictField(
        child=serializers.CharField(),  # never blank, which would choose every recording
        required=False,
        help_text="In place of `recordings`: the query of `recordings/`. `{}` is all of them.",
    )

    def validate(self, form: dict[str, Any]) -> dict[str, Any]:
        form = super().validate(form)
        if ("recordings" in form) == ("filter" in form):
            raise serializers.ValidationError("Give either `recordings` or `filter`.")
        return form


def chosen_recordings(study: Study, query: Any, others: Iterable[str] = ()) -> QuerySet[Recording]:
    """`others` are the names in the query that are no filters."""
    refuse_unknown(query, ChoiceFilter.base_filters, others)
    chosen = ChoiceFilter(query, study.recording_set.all())
    if not chosen.is_valid():
        raise serializers.ValidationError(chosen.errors)
    return chosen.qs
