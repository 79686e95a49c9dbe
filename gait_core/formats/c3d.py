"""C3D: the markers of optical systems, and the gait events that a lab has labelled."""

import re
from dataclasses import replace
from itertools import zip_longest

from gait_core.formats.c3d_file import C3dFile
from gait_core.formats.capture import Capture
from gait_core.formats.markers import bodies_of, unmapped
from gait_core.formats.source import Source
from gait_core.motion import LabelledEvent, Note

_OUTPUT_LISTS = ("ANGLES", "FORCES", "MOMENTS", "POWERS", "SCALARS", "REACTIONS")
_OUTPUT_OR_UNLABELLED = re.compile(r"(Angles?|Forces?|Moments?|Powers?|GRF|CentreOfMass\w*|\*\d+)$")
_BONE_AXIS = re.compile(r"(PEL|HED|TRX|[LR](FE|TI|FO|TO|CL|HU|RA|HN))[OALP]")  # of Plug-in Gait
_SIDED_EVENT = re.compile(r"([LR])(HS|TO|FS|FO|ON|OFF)")


def recognises(source: Source) -> bool:
    return source.data[1:2] == b"P" and source.data[0] < 32 and b"\0" in source.data[:512]


def read(source: Source) -> list[Capture]:
    file = C3dFile.parse(source.data)
    labels = [str(label) for label in file.joined("POINT:LABELS")][: file.point_count]
    labels += [""] * (file.point_count - len(labels))
    columns = _marker_columns(file, labels)
    if not columns:
        raise source.error("it holds no markers")
    notes = []
    if left_out := len(labels) - len(columns):
        text = f"{left_out} model outputs (such as angles) or unlabelled points are left out."
        notes.append(Note("markers", text))
    unit = str(next(iter(file.joined("POINT:UNITS")), "")).lower()
    skeleton = unmapped([labels[column] for column in columns])
    whole = Capture(file.points(columns), skeleton, file.rate, unit=unit, notes=tuple(notes))
    bodies = bodies_of(replace(whole, up_axis="z"))
    return [
        replace(body, labelled_events=_events(file, subject if len(bodies) > 1 else None))
        for subject, body in bodies.items()
    ]


def _marker_columns(file: C3dFile, labels: list[str]) -> list[int]:
    outputs = {label for name in _OUTPUT_LISTS for label in file.joined(f"POINT:{name}")}
    plain = [label.rpartition(":")[2] for label in labels]
    has_bone_axes = "PELO" in plain  # or else LTOA and its like may be markers
    return [
        column
        for column, (label, marker) in enumerate(zip(labels, plain, strict=True))
        if label not in outputs
        and not _OUTPUT_OR_UNLABELLED.search(marker)
        and not (has_bone_axes and _BONE_AXIS.fullmatch(marker))
    ]


def _events(file: C3dFile, subject: str | None) -> tuple[LabelledEvent, ...]:
    times = [time for time in file.joined("EVENT:TIMES") if isinstance(time, float)]
    fields = (file.joined(f"EVENT:{name}") for name in ("LABELS", "CONTEXTS", "SUBJECTS"))
    events = []
    for minutes, seconds, (label, context, owner) in zip(
        times[::2], times[1::2], zip_longest(*fields, fillvalue=""), strict=False
    ):
        side = str(context).lower()
        if short := _SIDED_EVENT.fullmatch(str(label)):
            side = {"L": "left", "R": "right"}[short[1]]
        if side in ("left", "right") and (subject is None or owner in (subject, "")):
            time_s = 60 * minutes + seconds - (file.first_frame - 1) / (file.rate or 1)
            events.append(LabelledEvent(str(label), side, time_s))
    return tuple(sorted(events, key=lambda event: event.time_s))
