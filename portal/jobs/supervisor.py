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
from portal.jobs.processes import ONE_THREAD
from portal.jobs.reaper import SILENCE

INTERVAL_S = 1
MODULE = "portal.jobs.worker"


class WorkerProcess:
    def __init__(self, queues: Sequence[str]) -> None:
        self.queues = queues
        self.start()

    def start(self) -> None:
        environment = {**os.environ, **ONE_THREAD, "CELERY_SKIP_CHECKS": "1"}
        environment.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")  # a kill is no leak
        command = [sys.executable, "-P", "-m", MODULE, str(os.getpid()), *self.queues]
        # In a group of its own, or Celery would answer Ctrl-C with advice that does not hold here.
        self.process = subprocess.Popen(
            command, env=environment, stdin=subprocess.DEVNULL, process_group=0
        )
        self.seen_at = timezone.now()

    def family(self) -> list[psutil.Process]:
        """On Windows, a virtual environment's python.exe runs the real one as its child.

        Its readers end by themselves, and their tracker must live to remove their semaphores.
        """
        try:
            process = psutil.Process(self.process.pid)
            return [process, *(one for one in process.children() if MODULE in one.cmdline())]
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
