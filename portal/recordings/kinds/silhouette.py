"""Silhouette recordings: read from a zip of their images, stored as a compressed NPZ."""

import zipfile
from base64 import b64encode
from collections.abc import Mapping, Sequence
from io import BytesIO
from typing import TYPE_CHECKING, Any

import numpy as np

from gait_core import silhouettes
from gait_core.errors import GaitError
from gait_core.motion import Overrides
from gait_core.silhouettes import LABELS, PALETTE, SilhouetteCycle, Silhouettes
from gait_core.silhouettes.rendering import render_frames
from portal.recordings.kinds import of_kind
from portal.recordings.kinds.analysis import Analysis
from portal.studies import files

if TYPE_CHECKING:
    from portal.recordings.models import Recording

NO_CYCLES = (
    "No pass shows the legs for a whole stride at a walking pace. If one should, check the frame "
    "rate, and that the view is from the side."
)


def read(path: str, data: bytes, skeleton: None, overrides: Overrides) -> list[Silhouettes]:
    with zipfile.ZipFile(BytesIO(data)) as archive:
        images = {f"{path}/{name}": archive.read(name) for name in archive.namelist()}
    return [silhouettes.read_silhouettes(path, images, overrides.fps)]


def analyse(sequence: Silhouettes, exemplar: Any = None) -> Analysis:
    cycles = silhouettes.detect_silhouette_cycles(sequence)
    arrays: dict[str, Any] = {
        **files.prefixed("frames/", silhouettes.silhouettes_to_arrays(sequence)),
        **files.prefixed("cycles/", silhouettes.silhouette_cycles_to_arrays(cycles)),
    }
    np.savez_compressed(data := BytesIO(), **arrays)
    return Analysis(
        kind="silhouette",
        body="",
        fps=sequence.fps,
        frame_count=sequence.frame_count,
        cycles=[(cycle.start, cycle.stop) for cycle in cycles],
        no_cycles_reason="" if cycles else NO_CYCLES,
        notes=sequence.notes,
        data=data.getvalue(),
    )


def load_frames(recording: Recording) -> Silhouettes:
    return silhouettes.silhouettes_from_arrays(_arrays(recording, "frames/"))


def load_cycles(recording: Recording) -> list[SilhouetteCycle]:
    return silhouettes.silhouette_cycles_from_arrays(_arrays(recording, "cycles/"))


def describe_gait(recording: Recording) -> dict[str, Any]:
    return {}


def describe_sheet(recording: Recording, start: int, stop: int) -> dict[str, Any]:
    """Those frames of a recording of either kind, as one image."""
    if recording.kind == recording.Kind.SILHOUETTE:
        sequence = load_frames(recording)
        labels, derived, merged = sequence.labels[start:stop], sequence.derived, sequence.derived
    else:
        cycles = of_kind(recording.kind).load_cycles(recording)
        labels, derived, merged = render_frames(cycles, start, stop), True, False
    return {
        "start": start,
        "shown": labels.any(axis=(1, 2)),
        "derived": derived,
        "components": [
            {"name": name, "value": LABELS[first], "colour": PALETTE[first]}
            for name, (first, *_) in silhouettes.component_groups(merged).items()
        ],
        "png": b64encode(silhouettes.label_png(np.concatenate(labels))).decode(),
    }


def export(recording: Recording, form: str) -> bytes:
    if form != "npz":
        raise GaitError("Silhouettes are exported as NPZ only.")
    return files.read(recording.data)


def stack_cycles(cycles: Sequence[SilhouetteCycle]) -> dict[str, np.ndarray]:
    return {"labels": np.stack([cycle.labels for cycle in cycles])}


def _arrays(recording: Recording, prefix: str) -> Mapping[str, np.ndarray]:
    with np.load(files.path(recording.data)) as stored:
        return {key.removeprefix(prefix): stored[key] for key in stored if key.startswith(prefix)}
