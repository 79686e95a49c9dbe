"""Bring an index, and with a default one its model and clusters, up to the study's recordings.

All is computed outside the lock, and saved only if nobody has saved meanwhile. Otherwise it starts
again from what they saved.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gait_core.identification import calibrate
from gait_core.methods import Method, dump_model
from portal.identification import clustering
from portal.identification.fitting import (
    NEEDED,
    explain_refusal,
    fit,
    fitted,
    require_room,
    transform_each,
)
from portal.identification.gallery import Gallery, Templates, read_gallery
from portal.identification.models import GaitModel, Index
from portal.identification.selectors import default_index, with_cycles
from portal.identification.storage import is_stored, remove_unused_files, store
from portal.jobs.runner import Run
from portal.studies.models import Study

DEFAULT_METHODS = {"skeleton": "signature", "silhouette": "components"}
REFIT_SHARE = 0.2  # of the recordings are new to the default model when it is fitted again
CALIBRATING_LABELS = 200  # so many labelled recordings, or half of all, set the thresholds
LAST_STEP = 0.9  # of a job's progress comes before the default index
LISTED_IDS = 5_000  # in one query
Progress = Callable[[float], None]


@dataclass(frozen=True)
class Listing:
    """A study's recordings of one kind, as they were at one moment."""

    revision: int
    ids: np.ndarray
    revisions: np.ndarray
    takes: np.ndarray
    walkers: np.ndarray  # -1 for none

    @classmethod
    def of(cls, study: Study, kind: str) -> "Listing":
        study.refresh_from_db(fields=["revision"])  # first, so that the rows are no older
        rows = with_cycles(study, kind).values_list("pk", "revision", "take", "walker")
        table = np.array([(*row[:3], row[3] or -1) for row in rows], np.int64).reshape(-1, 4)
        return cls(study.revision, *table.T)


def update_default(run: Run, kind: str) -> None:
    _until_saved(run, lambda: _try_default(run, kind))


def update_index(run: Run, index_id: int) -> None:
    """For a model that a person chose."""
    _until_saved(run, lambda: _try_index(run, index_id))


def _until_saved(run: Run, attempt: Callable[[], bool]) -> None:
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
    study = run.study
    before, pins = default_index(study, kind), clustering.pins(study, kind)
    listing = Listing.of(study, kind)
    usable = before if before and is_stored(before.file) and is_stored(before.model.file) else None
    if usable and usable.revision == listing.revision:
        return True

    def progress(share: float) -> None:
        run.progress(LAST_STEP + (1 - LAST_STEP) * share)

    templates = None
    if usable and (listing.revisions > usable.model.revision).mean() < REFIT_SHARE:
        model, estimator = usable.model, fitted(usable.model.file)
        templates = _templates(study, usable, estimator, listing, progress)
        if (listing.revisions[~np.isin(listing.ids, _ids(templates))] > model.revision).any():
            templates = None  # it refuses a new recording, as one fitted on label images does masks
    if templates is None:
        model = GaitModel(study=study, kind=kind, method=DEFAULT_METHODS[kind], is_default=True)
        estimator = fit(model)
        templates = _all_templates(study, Index(model=model), estimator, listing, progress)

    gallery, labels, takes, walkers = _gallery(estimator, templates, listing, pins)
    review = clustering.review(estimator, templates, labels, takes, walkers)
    data, model_data = gallery.pack(), b"" if model.pk else dump_model(estimator)
    with run.saving():
        now = default_index(study, kind)
        if (now and now.file) != (before and before.file) or clustering.pins(study, kind) != pins:
            return False
        if model_data:
            retire_default(study, kind)
            model.file = store(study, model_data)
            model.save()
        clustering.save(study, kind, templates.ids, labels, pins, review.suspects)
        _save(study, model, listing, len(templates), data, scores=review.scores)
    return True


def _try_index(run: Run, index_id: int) -> bool:
    study, row = run.study, Index.objects.filter(pk=index_id).select_related("model")
    if not (before := row.first()):
        return True
    listing = Listing.of(study, before.model.kind)
    if before.revision == listing.revision and is_stored(before.file):
        return True
    estimator = fitted(before.model.file)
    templates = _all_templates(study, before, estimator, listing, run.progress)
    data = _gallery(estimator, templates, listing, {})[0].pack()
    with run.saving():
        if not row.filter(file=before.file).exists():
            return False
        _save(study, before.model, listing, len(templates), data)
    return True


def retire_default(study: Study, kind: str) -> None:
    """The default model stays, as an ordinary one, only while something else was made with it."""
    for model in GaitModel.objects.filter(study=study, kind=kind, is_default=True):
        model.index_set.filter(study=study).delete()
        if model.index_set.exists() or model.extraction_set.exists():
            model.is_default = False
            model.save(update_fields=["is_default"])
        else:
            model.delete()


def _save(
    study: Study, model: GaitModel, listing: Listing, size: int, data: bytes, **more: object
) -> None:
    changes = {"file": store(study, data), "revision": listing.revision, "size": size, **more}
    Index.objects.update_or_create(
        study=study, model=model, defaults={**changes, "map_is_current": False}
    )
    remove_unused_files(study)


def _ids(templates: Templates | None) -> np.ndarray:
    return np.empty(0, np.int64) if templates is None else templates.ids


def _all_templates(
    study: Study, index: Index, estimator: Method, listing: Listing, progress: Progress
) -> Templates:
    if templates := _templates(study, index, estimator, listing, progress):
        return templates
    explain_refusal(estimator, list(with_cycles(study, index.model.kind)[:1]))


def _templates(
    study: Study, index: Index, estimator: Method, listing: Listing, progress: Progress
) -> Templates | None:
    """Those rows of the index that still hold, and new ones for the other recordings."""
    kept = None
    if is_stored(index.file):
        stored = read_gallery(index.file).templates
        _, old, new = np.intersect1d(stored.ids, listing.ids, True, return_indices=True)
        kept = stored.part(old[stored.revisions[old] == listing.revisions[new]])
    wanted = np.setdiff1d(listing.ids, _ids(kept)).tolist()
    rows = with_cycles(study, index.model.kind).only(*NEEDED)
    recordings = [
        recording
        for start in range(0, len(wanted), LISTED_IDS)
        for recording in rows.filter(pk__in=wanted[start : start + LISTED_IDS])
    ]
    made = []
    for one, _, each in transform_each(estimator, recordings, progress):
        require_room(each[0], 2 * len(listing.ids))
        made.append((one.pk, one.revision, estimator.pool(each), each[len(each) // 2].copy()))
    if not made:
        return kept or None
    fresh = Templates(*map(np.array, zip(*made, strict=True)))
    return kept.joined(fresh) if kept else fresh


def _gallery(
    estimator: Method, templates: Templates, listing: Listing, pins: dict[int, int]
) -> tuple[Gallery, np.ndarray, np.ndarray, np.ndarray]:
    rows = np.searchsorted(listing.ids, templates.ids)
    takes, walkers = listing.takes[rows], listing.walkers[rows]
    found = clustering.find(estimator, templates, takes, pins)
    known = walkers[walkers >= 0]
    by_labels = len(known) >= min(CALIBRATING_LABELS, len(rows) / 2) and np.ptp(known) > 0
    identities = walkers if by_labels else found.labels
    gallery = Gallery(
        templates,
        "labels" if by_labels else "clusters",
        calibrate(estimator, templates.pooled, identities, takes),
        calibrate(estimator, templates.pooled, identities, takes, probes=templates.single),
        float(found.cut),
    )
    return gallery, found.labels, takes, walkers
