"""What a recording's file and row are made from."""

from collections.abc import Sequence
from dataclasses import dataclass

from gait_core.motion import Note
from portal.studies.files import Spooled


@dataclass(frozen=True)
class Analysis:
    kind: str
    body: str
    fps: float
    frame_count: int
    cycles: Sequence[tuple[int, int]]  # start and stop
    no_cycles_reason: str
    notes: Sequence[Note]
    data: bytes | Spooled  # the frames and cycles, as they are stored
    fingerprint: bytes = b""
