"""The list of studies, and a study's recordings, walkers and files."""

from collections import Counter
from typing import Any

from django.core.paginator import Page
from django.db.models import Count, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path

from portal import limits
from portal.api.uploads import FileFilter
from portal.jobs.models import Job
from portal.pages.context import correction_choices, filtered, page_of, study_context
from portal.recordings.models import Exemplar, Recording
from portal.recordings.selectors import outcome_counts, study_totals, with_counts
from portal.studies.models import Study, Walker
from portal.studies.selectors import get_visible, visible

STATUS_TITLES = {
    "with-cycles": "With cycles",
    "without-cycles": "Without cycles",
    "with-warnings": "With warnings",
    "unlabelled": "Without a walker",
    "take-guessed": "Joined automatically",
}
ORDERS = {
    "name": "path",
    "walker": "walker__label",
    "site": "site__name",
    "time": "recorded_at",
    "cycles": "cycle_count",
}


def studies(request: HttpRequest) -> HttpResponse:
    page = page_of(request, visible(Study.objects.all(), request.user), size=24)
    recordings = Recording.objects.filter(study__in=list(page)).values("study")
    walkers = Walker.objects.filter(study__in=list(page)).values_list("study")
    walker_counts = dict(walkers.annotate(Count("study")))
    totals = {
        row["study"]: row
        for row in recordings.annotate(recordings=Count("study"), cycles=Sum("cycle_count"))
    }
    busy = Job.objects.filter(study__in=list(page), state__in=Job.ACTIVE)
    busy_studies = set(busy.values_list("study", flat=True))
    cards = [
        {
            "recordings": 0,
            "cycles": 0,
            **totals.get(study.pk, {}),
            "study": study,
            "walkers": walker_counts.get(study.pk, 0),
            "is_busy": study.pk in busy_studies,
        }
        for study in page
    ]
    context = {"page": page, "cards": cards, "bases": Study.Basis.choices}
    return render(request, "studies/list.html", context)


def recordings(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_visible(Study, pk, request.user)
    matching, filters = filtered(request, study)
    page = page_of(request, _ordered(matching, request.GET.get("sort", "")).values_list("pk"))
    rows = _recording_rows(study, page)
    tags = study.recording_set.exclude(tag="").order_by("tag").values_list("tag", flat=True)
    context = {
        **_overview(request, study),
        **correction_choices(study),
        "page": page,
        "rows": rows,
        "has_sites": any(recording.site_id for recording, _ in rows),
        "has_times": any(recording.recorded_at for recording, _ in rows),
        **filters,
        "chips": _chips(study, filters["filter"]),
        "statuses": STATUS_TITLES,
        "sites": study.site_set.all(),
        "tags": tags.distinct(),
    }
    return render(request, "studies/recordings.html", context)


def walker_labels(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_visible(Study, pk, request.user)
    page = page_of(request, study.walker_set.filter(label__icontains=_search_text(request)))
    rows = with_counts(Walker.objects.filter(pk__in=[walker.pk for walker in page]))
    context = {**study_context(request, study, tab="walkers"), "page": page, "rows": rows}
    return render(request, "studies/labels.html", context)


def files(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_visible(Study, pk, request.user)
    sources = study.sourcefile_set.filter(path__icontains=_search_text(request))
    sources = FileFilter(request.GET, sources).qs
    rows = sources.select_related("duplicate_of").prefetch_related("recordings")
    context = {**_overview(request, study), "page": page_of(request, rows)}
    return render(request, "studies/files.html", context)


def _search_text(request: HttpRequest) -> str:
    return request.GET.get("q", "").replace("\0", "").strip()


def _overview(request: HttpRequest, study: Study) -> dict[str, Any]:
    """What stands above each of a study's recordings and files."""
    jobs = study.job_set.filter(parent=None).exclude(kind="refresh").defer("params", "log")
    active = list(jobs.filter(state__in=Job.ACTIVE).order_by("id")[:4])
    latest = None if active else jobs.filter(kind__in=["ingest", "recompute", "demo"]).first()
    return {
        **study_context(request, study, tab="study"),
        "totals": study_totals(study),
        "joined": study.recording_set.filter(take_guessed=True).count(),
        "outcomes": outcome_counts(study.sourcefile_set.all()),
        "active_jobs": active,
        "failed_job": latest if latest and latest.state == Job.State.FAILED else None,
        "exemplar": Exemplar.objects.filter(study=study).select_related("recording").first(),
        "limits": {"files": limits.REQUEST_FILES, "bytes": limits.REQUEST_BYTES},
    }


def _chips(study: Study, query: dict[str, str]) -> list[tuple[str, str, str]]:
    """The name, value and words of each filter that has no control of its own."""
    named: dict[str, tuple[str, Any]] = {
        "walker": ("Walker {}", study.walker_set),
        "resembles": ("Unlabelled, and like {}", study.walker_set),
        "cluster": ("In {}", study.cluster_set),
    }

    def words(name: str, value: str) -> str:
        phrase, rows = named.get(name, (f"{name.capitalize()} {{}}", None))
        is_id = rows and value.isdecimal() and len(value) < 19
        return phrase.format((is_id and rows.filter(pk=value).first()) or value)

    listed = [name for name in query if name not in ("q", "status", "site", "tag")]
    return [(name, query[name], words(name, query[name])) for name in listed]


def _ordered(recordings: QuerySet[Recording], sort: str) -> QuerySet[Recording]:
    if not (field := ORDERS.get(sort.removeprefix("-"))):
        return recordings
    return recordings.order_by(f"-{field}" if sort.startswith("-") else field, "id")


def _recording_rows(study: Study, page: Page) -> list[tuple[Recording, int]]:
    """Each recording with the size of its take. Only this page's rows are read whole."""
    ids = [pk for (pk,) in page]
    found = Recording.objects.select_related("walker", "site").defer("fingerprint").in_bulk(ids)
    takes = study.recording_set.filter(take__in={one.take for one in found.values()})
    sizes = Counter(takes.order_by().values_list("take", flat=True))
    return [(found[pk], sizes[found[pk].take]) for pk in ids if pk in found]


urlpatterns = [
    path("", studies, name="studies"),
    path("studies/<int:pk>/", recordings, name="study"),
    path("studies/<int:pk>/labels/", walker_labels, name="study-labels"),
    path("studies/<int:pk>/files/", files, name="study-files"),
]
