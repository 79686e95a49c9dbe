"""A study's evaluations, and one run. What needs scikit-learn is imported on first use."""

from typing import Any

from django.db.models import Count
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from portal.evaluations import selectors
from portal.evaluations.models import Evaluation
from portal.pages.context import page_of, study_context
from portal.studies.models import Study
from portal.studies.selectors import get_visible, role_in, visible

OVERLAY_CHOICES = 100
OPTION_HINTS = {
    "percents": "Levels of noise, with commas between them",
    "frames": "The length of a clip",
    "gallery": "A tag; by default the first",
    "probes": "Tags, with commas between them; by default all the others",
}


def runs(request: HttpRequest, pk: int) -> HttpResponse:
    from portal.evaluations import catalogue

    study = get_visible(Study, pk, request.user)
    recordings = selectors.evaluable(study)
    kinds = selectors.kinds_among(recordings)
    page = page_of(request, selectors.evaluations().filter(study=study), 25)

    def choices(field: str) -> Any:
        return recordings.exclude(**{field: ""}).order_by(field).values_list(field, flat=True)

    context = {
        **study_context(request, study, "evaluations"),
        "page": page,
        "runs": [(one, catalogue.describe(one)) for one in page],
        "kinds": kinds,
        "walker_count": recordings.aggregate(all=Count("walker", distinct=True))["all"],
        "experiments": [one for one in catalogue.experiments() if {*one["kinds"]} & {*kinds}],
        "option_hints": OPTION_HINTS,
        "methods": catalogue.methods(),
        "own_methods": selectors.own_methods().filter(study=study),
        "other_studies": visible(Study.objects.exclude(pk=pk), request.user),
        "subsets": {"tag": choices("tag").distinct(), "sensor": choices("sensor").distinct()},
    }
    return render(request, "evaluations/list.html", context)


def run(request: HttpRequest, pk: int) -> HttpResponse:
    from portal.evaluations import catalogue
    from portal.evaluations.reports.registry import report

    seen = visible(selectors.evaluations(), request.user)
    shown = get_object_or_404(seen, pk=pk)
    part = request.GET.get("part") or shown.parts[0]
    against = _overlaid(seen, request.GET.get("against", ""))
    if part not in shown.parts:
        raise Http404
    against = against if against and part in against.parts else None
    found = report(shown, part, against)
    others = seen.exclude(pk=pk).defer("group_sizes")[:OVERLAY_CHOICES]
    learning = shown.learning_study
    cells = shown.results.filter(part=part)
    splits = cells.values_list("row__learning_walkers", "row__evaluation_walkers")
    context = {
        **study_context(request, shown.study, "evaluations"),
        "run": shown,
        "job": shown.job,
        "about": catalogue.describe(shown),
        "against": against,
        "against_about": against and catalogue.describe(against),
        "others": [(one, catalogue.describe(one)) for one in others if part in one.parts],
        "learning_study": learning if learning and role_in(learning, request.user) else None,
        "done": shown.results.count(),
        "recording_count": shown.inputs.filter(for_learning=False).count(),
        "summary": next(one["summary"] for one in catalogue.experiments() if one["name"] == part),
        "splits": splits.order_by().distinct()[:2],
        "report": found,
        "drawn": {"figures": [*map(_as_json, found.figures)], "legend": [*map(vars, found.legend)]},
        "export": f"/api/v1/evaluations/{pk}/export/?part={part}"
        + (f"&against={against.pk}" if against else ""),
    }
    return render(request, "evaluations/run.html", context)


def _overlaid(seen: Any, pk: str) -> Evaluation | None:
    if pk and not (pk.isdecimal() and len(pk) < 19):
        raise Http404
    return get_object_or_404(seen, pk=pk) if pk else None


def _as_json(figure: Any) -> dict[str, Any]:
    """As `asdict` would, without copying every point."""
    return vars(figure) | {"series": [vars(series) for series in figure.series]}
