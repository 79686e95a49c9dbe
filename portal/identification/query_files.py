"""Read a query that is not kept. This runs in a process of its own, and writes nothing."""

from collections.abc import Mapping
from dataclasses import dataclass
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any

import numpy as np

from gait_core import cycles as gait
from gait_core import silhouettes
from gait_core.errors import GaitError, ReadError
from gait_core.reading import is_skeleton_file
from portal.identification.limits import QUERY_BYTES
from portal.recordings.reading import Reading
from portal.recordings.zips import files_in, open_zip, unzip


@dataclass(frozen=True)
class Walk:
    kind: str
    cycles: list[Any]
    fingerprint: np.ndarray | None = None


def read_walk(
    given: Mapping[str, bytes], fps: float | None, mappings: Mapping[frozenset[str], Any]
) -> Walk:
    """From one motion file, an AMC with its ASF, or one sequence's images; zipped or not."""
    named = _unzipped(*next(iter(given.items()))) if len(given) == 1 else given
    if images := {path: data for path, data in named.items() if silhouettes.is_frame(path)}:
        if len({PurePosixPath(path).parent for path in images}) > 1:
            raise GaitError("Search by the images of one sequence at a time.")
        sequence = silhouettes.read_silhouettes(next(iter(given)), images, fps)
        if not (strides := silhouettes.detect_silhouette_cycles(sequence)):
            raise GaitError("No pass shows the whole walker for a whole stride.")
        return Walk("silhouette", strides)

    asf = next((data for path, data in named.items() if is_skeleton_file(path)), None)
    motions = [path for path in named if not is_skeleton_file(path)]
    if len(motions) != 1:
        raise GaitError("Search by one motion file, an AMC with its ASF, or one sequence's images.")
    name, overrides = motions[0], {"fps": fps}
    bodies, _ = Reading("skeleton", name, named[name], asf, overrides, mappings).bodies()
    analysed = [(gait.analyse_gait(body), body) for body in bodies]
    found, body = max(analysed, key=lambda pair: len(pair[0].cycles))
    if not found.cycles:
        raise GaitError(f"{name} has no walking cycle. {found.reason}")
    return Walk("skeleton", list(found.cycles), gait.walk_fingerprint(body, found.legs))


def _unzipped(name: str, data: bytes) -> dict[str, bytes]:
    if not name.lower().endswith(".zip"):
        return {name: data}
    with open_zip(BytesIO(data), name) as archive:
        members = [m for m in files_in(archive) if PurePosixPath(m.filename).name[:1] != "."]
        if sum(member.file_size for member in members) > QUERY_BYTES:
            raise ReadError(name, f"it unpacks to over {QUERY_BYTES >> 20} MB")
        return {member.filename: unzip(archive, member, member.filename) for member in members}
