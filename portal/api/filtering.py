"""A mistyped filter that was ignored would choose every row, for a script to export or erase."""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django_filters.rest_framework import DjangoFilterBackend
from rest_framework.exceptions import ParseError
from rest_framework.request import Request

ANY_LIST_TAKES = {"study", "page", "page_size", "format"}


def refuse_unknown(given: Iterable[str], filters: Iterable[str], others: Iterable[str]) -> None:
    if unknown := set(given).difference(filters, others):
        known = ", ".join(sorted(filters)) or "none"
        raise ParseError(f"Not filters: {', '.join(sorted(unknown))}. The filters are: {known}.")


class StrictFilterBackend(DjangoFilterBackend):
    def filter_queryset(self, request: Request, queryset: QuerySet, view: Any) -> QuerySet:
        if not request.query_params:  # building the filters would be a tenth of a job's poll
            return queryset
        if view.action == "list":
            filters = getattr(self.get_filterset_class(view, queryset), "base_filters", ())
            refuse_unknown(request.query_params, filters, ANY_LIST_TAKES)
        return super().filter_queryset(request, queryset, view)
