"""One reader a format, in one registry."""

from collections.abc import Callable
from dataclasses import dataclass

from gait_core.formats import amc, azure_json, bvh, c3d, kgbd, motion_csv, npz, table, trc
from gait_core.formats.capture import Capture
from gait_core.formats.motion_csv import as_text_cell, to_csv
from gait_core.formats.npz import to_npz
from gait_core.formats.source import Source

__all__ = ["FORMATS", "Capture", "Format", "Source", "as_text_cell", "to_csv", "to_npz"]


@dataclass(frozen=True)
class Format:
    name: str
    title: str
    suffixes: tuple[str, ...]
    recognises: Callable[[Source], bool]
    read: Callable[[Source], list[Capture]]  # one capture a body


# A file is read by the first format that recognises its content.
FORMATS = (
    Format("npz", "Gait Portal NPZ", (".npz",), npz.recognises, npz.read),
    Format("c3d", "C3D", (".c3d",), c3d.recognises, c3d.read),
    Format("csv", "Gait Portal CSV", (".csv",), motion_csv.recognises, motion_csv.read),
    Format("bvh", "BVH", (".bvh",), bvh.recognises, bvh.read),
    Format("amc", "ASF/AMC", (".amc",), amc.recognises, amc.read),
    Format("kgbd", "KGBD text", (".txt",), kgbd.recognises, kgbd.read),
    Format("trc", "TRC", (".trc",), trc.recognises, trc.read),
    Format("azure-json", "Azure Kinect JSON", (".json",), azure_json.recognises, azure_json.read),
    Format(
        "table", "Kinect or joint table", (".csv", ".tsv", ".txt"), table.recognises, table.read
    ),
)
