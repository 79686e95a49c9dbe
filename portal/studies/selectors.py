"""Who may see and do what. Every door asks here."""

import hashlib
from datetime import timedelta
from typing import Any

from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models import Model, Q, QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone

from portal.studies.models import AuditEntry, Membership, Role, Study

REMINDER_DAYS = 30


def visible[Row: Model](rows: QuerySet[Row], user: Any) -> QuerySet[Row]:
    """Those of the studies, or of the rows that belong to one, that the user is a member of."""
    studies = Membership.objects.filter(user_id=user.pk).values("study")
    return rows.filter(**{"pk__in" if rows.model is Study else "study__in": studies})


def role_in(study: Study | int, user: Any) -> Role | None:
    membership = Membership.objects.filter(study=study, user_id=user.pk).first()
    return Role(membership.role) if membership else None


def require(role: Role, row: Any, user: Any) -> None:
    """Demand a role in a study, or in a row's study. To an outsider, neither exists."""
    held = role_in(row if isinstance(row, Study) else row.study_id, user)
    if held is None:
        raise Http404
    if Role.values.index(held) < Role.values.index(role):
        raise PermissionDenied(f"This needs the {role} role in the study; you are a {held}.")


def get_visible[Row: Model](model: type[Row], pk: int, user: Any, role: Role = Role.VIEWER) -> Row:
    row = get_object_or_404(visible(model._default_manager.all(), user), pk=pk)
    require(role, row, user)
    return row


def owned_studies(user: Any) -> QuerySet[Study]:
    return Study.objects.filter(membership__user=user.pk, membership__role=Role.OWNER)


def ending_studies(user: Any) -> QuerySet[Study]:
    """Those that it is time for their owner to erase, or to extend."""
    soon = timezone.localdate() + timedelta(days=REMINDER_DAYS)
    return owned_studies(user).filter(ends_on__lte=soon).order_by("ends_on")


def audit_log(user: Any) -> QuerySet[AuditEntry]:
    """Owners read their studies' entries; administrators those of studies that were erased."""
    readable = Q(study__in=owned_studies(user))
    return AuditEntry.objects.filter(readable | Q(study=None) if user.is_staff else readable)


def token_digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def user_with_token(key: str) -> User | None:
    return User.objects.filter(apitoken__digest=token_digest(key), is_active=True).first()
