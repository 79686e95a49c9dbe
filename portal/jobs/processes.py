"""How the portal's child processes behave."""

import os
import signal
import sys
import threading
import time
from typing import Any

import psutil

# Processes are the parallelism. With one thread each, no result depends on their number.
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}


def end_with(parent_pid: int) -> None:
    """A killed process cannot stop its children, so they watch for that themselves."""

    def watch() -> None:
        try:
            parent = psutil.Process(parent_pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(1)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def give_way() -> None:
    """Lower this process's priority."""
    if sys.platform == "win32":
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(5)


def pool_options() -> dict[str, Any]:
    """For a pool of loky's. A process takes a second to start, so it stays for ten idle minutes."""
    return {"timeout": 600, "env": ONE_THREAD, "initializer": _serve, "initargs": (os.getpid(),)}


def _serve(parent_pid: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the parent
    end_with(parent_pid)
