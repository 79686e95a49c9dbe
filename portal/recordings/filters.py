"""Choosing recordings, the same way in a page's URL and in the API."""

from typing import Any

import django_filters as filters
from django import forms
from django.db.models import Q, QuerySet

from portal.recordings.models import Recording

STATUSES = {
    "with-cycles": Q(cycle_count__gt=0),
    "without-cycles": Q(cycle_count=0),
    "with-warnings": Q(warning_count__gt=0),
    "unlabelled": Q(walker=None),
    "take-guessed": Q(take_guessed=True),
}


class IdFilter(filters.NumberFilter):
    """An id that is only compared, so that the answer never tells whether it exists."""

    field_class = forms.IntegerField

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, min_value=0, max_value=1 << 62, **kwargs)

    def get_max_validator(self) -> None:
        return None


class RecordingFilter(filters.FilterSet):
    study = IdFilter()
    walker = IdFilter()
    site = IdFilter()
    take = IdFilter()
    job = IdFilter("source__upload__job", help_text="The job that imported it.")
    q = filters.CharFilter(method="matching", help_text="Text in its path or its walker's label.")
    status = filters.ChoiceFilter(choices=[(name, name) for name in STATUSES], method="in_status")
    after = filters.IsoDateTimeFilter("recorded_at", "gte")
    before = filters.IsoDateTimeFilter("recorded_at", "lte")

    class Meta:
        model = Recording
        fields = ["kind", "tag", "sensor"]

    def matching(self, rows: QuerySet[Recording], _: str, text: str) -> QuerySet[Recording]:
        return rows.filter(Q(path__icontains=text) | Q(walker__label__icontains=text))

    def in_status(self, rows: QuerySet[Recording], _: str, status: str) -> QuerySet[Recording]:
        return rows.filter(STATUSES[status])
