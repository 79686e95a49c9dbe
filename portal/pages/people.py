"""One's account, the portal's users, and a study's settings and audit log."""

from typing import Any

from django.contrib.auth.models import User
from django.contrib.auth.views import PasswordChangeView
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import path, reverse

from portal.api.people.audit import AuditFilter
from portal.pages.context import page_of, study_context
from portal.studies.models import ApiToken, AuditEntry, Role, Study
from portal.studies.selectors import audit_log, ending_studies, get_visible, role_in


def reminders(request: HttpRequest) -> dict[str, Any]:
    """For every page."""
    return {"ending_studies": lambda: ending_studies(request.user)[:3]}


def account(request: HttpRequest) -> HttpResponse:
    tokens = ApiToken.objects.filter(user=request.user.pk)
    return render(request, "people/account.html", {"page": page_of(request, tokens)})


def people(request: HttpRequest) -> HttpResponse:
    if not request.user.is_staff:
        raise PermissionDenied("Only an administrator manages the portal's users.")
    users = User.objects.order_by("username")
    return render(request, "people/users.html", {"page": page_of(request, users)})


def study_settings(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_visible(Study, pk, request.user)
    context = {
        **study_context(request, study, tab="study-settings"),
        "is_owner": role_in(study, request.user) == Role.OWNER,
        "bases": Study.Basis.choices,
        "members": study.membership_set.select_related("user"),
        "page": page_of(request, study.site_set.all()),
    }
    return render(request, "people/settings.html", context)


def audit(request: HttpRequest, pk: int) -> HttpResponse:
    study = get_visible(Study, pk, request.user, Role.OWNER)
    entries = AuditFilter(request.GET, audit_log(request.user).filter(study=study)).qs
    page = page_of(request, entries)
    context = {
        **study_context(request, study, tab="study-settings"),
        "actions": AuditEntry.Action.choices,
        "page": page,
        "rows": [(entry, _address_of(entry)) for entry in page],
    }
    return render(request, "people/audit.html", context)


def _address_of(entry: AuditEntry) -> str:
    kind, _, pk = entry.subject.rpartition(" ")
    has_page = kind in ("recording", "cluster", "evaluation")
    return reverse(kind, args=[pk]) if has_page and entry.action != entry.Action.ERASED else ""


change_password = PasswordChangeView.as_view(
    template_name="people/password.html", success_url="/account/?changed=password"
)

urlpatterns = [
    path("account/", account, name="account"),
    path("account/password/", change_password, name="change-password"),
    path("people/", people, name="people"),
    path("studies/<int:pk>/settings/", study_settings, name="study-settings"),
    path("studies/<int:pk>/audit/", audit, name="study-audit"),
]
