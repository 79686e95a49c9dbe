"""Notice recordings of one physical walk. As each other's match they would inflate every score."""

import numpy as np
from django.db.models import QuerySet

from gait_core.cycles import same_walks
from portal.jobs.runner import Run
from portal.recordings.editing import join_takes
from portal.recordings.models import Recording


def join_look_alikes(run: Run, new: QuerySet[Recording]) -> None:
    earlier = run.study.recording_set.exclude(pk__in=new.values("pk"))
    if not (fresh := _fingerprints(new)):
        return
    if pairs := same_walks(fresh, _fingerprints(earlier)):
        with run.saving():
            for pair in pairs:
                join_takes(run.study, Recording.objects.filter(pk__in=pair), guessed=True)


def _fingerprints(recordings: QuerySet[Recording]) -> dict[int, np.ndarray]:
    stored = recordings.order_by().values_list("pk", "fingerprint")
    return {pk: np.frombuffer(data, "<f4") for pk, data in stored if data}
