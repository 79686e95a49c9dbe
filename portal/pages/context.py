"""What several pages give to their templates."""

from typing import Any
from urllib.parse import urlencode

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from gait_core.cleaning import UNITS, UP_AXES
from portal.api.choosing import ChoiceFilter
from portal.recordings.models import Recording
from portal.studies.models import Role, Study
from portal.studies.selectors import role_in


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def study_context(request: HttpRequest, study: Study, tab: str) -> dict[str, Any]:
    """`can_edit` only hides what the API would refuse."""
    return {"study": study, "tab": tab, "can_edit": role_in(study, request.user) != Role.VIEWER}


def correction_choices(study: Study) -> dict[str, Any]:
    return {"units": UNITS, "up_axes": UP_AXES, "mappings": study.savedmapping_set.all()}


def filtered(request: HttpRequest, study: Study) -> tuple[QuerySet[Recording], dict[str, Any]]:
    """The recordings that the address chooses, and its filters for the page's links."""
    chosen = ChoiceFilter(request.GET, study.recording_set.all())
    query = {name: text for name in chosen.filters if (text := request.GET.get(name))}
    # A filter that cannot be read chooses nothing: batch actions act on what is chosen.
    matching = chosen.qs if chosen.is_valid() else study.recording_set.none()
    return matching, {"filter": query, "filter_query": urlencode(query)}
