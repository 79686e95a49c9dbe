"""Write the numbers of a CSV file, at the speed of orjson."""

from collections.abc import Iterable, Iterator

import numpy as np
import orjson

_CHUNK_NUMBERS = 100_000


def number_rows(starts: Iterable[bytes], numbers: np.ndarray, ending: bytes) -> Iterator[bytes]:
    """Lines of CSV, many at a time: each is a start, such as `b"7,left"`, and a row of numbers.

    A number has the fewest digits that read back the same in its own type. A missing one is blank.
    """
    starts, step = iter(starts), max(1, _CHUNK_NUMBERS // numbers.shape[1])
    for first in range(0, len(numbers), step):
        chunk = np.ascontiguousarray(numbers[first : first + step])
        text = orjson.dumps(chunk, option=orjson.OPT_SERIALIZE_NUMPY)
        # [[1.5,null],[2.0,3.0]] gives the rows ",1.5," and ",2.0,3.0".
        rows = (b"," + text.translate(None, b"[nul")).split(b"]")[:-2]
        yield ending.join([next(starts) + row for row in rows]) + ending
