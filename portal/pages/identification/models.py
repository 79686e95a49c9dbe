"""A study's models, and the templates extracted from it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from portal.identification.models import GaitModel
from portal.identification.selectors import kinds_in, usable_extractions
from portal.jobs.models import Job
from portal.pages.context import page_of, study_context
from portal.pages.identification.search import LISTED_MODELS
from portal.studies.models import Study
from portal.studies.selectors import get_visible, visible


def models(request: HttpRequest, pk: int) -> HttpResponse:
    from gait_core.methods import METHODS

    study = get_visible(Study, pk, request.user)
    kinds = kinds_in(study)
    usable = visible(GaitModel.objects.exclude(file="").filter(kind__in=kinds), request.user)
    usable = usable.select_related("study").defer("learned_from", "labelled")
    extractions = usable_extractions(request.user).filter(study=study)
    context = {
        **study_context(request, study, tab="walkers"),
        "kinds": kinds,
        "methods": {name: one.title for name, one in METHODS.items() if {*one.kinds} & {*kinds}},
        "own": study.gaitmodel_set.select_related("job").order_by("-is_default", "-id")[
            :LISTED_MODELS
        ],
        "usable": sorted(
            usable[:LISTED_MODELS], key=lambda one: (one.study != study, not one.is_default)
        ),
        "page": page_of(request, extractions.select_related("model__study", "job"), 25),
        "is_busy": study.job_set.filter(state__in=Job.ACTIVE).exists(),
    }
    return render(request, "identification/models.html", context)
