"""What a new portal gets."""

from django.conf import settings
from django.contrib.auth.models import User
from django.db import transaction

from portal.jobs.models import Queue
from portal.jobs.services import enqueue
from portal.studies.models import Study
from portal.studies.services import create_study

OFFERED = "demo-offered"


def forgo_demo() -> None:
    (settings.HOME / OFFERED).touch()


def offer_demo(owner: User) -> None:
    """Once only, so that a demo which was erased stays erased."""
    if (settings.HOME / OFFERED).exists():
        return
    with transaction.atomic():
        study = create_study(
            owner,
            "Demo: synthetic walkers",
            basis=Study.Basis.SYNTHETIC,
            basis_note="Computed walks. No real person was recorded.",
        )
        enqueue("demo", "Build the demo study", study, owner, queue=Queue.LONG)
    forgo_demo()
