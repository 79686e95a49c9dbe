"""The demo study: synthetic walkers who pass several sites, and an evaluation of them."""

from datetime import UTC, datetime, timedelta
from functools import partial
from uuid import uuid4

import numpy as np

from gait_core.formats import to_npz
from gait_core.motion import Motion
from portal.evaluations.launching import launch
from portal.identification.services import refresh_study
from portal.jobs.runner import Run
from portal.recordings.labels import Labels
from portal.recordings.models import Upload
from portal.studies.models import Site
from portal.workflows.ingest.accept import Options
from portal.workflows.ingest.examine import Examiner, fetch
from portal.workflows.ingest.listing import Entry
from portal.workflows.ingest.save import save_new

WALKERS, TAKES = 24, 5
METHODS = ("signature", "mmc", "pca-lda", "bone-lengths", "raw")
# A made-up campus, with latitudes and longitudes.
SITES = {
    "Main gate": (50.0000, 10.0000),
    "Library": (50.0016, 10.0021),
    "Gait lab": (50.0031, 10.0004),
    "Canteen": (50.0022, 9.9972),
    "Sports hall": (50.0004, 10.0046),
    "Garden": (50.0041, 10.0038),
}
FIRST_MORNING = datetime(2026, 3, 2, 8, tzinfo=UTC)


def build_demo(run: Run) -> None:
    with run.saving():
        upload, _ = Upload.objects.get_or_create(
            job=run.job, defaults={"study": run.study, "key": uuid4()}
        )
    if not upload.is_read:
        _import_walks(run, upload)
    refresh_study(run)
    with run.saving():
        if not run.study.evaluation_set.exists():
            launch(
                run.study, run.job.user, methods=METHODS, learning_walkers=WALKERS // 3, repeats=3
            )


def _import_walks(run: Run, upload: Upload) -> None:
    """The walks go in as files do, so that they can be downloaded, corrected and erased."""
    with run.saving():
        for name, (latitude, longitude) in SITES.items():
            place = {"latitude": latitude, "longitude": longitude}
            Site.objects.get_or_create(study=run.study, name=name, defaults=place)
    done = set(upload.files.values_list("position", flat=True))
    examiner = Examiner(upload)
    for walker in range(WALKERS):
        examined = []
        for take, labels in enumerate(_visits(walker)):
            position = walker * TAKES + take
            if position not in done and not upload.bars(position, labels["walker"]):
                data = to_npz(_walk(walker, take))
                path = f"synthetic-{walker + 1:02}-walk-{take + 1}.npz"
                entry = Entry(path, len(data), partial(bytes, data))
                file = fetch(entry, position, upload, Options("none", labels))
                examined.append(examiner.examine(file))
        with run.saving():
            save_new(run.study, examined)
        run.progress(0.8 * (walker + 1) / WALKERS)
    with run.saving():
        Upload.objects.filter(pk=upload.pk).update(is_read=True, erased=[])


def _visits(walker: int) -> list[Labels]:
    """One day's round of the sites."""
    rng = np.random.default_rng(walker)
    morning = FIRST_MORNING + timedelta(days=walker % 3)
    minutes = rng.integers(20, 140, TAKES).cumsum().tolist()
    return [
        {
            "walker": f"Synthetic {walker + 1:02}",
            "site": site,
            "recorded_at": (morning + timedelta(minutes=minute)).isoformat(),
        }
        for site, minute in zip(rng.permutation(list(SITES))[:TAKES].tolist(), minutes, strict=True)
    ]


def _walk(walker: int, take: int) -> Motion:
    from gait_core.synthetic import SyntheticWalker  # SciPy is slow to import

    seed = walker * TAKES + take
    rng = np.random.default_rng([walker, take])
    return (
        SyntheticWalker.random(walker)
        .another_day(seed)
        .walk(
            duration_s=rng.uniform(7, 10),
            fps=60,
            seed=seed,
            heading_deg=rng.uniform(0, 360),
            curve_deg_per_m=rng.normal(0, 4),
            noise_m=0.001,
            start_phase=rng.random(),
        )
    )
