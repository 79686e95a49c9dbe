from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import F, Model
from django.utils import timezone

from portal.studies.models import AuditEntry, Membership, Role, Study

VIEWING = timedelta(minutes=10)


@transaction.atomic
def create_study(owner: Any, name: str, **details: Any) -> Study:
    study = Study.objects.create(name=name, **details)
    Membership.objects.create(study=study, user=owner, role=Role.OWNER)
    return study


@contextmanager
def locked(study: Study) -> Iterator[None]:
    """A transaction that takes turns with the study's other writers. Never compute inside it."""
    with transaction.atomic():
        current = Study.objects.select_for_update(no_key=True).get(pk=study.pk)
        study.revision = current.revision
        yield


def advance_revision(study: Study) -> None:
    """Record that the study's recordings, cycles or labels have changed."""
    Study.objects.filter(pk=study.pk).update(revision=F("revision") + 1)
    study.refresh_from_db(fields=["revision"])


def audit(user: Any, action: str, *subjects: Model) -> None:
    """Log an act on studies, or on rows that belong to one."""
    entries = [
        AuditEntry(
            study_id=subject.serializable_value("id" if isinstance(subject, Study) else "study"),
            username=user.username,
            action=action,
            subject=f"{subject._meta.verbose_name} {subject.pk}",
        )
        for subject in subjects
    ]
    AuditEntry.objects.bulk_create(entry for entry in entries if not _is_same_viewing(entry))


def _is_same_viewing(entry: AuditEntry) -> bool:
    """Playing a recording fetches it in many pieces."""
    if entry.action != AuditEntry.Action.VIEWED:
        return False
    same = {name: getattr(entry, name) for name in ("study_id", "username", "action", "subject")}
    return AuditEntry.objects.filter(**same, at__gt=timezone.now() - VIEWING).exists()
