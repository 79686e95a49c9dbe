"""The rates of the CMU motion capture database, whose AMC files state none.

CMU lists most trials at 120 Hz and these at 60. Its BVH conversions claim 120 Hz for all.
"""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

# Subject -> its trials at 60 Hz.
_SLOW_TRIALS: dict[int, Sequence[int]] = {
    subject: range(1, last + 1)
    for subject, last in {
        **{33: 2, 34: 2, 42: 1, 60: 15, 61: 15, 62: 25, 74: 20, 75: 20},
        **{77: 34, 79: 96, 80: 73, 87: 5, 88: 11, 89: 6},
    }.items()
} | {136: [19]}


def is_cmu_at_60_hz(name: str) -> bool:
    """Whether a file, already known to have one of CMU's rigs, is named after such a trial."""
    trial = re.search(r"(?<!\d)(\d{2,3})_(\d{2})(?!\d)", PurePosixPath(name).stem)
    return trial is not None and int(trial[2]) in _SLOW_TRIALS.get(int(trial[1]), ())
