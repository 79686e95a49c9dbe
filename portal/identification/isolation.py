"""Read a query outside the web process, which no file may then hold up or run out of memory."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from loky import BrokenProcessPool, get_reusable_executor

from gait_core.errors import ReadError
from portal.jobs.processes import pool_options

TIME_LIMIT_S = 300

# loky keeps a process for each thread that asks.
_asking = ThreadPoolExecutor(1)


def isolated[Result](read: Callable[[], Result], name: str) -> Result:
    return _asking.submit(_ask, read, name).result()


def _ask[Result](read: Callable[[], Result], name: str) -> Result:
    for _ in range(2):  # the first death may have had another cause than this file
        reader = get_reusable_executor(max_workers=1, **pool_options())
        try:
            return reader.submit(read).result(TIME_LIMIT_S)
        except BrokenProcessPool:
            continue
        except TimeoutError:
            reader.shutdown(kill_workers=True)
            raise ReadError(name, f"reading it took over {TIME_LIMIT_S} seconds") from None
    raise ReadError(name, "it crashed the reader, so it is probably damaged")
