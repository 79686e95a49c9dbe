from django.db.models import QuerySet

from portal.jobs.runner import Run
from portal.recordings.models import Recording
from portal.studies.models import Study


def refresh_study(run: Run) -> None:
    """Bring the study's default model and index up to its recordings."""


def forget_recordings(study: Study, recordings: QuerySet[Recording]) -> None:
    """Remove all that derives from recordings about to be erased, in any study."""
