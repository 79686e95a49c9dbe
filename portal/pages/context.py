"""What several pages give to their templates."""

from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest

from portal.studies.models import Role, Study
from portal.studies.selectors import role_in

UNITS = {
    "m": "Metres",
    "cm": "Centimetres",
    "mm": "Millimetres",
    "in": "Inches",
    "cmu": "CMU units",
}
UP_AXES = ("x", "y", "z", "-x", "-y", "-z")


def page_of(request: HttpRequest, rows: Any, size: int = 50) -> Page:
    return Paginator(rows, size).get_page(request.GET.get("page"))


def study_context(request: HttpRequest, study: Study, tab: str) -> dict[str, Any]:
    """`can_edit` only hides what the API would refuse."""
    return {"study": study, "tab": tab, "can_edit": role_in(study, request.user) != Role.VIEWER}


def correction_choices(study: Study) -> dict[str, Any]:
    return {"units": UNITS, "up_axes": UP_AXES, "mappings": study.savedmapping_set.all()}
