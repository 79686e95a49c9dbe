"""One recording. Its frames and gait come from the API, as the page needs them."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from gait_core.skeletons import LANDMARKS
from portal.pages.context import correction_choices, filtered, study_context
from portal.recordings.models import Recording
from portal.studies.selectors import get_visible

LISTED_VIEWS = 12
LEG = ("pelvis", "hip", "knee", "ankle", "foot", "heel")  # what cycles need is mapped first


def recording(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_visible(Recording, pk, request.user)
    others = Recording.objects.filter(study=shown.study).only("name", "path", "body")
    listed, filters = filtered(request, shown.study)
    listed = listed.only("study", "path", "body")
    facts = ("id", "path", "study_id", "kind", "fps", "frame_count", "overrides")
    context = {
        **study_context(request, shown.study, tab="study"),
        **correction_choices(shown.study),
        **filters,
        "recording": shown,
        "folder": shown.path.removesuffix(shown.name),
        "facts": {name: getattr(shown, name) for name in facts},
        "landmarks": sorted(LANDMARKS, key=lambda name: not name.endswith(LEG)),
        "same_take": others.filter(take=shown.take).exclude(pk=pk)[:LISTED_VIEWS],
        "previous": listed.filter(pk__lt=pk).last(),
        "next": listed.filter(pk__gt=pk).first(),
    }
    return render(request, "recordings/recording.html", context)


urlpatterns = [path("recordings/<int:pk>/", recording, name="recording")]
