import os
import time

import pytest

from gait_core.errors import ReadError
from portal.recordings import sharing
from portal.recordings.reading import Reading
from tests.walks import walk_file

HERE = str(os.getpid()).encode()


class Placed(Reading):
    """Its data is the id of the job's process."""

    def analyse(self):
        is_elsewhere = os.getpid() != int(self.data)
        if is_elsewhere and self.path == "crashes":
            os._exit(139)
        if is_elsewhere and self.path == "hangs":
            time.sleep(600)
        if self.path == "damaged":
            raise ReadError(self.path, "it is damaged")
        return is_elsewhere


@pytest.fixture(autouse=True)
def _ready_reader(monkeypatch):
    monkeypatch.setattr(sharing, "READERS", 1)
    monkeypatch.setattr(sharing._Readers, "_ready", sharing.start_readers())
    sharing._Readers._ready.result()


def read(readings):
    done = list(sharing.read_each(enumerate(readings), 1000))
    assert [position for position, _ in done] == list(range(len(readings)))
    return [future for _, future in done]


def test_another_process_gives_the_same_analysis_and_the_same_errors():
    walk = Reading("skeleton", "walk.npz", walk_file())

    placed, nothing, damaged, shared = read(
        [Placed("", "", HERE), None, Placed("", "damaged", HERE), walk]
    )

    assert placed.result() is True
    assert nothing.result() == ([], {})
    assert damaged.exception().cause == "it is damaged"
    [there], [here] = shared.result()[0], walk.analyse()[0]
    assert (there.cycles, there.fingerprint) == (here.cycles, here.fingerprint)
    assert len(there.cycles) > 0


@pytest.mark.parametrize("trouble", ["crashes", "hangs"])
def test_the_job_itself_reads_what_another_process_could_not(trouble, monkeypatch):
    monkeypatch.setattr(sharing, "TIME_LIMIT_S", 0.5)

    done = read([Placed("", path, HERE) for path in [trouble, *"abcdefghijkl"]])

    assert [future.result() for future in done] == [False] * 13
