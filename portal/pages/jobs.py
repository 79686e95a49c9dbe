"""The jobs of all the studies that a person is a member of."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from portal.api.jobs import JobFilter
from portal.jobs.models import Job
from portal.pages.context import page_of, study_context
from portal.recordings.models import SourceFile
from portal.recordings.selectors import outcome_counts
from portal.studies.models import Role, Study
from portal.studies.selectors import get_visible, visible


def jobs(request: HttpRequest) -> HttpResponse:
    seen = visible(Job.objects.filter(parent=None), request.user).defer("params", "log", "result")
    studies = visible(Study.objects.all(), request.user)
    editable = studies.filter(
        membership__user=request.user.pk, membership__role__in=[Role.EDITOR, Role.OWNER]
    )
    context = {
        "page": page_of(request, JobFilter(request.GET, seen).qs.select_related("study")),
        "states": Job.State.choices,
        "studies": studies,
        "editable": set(editable.values_list("pk", flat=True)),
    }
    return render(request, "jobs/list.html", context)


def job(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_visible(Job, pk, request.user)
    context = {
        **study_context(request, shown.study, tab=""),
        "job": shown,
        "outcomes": outcome_counts(SourceFile.objects.filter(upload__job=shown)),
    }
    return render(request, "jobs/job.html", context)


urlpatterns = [path("jobs/", jobs, name="jobs"), path("jobs/<int:pk>/", job, name="job")]
