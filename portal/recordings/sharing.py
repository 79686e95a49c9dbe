"""Share a long job's readings with processes on the other cores, and keep their order.

The job's own process reads too, so it never waits for the others to start. Whatever goes wrong in
one of them, the job reads that file itself.
"""

import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from functools import cache

from loky import BrokenProcessPool, ProcessPoolExecutor, cpu_count

from gait_core.errors import ReadError
from portal.jobs.processes import pool_options
from portal.recordings.kinds import of_kind
from portal.recordings.reading import Analysed, Reading

READERS = min(cpu_count() - 1, 4)  # more would wait for the job's own process to save
SAMPLE_S = 0.1  # of reading tells how long the rest will take
WORTH_S = 1  # about what a reader takes to start
QUEUED = 8  # for each reader, so that it has work while the job saves
TIME_LIMIT_S = 300
PENDING_FILES, PENDING_BYTES = 100, 256 << 20


def read_each[Item](
    readings: Iterable[tuple[Item, Reading | None]], count: int
) -> Iterator[tuple[Item, Future[Analysed]]]:
    """Each of about `count` items, with its finished reading. None reads as no bodies."""
    readers = _Readers(count)
    pending: deque[tuple[Item, Reading | None, Future[Analysed]]] = deque()

    def is_due() -> bool:
        size = sum(len(reading.data) for _, reading, _ in pending if reading)
        return pending[0][2].done() or len(pending) > PENDING_FILES or size > PENDING_BYTES

    def finish() -> tuple[Item, Future[Analysed]]:
        item, reading, started = pending.popleft()
        return item, readers.finish(reading, started)

    try:
        for item, reading in readings:
            pending.append((item, reading, readers.start(reading)))
            while pending and is_due():
                yield finish()
        while pending:
            yield finish()
    finally:
        if pending:  # the job was stopped
            readers.dismiss()


def start_readers() -> Future[None] | None:
    """It is done when the first is ready. They end when they have been idle for a while."""
    return _pool().submit(_warm_up) if READERS else None


def _read_here(reading: Reading | None) -> Future[Analysed]:
    done: Future[Analysed] = Future()
    try:
        done.set_result(reading.analyse() if reading else ([], {}))
    except Exception as error:
        done.set_exception(error)
    return done


class _Readers:
    _ready: Future[None] | None = None  # once they are asked to start

    def __init__(self, count: int) -> None:
        self._left, self._read = count, 0
        self._started_at = time.monotonic()
        self._sent: set[Future[Analysed]] = set()
        self._may_share = READERS > 0

    def start(self, reading: Reading | None) -> Future[Analysed]:
        try:
            if reading and self._may_share and self._have_room():
                self._sent.add(sent := _pool().submit(reading.analyse))
                return sent
        except BrokenProcessPool, OSError:
            self.dismiss()
        finally:
            self._left, self._read = self._left - 1, self._read + 1
        return _read_here(reading)

    def finish(self, reading: Reading | None, started: Future[Analysed]) -> Future[Analysed]:
        if started not in self._sent:
            return started
        self._sent.remove(started)
        is_done = wait([started], TIME_LIMIT_S).done
        if is_done and isinstance(started.exception(), ReadError | None):
            return started
        self.dismiss()
        return _read_here(reading)

    def dismiss(self) -> None:
        if self._may_share and _pool.cache_info().currsize:
            _pool().shutdown(kill_workers=True)
            _pool.cache_clear()
        self._may_share = False

    def _have_room(self) -> bool:
        if self._ready:
            busy = sum(not sent.done() for sent in self._sent)
            return self._ready.done() and busy < min(QUEUED * READERS, self._left)
        if self._read < 2:  # the first file may have waited for compiled code
            self._started_at = time.monotonic()
            return False
        spent_s = time.monotonic() - self._started_at
        if spent_s > SAMPLE_S and spent_s / (self._read - 1) * self._left > WORTH_S:
            self._ready = start_readers()
        return False


@cache
def _pool() -> ProcessPoolExecutor:
    return ProcessPoolExecutor(READERS, **pool_options())


def _warm_up() -> None:
    from gait_core.reading import warm_up

    of_kind("skeleton")
    warm_up()
