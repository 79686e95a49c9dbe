"""Who belongs to a study."""

from django.contrib.auth.models import User

from gait_core.errors import GaitError
from portal.studies.models import Membership, Role, Study
from portal.studies.services import locked


def set_role(study: Study, user: User, role: str) -> Membership:
    with locked(study):
        membership, _ = Membership.objects.update_or_create({"role": role}, study=study, user=user)
        _require_an_owner(study)
    return membership


def remove_member(membership: Membership) -> None:
    with locked(membership.study):
        membership.delete()
        _require_an_owner(membership.study)


def _require_an_owner(study: Study) -> None:
    if not study.membership_set.filter(role=Role.OWNER).exists():
        raise GaitError("A study needs an owner. Make someone else one first.")
