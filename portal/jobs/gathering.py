"""Saving in batches takes few transactions, and still shows a job's results as they come."""

import time
from collections.abc import Iterable, Iterator

BATCH_S = 0.4


def gathered[Item](items: Iterable[Item], most: int) -> Iterator[list[Item]]:
    batch, started = [], time.monotonic()
    for item in items:
        batch.append(item)
        if len(batch) == most or time.monotonic() - started > BATCH_S:
            yield batch
            batch, started = [], time.monotonic()
    if batch:
        yield batch
