from django.db.models import QuerySet

from portal.recordings.models import Recording
from portal.studies.models import Study


def forget_recordings(study: Study, recordings: QuerySet[Recording]) -> None:
    """Mark as stale the results that used recordings about to be erased, in any study."""
