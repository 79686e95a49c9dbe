"""One reader a format, in one registry."""

from collections.abc import Callable
from dataclasses import dataclass

from gait_core.formats import amc, bvh, kgbd
from gait_core.formats.capture import Capture
from gait_core.formats.source import Source

__all__ = ["FORMATS", "Capture", "Format", "Source"]


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffixes: tuple[str, ...]
    recognises: Callable[[Source], bool]
    read: Callable[[Source], list[Capture]]  # one capture a body


# A file is read by the first format that recognises its content.
FORMATS = (
    Format("bvh", "BVH", (".bvh",), bvh.recognises, bvh.read),
    Format("amc", "ASF/AMC", (".amc",), amc.recognises, amc.read),
    Format("kgbd", "KGBD text", (".txt",), kgbd.recognises, kgbd.read),
)
