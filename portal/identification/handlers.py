"""The jobs of identification."""

from contextlib import suppress
from typing import Any

import numpy as np

from gait_core.errors import GaitError
from gait_core.identification import walker_map
from gait_core.methods import METHODS
from portal.identification import limits
from portal.identification.fitting import fit_once, fitted
from portal.identification.gallery import read_gallery
from portal.identification.indexing import update_default, update_index
from portal.identification.models import Extraction, GaitModel, Index
from portal.identification.selectors import default_index, with_cycles
from portal.identification.storage import remove_unused_files, store
from portal.identification.templates import explain_refusal, transform_each
from portal.jobs.runner import WARM_UPS, Run, handler
from portal.recordings.selectors import cycles_of
from portal.studies import files

GONE = "It was deleted, or learned from a recording that was erased."


def compile_searches() -> None:
    """An upgrade empties numba's cache. This fills it, so that no search waits for that."""
    compiled = [name for name, method in METHODS.items() if not method.euclidean]
    indexes = Index.objects.filter(model__method__in=compiled).select_related("model", "study")
    for model, study in {one.model.method: (one.model, one.study) for one in indexes}.values():
        with suppress(Exception):  # a damaged file must not keep the workers from starting
            cycles = cycles_of(with_cycles(study, model.kind)[0])[:1]
            fitted(model.file).distances(cycles, cycles)


WARM_UPS.append(compile_searches)


@handler("fit")
def fit_model(run: Run, model: int) -> dict[str, int]:
    """Its own study's index is built too, so that a search with it need not wait."""
    if not (row := GaitModel.objects.filter(pk=model).first()):
        raise GaitError(GONE)
    fit_once(run, row)
    with run.saving():
        index, _ = Index.objects.get_or_create(study=run.study, model=row)
    update_index(run, index.pk)
    return {"model": model}


@handler("index")
def build_index(run: Run, index: int | None = None, recordings: str = "") -> None:
    """One index, or the default one for a kind of recordings."""
    if index:
        update_index(run, index)
    else:
        update_default(run, recordings)


@handler("map")
def draw_map(run: Run, recordings: str) -> None:
    while (index := default_index(run.study, recordings)) and not index.map_is_current:
        templates = read_gallery(index.file).templates
        shown = np.random.default_rng(0).permutation(len(templates))[: limits.MAP_POINTS]
        templates = templates.part(np.sort(shown))
        points = walker_map(fitted(index.model.file), templates.pooled)
        data = files.pack_arrays({"ids": templates.ids, "points": points}, {})
        with run.saving():
            row = Index.objects.filter(pk=index.pk)
            row.update(map_file=store(run.study, data))
            row.filter(file=index.file).update(map_is_current=True)
            remove_unused_files(run.study)
            if row.exists():  # if it has changed again, the next look at the map says so
                return


@handler("extract")
def extract(run: Run, extraction: int) -> dict[str, Any]:
    row = Extraction.objects.filter(pk=extraction)
    if not (wanted := row.first()):
        raise GaitError(GONE)
    estimator = fit_once(run, wanted.model)
    recordings = list(with_cycles(run.study, wanted.model.kind))
    total = sum(one.cycle_count for one in recordings)
    spans, templates = [], []
    for one, cycles, each in transform_each(estimator, recordings, run.progress, total):
        spans += [(one.pk, cycle.start, cycle.stop) for cycle in cycles]
        templates.append(each)
    if not templates:
        explain_refusal(estimator, recordings)
    columns = dict(zip(("recording", "start", "stop"), np.array(spans).T, strict=True))
    data = files.pack_arrays({**columns, "templates": np.concatenate(templates)}, {})
    counts = {
        "template_count": len(spans),
        "feature_count": templates[0].shape[1],
        "left_out": len(recordings) - len(templates),
    }
    with run.saving():
        if not row.exists():
            raise GaitError(GONE)
        row.update(file=store(run.study, data), **counts)
        remove_unused_files(run.study)
    return {"extraction": extraction, **counts}
