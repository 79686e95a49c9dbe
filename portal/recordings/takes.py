"""Notice recordings of one physical walk. As each other's match they would inflate every score."""

from collections import Counter
from itertools import chain

import numpy as np
from django.db.models import QuerySet
from scipy.cluster.hierarchy import DisjointSet

from gait_core.cycles import same_walks
from portal.jobs.runner import Run
from portal.recordings.editing import join_takes
from portal.recordings.models import Recording


def join_look_alikes(run: Run, new: QuerySet[Recording]) -> None:
    if not (new_ids := set(new.values_list("pk", flat=True))):
        return
    rows = list(run.study.recording_set.values_list("pk", "fingerprint", "path", "source"))
    earlier = {pk: np.frombuffer(data, "<f4") for pk, data, _, _ in rows if data}
    fresh = {pk: earlier.pop(pk) for pk in new_ids & earlier.keys()}
    # People who walk together share a clock and often their steps, so their files give no hint.
    bodies = Counter(source for *_, source in rows)
    folders = {
        pk: folder
        for pk, _, path, source in rows
        if (folder := path.rpartition("/")[0]) and bodies[source] == 1
    }
    if pairs := same_walks(fresh, earlier, folders):
        walks = DisjointSet(chain(*pairs))
        for pair in pairs:
            walks.merge(*pair)
        with run.saving():
            for views in walks.subsets():
                join_takes(run.study, Recording.objects.filter(pk__in=views), guessed=True)
