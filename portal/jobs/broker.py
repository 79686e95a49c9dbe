"""Kombu's SQLite transport, made quick to answer and cheap to leave idle."""

import sqlite3
import time
from functools import cached_property
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy

from portal.jobs.models import Queue

POLL_S = 0.1
WAITING = """
    SELECT min(kombu_message.id) FROM kombu_message JOIN kombu_queue ON kombu_queue.id = queue_id
    WHERE visible AND name = ?
"""


class Channel(sqlalchemy.Channel):
    _seen: tuple[int, float] = (0, 0)  # a short job's message, and when

    @cached_property
    def _database(self) -> sqlite3.Connection:
        return sqlite3.connect(self.session.bind.url.database, timeout=60, isolation_level=None)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Kombu's own poll takes the write lock and a millisecond; this look takes neither.
        [(oldest,)] = self._database.execute(WAITING, [queue]).fetchall()
        if oldest is None:
            raise Empty
        if queue == Queue.SHORT and Queue.LONG in self._active_queues:
            self._give_way(oldest)
        self._database.execute("DELETE FROM kombu_message WHERE NOT visible")
        return super()._get(queue)

    def _give_way(self, message: int) -> None:
        """The worker for short jobs has its readers running, so it gets the first look."""
        if message != self._seen[0]:
            self._seen = message, time.monotonic()
        if time.monotonic() - self._seen[1] < 1.5 * POLL_S:
            raise Empty


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = POLL_S
