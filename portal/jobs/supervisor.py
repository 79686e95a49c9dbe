"""Keep worker processes running, on any operating system."""

import os
import socket
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress

import psutil
from django.db import DatabaseError, connection
from django.utils import timezone

from portal.jobs.models import Queue, Worker
from portal.jobs.reaper import SILENCE
from portal.jobs.threads import ONE_THREAD

INTERVAL_S = 1


class WorkerProcess:
    def __init__(self, queues: Sequence[str]) -> None:
        self.queues = queues
        self.start()

    def start(self) -> None:
        environment = {**os.environ, **ONE_THREAD, "CELERY_SKIP_CHECKS": "1"}
        command = [sys.executable, "-P", "-m", "portal.jobs.worker", str(os.getpid()), *self.queues]
        self.process = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL)
        self.seen_at = timezone.now()

    def family(self) -> list[psutil.Process]:
        """On Windows, a virtual environment's python.exe runs the real one as its child."""
        try:
            process = psutil.Process(self.process.pid)
            return [process, *process.children(recursive=True)]
        except psutil.NoSuchProcess:
            return []

    def is_stuck(self) -> bool:
        """Native code that hangs also silences the heartbeat."""
        if timezone.now() - self.seen_at < SILENCE:
            return False
        pids = [process.pid for process in self.family()]
        for worker in Worker.objects.filter(host=socket.gethostname(), pid__in=pids):
            self.seen_at = max(self.seen_at, worker.seen_at)
        return timezone.now() - self.seen_at > 5 * SILENCE

    def kill(self) -> None:
        """Jobs are made to survive this, so there is nothing to wait for."""
        if self.process.poll() is None:
            for process in self.family():
                with suppress(psutil.NoSuchProcess):
                    process.kill()
        self.process.wait()


def supervise(count: int, stop: threading.Event) -> None:
    """Run `count` workers for any job and one more for short jobs, until told to stop."""
    from portal.jobs.celery import declare_queues

    declare_queues()
    workers = [WorkerProcess([Queue.SHORT])]
    workers += [WorkerProcess(Queue.values) for _ in range(count)]
    try:
        while not stop.wait(INTERVAL_S):
            for worker in workers:
                try:
                    if worker.process.poll() is not None or worker.is_stuck():
                        worker.kill()
                        worker.start()
                except DatabaseError:
                    connection.close()
    finally:
        for worker in workers:
            worker.kill()
