from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from portal.capture.models import Track
from portal.pages.context import page_of, study_context
from portal.studies.models import Study
from portal.studies.selectors import get_visible


def live_page(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_visible(Study, pk, request.user)
    tracks = study.track_set.select_related("stream__site", "recording__walker")
    page = page_of(request, tracks.defer("stream__layout"), 15)
    context = {
        **study_context(request, study, "live"),
        "page": page,
        "is_unsettled": any(one.state in (Track.State.OPEN, Track.State.FINISHED) for one in page),
        "portal_url": settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}",
        "is_local": not settings.PUBLIC_URL,
    }
    return render(request, "live/live.html", context)
