from pathlib import Path

import numpy as np
import pytest
from django.apps import apps
from django.db import connection

from gait_core.skeletons import KINECT_V2
from gait_core.synthetic import SyntheticWalker
from portal.jobs import runner
from portal.recordings.models import Recording, SourceFile
from portal.recordings.selectors import cycles_of, frames_of
from portal.studies.models import AuditEntry, Walker
from portal.workflows.ingest import job as importing
from tests.walks import walk_file, walk_files, zipped

LABEL = "a-walker-who-withdrew"
THEIRS = {
    f"{LABEL}/0.npz": walk_file(9, 0),
    f"{LABEL}/1.npz": walk_file(9, 1),
    f"{LABEL}/copy.npz": walk_file(9, 1),
    f"{LABEL}/broken.bvh": b"HIERARCHY",
}

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def held(settings):
    """All that the portal holds: its files, its rows and, on SQLite, the database's own bytes."""

    def search():
        paths = list(Path(settings.MEDIA_ROOT).rglob("*"))
        if connection.vendor == "sqlite":
            database = Path(connection.settings_dict["NAME"])
            paths += [database, database.with_name(f"{database.name}-wal")]
        rows = [list(model.objects.values_list()) for model in apps.get_models()]
        return b"".join(path.read_bytes() for path in paths if path.is_file()) + repr(rows).encode()

    return search


def traces_of(label):
    """Byte strings that only this walker's data holds."""
    traces = [label.encode()]
    for recording in Recording.objects.filter(walker__label=label):
        traces += [
            frames_of(recording).positions[10].tobytes(),
            cycles_of(recording)[0].positions[3].tobytes(),
            recording.source.sha256.encode(),
        ]
    return [*traces, walk_file(9, 0)[2000:2064]]


def erase(api, label=LABEL):
    assert api.delete(f"walkers/{Walker.objects.get(label=label).pk}/").status_code == 204


def test_nothing_of_an_erased_walker_remains(api, study, imported, run_jobs, held):
    imported(walk_files(5, 2) | THEIRS)
    theirs = Recording.objects.filter(walker__label=LABEL).first()
    for path, body in [
        ("extractions/", {"study": study.pk, "method": "raw"}),
        ("evaluations/", {"study": study.pk, "methods": ["mmc"], "learning_walkers": 3}),
        ("searches/", {"recording": theirs.pk}),
    ]:
        assert api.post(path, body).status_code < 300
    run_jobs()
    traces = traces_of(LABEL)
    assert all(trace in held() for trace in traces)

    erase(api)

    assert not [trace for trace in traces if trace in held()]
    run_jobs()
    assert not [trace for trace in traces if trace in held()]
    assert Recording.objects.count() == SourceFile.objects.count() == 10
    assert AuditEntry.objects.filter(action="erased").count() == 1


@pytest.mark.parametrize("cancelled", [False, True])
def test_a_walker_erased_in_mid_import_stays_erased(
    api, study, run_jobs, monkeypatch, held, cancelled
):
    job = api.upload(study, {"all.zip": zipped(THEIRS | walk_files(2, 2))}).json()["job"]
    monkeypatch.setattr(importing, "BATCH_FILES", 1)
    traces = []

    def erase_after_the_first_file(*_):
        traces.extend(traces_of(LABEL))
        if cancelled:
            api.post(f"jobs/{job}/cancel/")
        erase(api)

    with monkeypatch.context() as patch:
        patch.setattr(runner.Run, "progress", erase_after_the_first_file)
        runner.execute(runner.claim(job))
    run_jobs()

    assert Recording.objects.count() == (0 if cancelled else 4)
    assert len(traces) == 5
    assert not [trace for trace in traces if trace in held()]


def test_erasure_finds_an_unlabelled_copy_and_the_label_in_anothers_path(api, imported, held):
    imported({"unlabelled.npz": walk_file(9, 0)})
    imported(THEIRS | {f"{LABEL}/misfiled.npz": walk_file(3)})
    misfiled = Recording.objects.get(name="misfiled.npz")
    api.patch(f"recordings/{misfiled.pk}/", {"walker": "another"})

    erase(api)

    assert Recording.objects.get() == misfiled
    assert LABEL.encode() not in held()


def test_erasing_one_person_of_a_shared_file_keeps_the_others_motion(api, imported, held):
    lines = [",".join(["Time", "TrackingID", *(j + a for j in KINECT_V2.joints for a in "XYZ")])]
    nearest = [
        next((name for name, at in KINECT_V2.landmarks.items() if joint in at), "neck")
        for joint in KINECT_V2.joints
    ]
    for body, seconds in [(11, 6), (22, 4)]:
        frames = SyntheticWalker.random(body).walk(seconds).landmarks(nearest) + 2
        lines += [f"{n / 30},{body},{','.join(map(str, f.ravel()))}" for n, f in enumerate(frames)]
    imported({f"{LABEL}/two.csv": "\n".join(lines).encode()})
    other = Recording.objects.get(walker=None)
    positions = frames_of(other).positions

    erase(api)

    other = Recording.objects.get()
    np.testing.assert_array_equal(frames_of(other).positions, positions)
    assert api.get(f"recordings/{other.pk}/export/?format=original").content.startswith(b"PK")
    assert LABEL.encode() not in held()
    assert lines[5].encode() not in held()


def test_erasing_a_study_leaves_only_the_audit_entry(api, study, imported, held, settings):
    imported(THEIRS)
    traces, number = traces_of(LABEL), study.pk

    assert api.delete(f"studies/{number}/").status_code == 204

    assert not [trace for trace in traces if trace in held()]
    assert not any(path.is_file() for path in settings.MEDIA_ROOT.rglob("*"))
    assert AuditEntry.objects.get(action="erased").subject == f"study {number}"
