"""Bring an index, and with a default one its model and clusters, up to the study's recordings.

All is computed outside the lock, and saved only if nobody has saved meanwhile. Otherwise it starts
again from what they saved.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.methods import dump_model
from portal.identification import clustering
from portal.identification.fitting import fit_with_templates, fitted, knows_layout
from portal.identification.gallery import Gallery, calibrated, read_gallery
from portal.identification.models import GaitModel, Index
from portal.identification.selectors import default_index, in_batches, with_cycles
from portal.identification.storage import is_stored, remove_unused_files, store
from portal.identification.templates import Listing, Progress, Templates, listed_templates
from portal.jobs.runner import Run
from portal.recordings.selectors import cycles_of
from portal.studies.models import Study

DEFAULT_METHODS = {"skeleton": "signature", "silhouette": "components"}
REFIT_SHARE = 0.2  # of the recordings are new to the default model when it is fitted again
RECLUSTERED = 5_000  # between fits, a study of more recordings only extends its clusters
LAST_STEP = 0.9  # of a job's progress comes before the default index


def update_default(run: Run, kind: str) -> None:
    _until_saved(lambda: _try_default(run, kind))


def update_index(run: Run, index_id: int) -> None:
    """For a model that a person chose."""
    _until_saved(lambda: _try_index(run, index_id))


def retire_default(study: Study, kind: str) -> None:
    """The default model stays, as an ordinary one, only while something else was made with it."""
    for model in GaitModel.objects.filter(study=study, kind=kind, is_default=True):
        model.index_set.filter(study=study).delete()
        if model.index_set.exists() or model.extraction_set.exists():
            model.is_default = False
            model.save(update_fields=["is_default"])
        else:
            model.delete()


def _until_saved(attempt: Callable[[], bool]) -> None:
    missing = None
    while True:
        try:
            if attempt():
                return
        except FileNotFoundError as error:  # another job has replaced it, unless it stays missing
            if str(error) == missing:
                raise
            missing = str(error)


def _try_default(run: Run, kind: str) -> bool:
    def progress(share: float) -> None:
        run.progress(LAST_STEP + (1 - LAST_STEP) * share)

    study = run.study
    before, pins = default_index(study, kind), clustering.pins(study, kind)
    listing = Listing.of(study, kind)
    earlier = read_gallery(before.file) if before and is_stored(before.file) else None
    if before and earlier and before.revision == listing.revision and is_stored(before.model.file):
        return True

    model = GaitModel.objects.filter(study=study, kind=kind, is_default=True).first()
    if model and (templates := _without_refit(model, listing, progress, earlier)):
        estimator = fitted(model.file)
    else:
        model = GaitModel(study=study, kind=kind, method=DEFAULT_METHODS[kind], is_default=True)
        (estimator, learned), earlier = fit_with_templates(model), None
        templates = listed_templates(estimator, listing, progress, learned)

    rows = listing.only(templates.ids)
    if before and earlier and before.revision is not None and len(templates) > RECLUSTERED:
        found = clustering.extend(estimator, templates, rows, earlier.cut)
    else:
        found = clustering.find(estimator, templates, rows, pins)
    scores, suspects = clustering.review(estimator, templates, rows, found)
    data = calibrated(estimator, templates, rows, found).pack()
    model_data = b"" if model.pk else dump_model(estimator)
    with run.saving():
        now = default_index(study, kind)
        if (now and now.file) != (before and before.file) or clustering.pins(study, kind) != pins:
            return False
        if model_data:
            retire_default(study, kind)
            model.file = store(study, model_data)
            model.save()
        clustering.save(rows, found, pins)
        clustering.save_suspects(rows, suspects)
        _save(model, rows, data, scores=scores, map_is_current=False)
    return True


def _without_refit(
    model: GaitModel, listing: Listing, progress: Progress, earlier: Gallery | None
) -> Templates | None:
    """The templates by the model that there is, if that will still do."""
    is_new = listing.revisions > model.revision
    if not is_stored(model.file) or is_new.sum() >= REFIT_SHARE * len(is_new):
        return None
    estimator, kept = fitted(model.file), earlier.templates if earlier else None
    unseen = listing.ids[is_new & (listing.revisions > (kept.revisions.max() if kept else 0))]
    arrivals = in_batches(with_cycles(listing.study, listing.kind), unseen)
    if not all(knows_layout(estimator, cycles_of(one)) for one in arrivals):
        return None
    # It may refuse new recordings, as one that was fitted on label images refuses masks.
    with suppress(GaitError):
        templates = listed_templates(estimator, listing, progress, kept)
        if np.isin(unseen, templates.ids).all():
            return templates
    return None


def _try_index(run: Run, index_id: int) -> bool:
    row = Index.objects.filter(pk=index_id).select_related("model")
    if not (before := row.first()):
        return True
    listing = Listing.of(run.study, before.model.kind)
    earlier = read_gallery(before.file).templates if is_stored(before.file) else None
    if earlier and before.revision == listing.revision:
        return True
    estimator = fitted(before.model.file)
    templates = listed_templates(estimator, listing, run.progress, earlier)
    rows = listing.only(templates.ids)
    found = clustering.find(estimator, templates, rows, {})
    data = calibrated(estimator, templates, rows, found).pack()
    with run.saving():
        if not row.filter(file=before.file).exists():
            return False
        _save(before.model, rows, data)
    return True


def _save(model: GaitModel, rows: Listing, data: bytes, **more: Any) -> None:
    changes = {"file": store(rows.study, data), "revision": rows.revision, "size": len(rows.ids)}
    Index.objects.update_or_create(study=rows.study, model=model, defaults=changes | more)
    remove_unused_files(rows.study)
