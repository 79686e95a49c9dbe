import errno
import gc
import os
import weakref
from pathlib import Path

import numpy as np
import pytest
from django.apps import apps
from django.db import connection

from gait_core.skeletons import KINECT_V2
from gait_core.synthetic import SyntheticWalker
from portal.identification.fitting import fitted
from portal.identification.gallery import remembered_gallery
from portal.identification.models import Index
from portal.jobs import runner
from portal.recordings.models import Recording, SourceFile
from portal.recordings.selectors import cycles_of, frames_of
from portal.studies import files
from portal.studies.models import AuditEntry, Study, Walker
from portal.workflows.ingest import job as importing
from portal.workflows.refresh import refresh_soon
from tests.serving import wait_for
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


@pytest.mark.parametrize("how", ["walker", "filter"])
def test_erasing_one_person_of_a_shared_file_keeps_the_others_motion(
    api, study, imported, held, how
):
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

    if how == "filter":  # which only their label meets, until the other's file is recording-N.npz
        api.patch(f"walkers/{Walker.objects.get().pk}/", {"label": "Rec"})
        api.post(f"studies/{study.pk}/erase-recordings/", {"filter": {"q": "Rec"}})
    else:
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


@pytest.fixture
def held_open(monkeypatch):
    """A set of paths that cannot be removed, as on Windows while a process has them open."""
    paths, unlink = set(), os.unlink

    def refuse_open_files(name, *, dir_fd=None):
        if any(os.path.samestat(os.stat(name, dir_fd=dir_fd), path.stat()) for path in paths):
            raise PermissionError(errno.EACCES, "It is being used by another process", name)
        unlink(name, dir_fd=dir_fd)

    monkeypatch.setattr(os, "unlink", refuse_open_files)
    monkeypatch.setattr(os, "remove", refuse_open_files)
    return paths


def test_a_study_is_erased_while_its_zip_is_open(api, study, imported, held_open, settings):
    imported(THEIRS)
    api.upload(study, {"all.zip": zipped(walk_files(1, 1))})
    held_open.update(settings.MEDIA_ROOT.glob("studies/*/incoming/*/0"))

    assert api.delete(f"studies/{study.pk}/").status_code == 204

    files.remove_leftovers()
    assert {
        path for path in settings.MEDIA_ROOT.glob("studies/**/*") if path.is_file()
    } == held_open
    assert not Study.objects.exists()
    held_open.clear()
    files.remove_leftovers()
    assert not list(settings.MEDIA_ROOT.glob("*/*"))


def test_a_walker_is_erased_while_a_file_of_theirs_is_open(api, imported, held_open, held):
    imported(walk_files(1, 1) | THEIRS)
    traces = traces_of(LABEL)
    held_open.add(files.path(Recording.objects.filter(walker__label=LABEL).first().data))

    erase(api)

    held_open.clear()
    files.remove_leftovers()
    assert not [trace for trace in traces if trace in held()]
    assert frames_of(Recording.objects.get())


def test_a_stray_file_among_the_uploads_stops_nothing(api, study, imported):
    imported(THEIRS)
    files.write(f"{study.folder}/incoming/.DS_Store", b"")

    erase(api)

    assert not Recording.objects.exists()


def test_files_go_even_if_the_erasing_process_dies_first(
    api, study, imported, run_jobs, held, monkeypatch
):
    imported(THEIRS)
    traces = traces_of(LABEL)[1:]
    refresh_soon(study)

    with monkeypatch.context() as patch:
        patch.setattr(files, "remove", lambda name: None)
        erase(api)
    run_jobs()

    assert not [trace for trace in traces if trace in held()]


def test_an_erased_index_and_model_leave_the_memory(api, imported):
    imported(walk_files(3, 2) | THEIRS)
    api.post("searches/", {"recording": Recording.objects.first().pk})
    gallery = weakref.ref(remembered_gallery(Index.objects.get().file))
    model = weakref.ref(fitted(Index.objects.get().model.file))
    assert gallery()
    assert model()

    erase(api)

    wait_for(lambda: gc.collect() >= 0 and not gallery() and not model(), 10, 0.3)


def test_an_unlabelled_view_of_their_walk_goes_unless_its_take_has_someone_else(api, imported):
    walks = {"a/1.npz": (0, 0), "view.npz": (0, 1), "a/2.npz": (0, 2), "b/2.npz": (1, 2)}
    walks |= {"either.npz": (1, 3), "apart.npz": (0, 4)}
    imported({path: walk_file(*walk) for path, walk in walks.items()})
    Recording.objects.filter(path__in=["a/1.npz", "view.npz"]).update(take=101)
    Recording.objects.filter(path__in=["a/2.npz", "b/2.npz", "either.npz"]).update(take=102)

    erase(api, "a")

    left = set(Recording.objects.values_list("path", flat=True))
    assert left == {"b/2.npz", "either.npz", "apart.npz"}


def test_striking_a_label_spares_longer_numbers_and_the_suffix(api, imported):
    imported({"3/a.npz": walk_file(3), "13/3/3-left.c3d": walk_file(4)})
    api.patch(f"recordings/{Recording.objects.get(path__startswith='13').pk}/", {"walker": "13"})

    erase(api, "3")

    assert Recording.objects.get().path == "13/_/_-left.c3d"
