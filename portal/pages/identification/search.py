"""One query's matches and trace. The page asks the API for both."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from gait_core.skeletons import COMPONENTS
from portal.identification.models import Cluster, GaitModel
from portal.identification.selectors import kinds_in
from portal.pages.context import study_context
from portal.recordings.models import Recording
from portal.studies.models import Study
from portal.studies.selectors import get_visible, visible

LISTED_MODELS = 100


def search(request: HttpRequest, pk: int) -> HttpResponse:
    """By `recording` (and `frame`) or by `cluster`. With neither, it asks for a file."""
    study = get_visible(Study, pk, request.user)
    recording = _named(request, "recording", Recording, study)
    cluster = None if recording else _named(request, "cluster", Cluster, study)
    subject = recording or cluster
    models = visible(GaitModel.objects.exclude(file=""), request.user)
    models = models.filter(kind__in=[subject.kind] if subject else kinds_in(study))
    context = {
        **study_context(request, study, tab="walkers"),
        "recording": recording,
        "cluster": cluster,
        "frame": _number(request, "frame") if recording else None,
        "models": models.exclude(study=study, is_default=True)
        .select_related("study")
        .defer("learned_from", "labelled")[:LISTED_MODELS],
        "facts": {"components": COMPONENTS},
    }
    return render(request, "identification/search.html", context)


def _number(request: HttpRequest, name: str) -> int | None:
    if not (text := request.GET.get(name)):
        return None
    if not (text.isascii() and text.isdigit() and len(text) < 19):
        raise Http404
    return int(text)


def _named(request: HttpRequest, name: str, table: Any, study: Study) -> Any:
    if (pk := _number(request, name)) is None:
        return None
    return get_object_or_404(table, pk=pk, study=study)
