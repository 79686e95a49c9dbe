"""Fill a study with synthetic recordings far faster than an import could.

The study's imported walks are copied as database rows that share their files. Each copy of the
whole set gets walkers of its own, and their templates with the features shuffled and flipped in
sign: as tight within a walker, and unrelated to every other copy. It runs in the portal's shell.
"""

from dataclasses import replace
from datetime import UTC, datetime, timedelta

import numpy as np

from portal.identification.gallery import read_gallery
from portal.identification.models import Cluster, Member
from portal.identification.selectors import default_index
from portal.identification.storage import store
from portal.identification.templates import Templates
from portal.recordings.models import Recording
from portal.studies.models import Site, Study, Walker
from portal.studies.services import locked


def fill(study_id, total):
    study, random = Study.objects.get(pk=study_id), np.random.default_rng(0)
    index = default_index(study, "skeleton")
    gallery, originals = read_gallery(index.file), list(study.recording_set.all())
    parts = [own := gallery.templates]
    with locked(study):
        sites = Site.objects.bulk_create(Site(study=study, name=f"Site {n}") for n in range(5))
        for copy in range(1, total // len(originals)):
            ids = _copied_rows(study, originals, copy, sites)
            order = random.permutation(own.pooled.shape[1])
            signs = random.choice(np.float32([-1, 1]), len(order))
            pooled, single = (each[:, order] * signs for each in (own.pooled, own.single))
            parts.append(Templates(np.array(ids), own.revisions, pooled, single))
        columns = zip(*(vars(part).values() for part in parts), strict=True)
        templates = Templates(*map(np.concatenate, columns))
        index.file = store(study, replace(gallery, templates=templates).pack())
        index.size = len(templates)
        index.save()


def _copied_rows(study, originals, copy, sites):
    walkers = {
        one.walker_id: Walker(study=study, label=f"copy-{copy}-{one.walker_id}")
        for one in originals
    }
    clusters = {
        walker: Cluster(study=study, kind="skeleton", number=number)
        for number, walker in enumerate(walkers, 1)
    }
    Walker.objects.bulk_create(walkers.values())
    Cluster.objects.bulk_create(clusters.values())
    rows = Recording.objects.bulk_create(
        Recording(
            **{name: value for name, value in vars(one).items() if name != "_state"}
            | {
                "id": None,
                "take": one.take + copy * len(originals),
                "walker_id": walkers[one.walker_id].pk,
                "site_id": sites[one.take % len(sites)].pk,
                "recorded_at": datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=copy + one.take),
            }
        )
        for one in originals
    )
    Member.objects.bulk_create(
        Member(recording=row, cluster=clusters[one.walker_id])
        for row, one in zip(rows, originals, strict=True)
    )
    return [row.pk for row in rows]
