"""How a process that runs jobs shows that it, and its job, are alive."""

import logging
import os
import socket
import threading
import time
from collections.abc import Sequence

from django.db import DatabaseError, connection
from django.utils import timezone

from portal.jobs.models import Worker
from portal.jobs.runner import Run, execute

logger = logging.getLogger(__name__)
BEAT_S = 3
BEATS_TO_NOTICE = 3  # how long a run that lost its claim has to stop by itself


class Heartbeat:
    def __init__(self, queues: Sequence[str]) -> None:
        self.worker = Worker.objects.create(
            host=socket.gethostname(), pid=os.getpid(), queues=queues, seen_at=timezone.now()
        )
        self._run: Run | None = None
        self._beats_without_claim = 0
        threading.Thread(target=self._keep_beating, daemon=True).start()

    def carry(self, run: Run) -> None:
        self._run, self._beats_without_claim = run, 0
        try:
            execute(run)
        finally:
            self._run = None

    def _keep_beating(self) -> None:
        while True:
            time.sleep(BEAT_S)
            try:
                self._beat()
            except DatabaseError as error:
                logger.warning("No heartbeat: %s", error)
                connection.close()

    def _beat(self) -> None:
        self.worker.seen_at = timezone.now()
        self.worker.save()  # which also brings back a row that the reaper removed
        run = self._run
        if run and not run.claim.filter(worker=self.worker).update(heartbeat_at=timezone.now()):
            self._beats_without_claim += 1
        if self._beats_without_claim > BEATS_TO_NOTICE:
            os._exit(1)  # nothing else stops a long computation; the supervisor starts another
