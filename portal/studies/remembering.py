"""Keep what was read from a stored file in memory, but no longer than the file itself."""

import threading
import time
from collections.abc import Callable
from pathlib import Path

from portal.studies import files

CHECK_S = 1


class Remembered[Value]:
    """A reader of stored files, with a cache of the `most` last used.

    Another process may be the one that erases a file, so a thread looks for that.
    """

    def __init__(self, read: Callable[[str], Value], most: int) -> None:
        self._read, self._most = read, most
        self._kept: dict[Path, Value] = {}
        self._lock = threading.Lock()
        self._watcher = threading.Thread(target=self._watch, daemon=True)

    def __call__(self, name: str) -> Value:
        path = files.path(name)
        if (value := self._kept.get(path)) is None:
            value = self._read(name)
        with self._lock:
            self._kept.pop(path, None)
            self._kept[path] = value
            if len(self._kept) > self._most:
                del self._kept[next(iter(self._kept))]
            if self._watcher.ident is None:
                self._watcher.start()
        return value

    def _watch(self) -> None:
        while True:
            time.sleep(CHECK_S)
            with self._lock:
                self._kept = {path: kept for path, kept in self._kept.items() if path.exists()}
