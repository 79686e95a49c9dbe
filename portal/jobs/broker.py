"""Kombu's SQLite transport, made quick to answer and cheap to leave idle."""

import sqlite3
from functools import cached_property
from queue import Empty
from typing import Any

from kombu.transport import sqlalchemy

WAITING = """
    SELECT 1 FROM kombu_message JOIN kombu_queue ON kombu_queue.id = queue_id
    WHERE visible AND name = ? LIMIT 1
"""


class Channel(sqlalchemy.Channel):
    @cached_property
    def _database(self) -> sqlite3.Connection:
        return sqlite3.connect(self.session.bind.url.database, timeout=60, isolation_level=None)

    def _get(self, queue: str, timeout: float | None = None) -> Any:
        # Kombu's own poll takes the write lock and a millisecond; this look takes neither.
        if not self._database.execute(WAITING, [queue]).fetchall():
            raise Empty
        self._database.execute("DELETE FROM kombu_message WHERE NOT visible")
        return super()._get(queue)


class Transport(sqlalchemy.Transport):
    Channel = Channel
    polling_interval = 0.1
