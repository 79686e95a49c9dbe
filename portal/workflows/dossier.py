"""All that the portal holds on one walker, as one zip."""

import zipfile
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from itertools import chain
from typing import Any

import numpy as np
import orjson
from django.db.models import Q

from gait_core.sensors.protocol import layout_from_json
from portal.capture.chunks import read_rows
from portal.evaluations.models import Input, OwnMethod
from portal.identification.models import GaitModel, Index, Member
from portal.identification.selectors import usable_extractions
from portal.recordings.kinds import of_kind
from portal.recordings.models import Recording
from portal.recordings.selectors import detected_cycles
from portal.studies import files
from portal.studies.models import Walker
from portal.studies.selectors import visible

RECORDING_FACTS = (
    *("id", "path", "body", "kind", "take", "take_label", "site__name", "sensor", "tag"),
    *("recorded_at", "fps", "frame_count", "cycle_count", "overrides", "notes", "created_at"),
)


def dossier(walker: Walker, user: Any) -> bytes:
    with zipfile.ZipFile(data := BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("walker.json", orjson.dumps(_facts(walker), option=orjson.OPT_INDENT_2))
        for name, content in _motion_files(walker):
            archive.writestr(name, content)
        for name, arrays in chain(_arrays(walker, user), _unsaved_frames(walker)):
            with archive.open(f"{name}.npz", "w") as member:
                np.savez(member, allow_pickle=False, **arrays)
    return data.getvalue()


def _sources(walker: Walker) -> Any:
    """Their files, the skeletons that those use, and those that gave no recording."""
    recordings = walker.recording_set.all()
    return walker.study.sourcefile_set.filter(
        Q(pk__in=recordings.values("source"))
        | Q(pk__in=recordings.values("source__skeleton"))
        | Q(walker_label=walker.label, recordings=None)
    )


def _facts(walker: Walker) -> dict[str, Any]:
    study, recordings = walker.study, walker.recording_set.all()
    ids = set(recordings.values_list("pk", flat=True))
    subjects = [f"walker {walker.pk}", *(f"recording {pk}" for pk in ids)]
    models = GaitModel.objects.filter(study=study)
    members = Member.objects.filter(recording__in=recordings)
    unsaved = study.track_set.filter(walker_label=walker.label)
    return {
        "label": walker.label,
        "consent": {"reference": walker.consent_reference, "given_on": walker.consented_on},
        "study": {
            name: getattr(study, name) for name in ("name", "basis", "basis_note", "ends_on")
        },
        "recordings": list(recordings.values(*RECORDING_FACTS)),
        "files": list(_sources(walker).values("id", "path", "sha256", "outcome", "reason")),
        "tracks_not_yet_saved": list(unsaved.values("id", "state", "started_at", "frame_count")),
        "clusters": list(members.values("recording", "cluster", "cluster__name")),
        "models_that_learned_from_them": [str(m) for m in models if ids & set(m.learned_from)],
        "evaluations_that_used_them": sorted(
            set(Input.objects.filter(recording__in=recordings).values_list("evaluation", flat=True))
        ),
        "access": list(
            study.auditentry_set.filter(subject__in=subjects).values(
                "at", "username", "action", "subject"
            )
        ),
    }


def _motion_files(walker: Walker) -> Iterator[tuple[str, bytes]]:
    others = Recording.objects.filter(study=walker.study).exclude(walker=walker)
    shared = others.values("source")  # a file that also shows someone else is not theirs to have
    for source in _sources(walker).exclude(original="").exclude(pk__in=shared):
        yield f"originals/{source.pk}/{source.file_name}", files.read(source.original)
    for recording in walker.recording_set.all():
        yield f"recordings/{recording.pk}.npz", of_kind(recording.kind).export(recording, "npz")


def _arrays(walker: Walker, user: Any) -> Iterator[tuple[str, dict[str, Any]]]:
    recordings = list(walker.recording_set.all())
    for recording in recordings:
        if cycles := detected_cycles(recording):
            yield f"cycles/{recording.pk}", of_kind(recording.kind).stack_cycles(cycles)
    study, models = walker.study, visible(GaitModel.objects.all(), user)
    tables: list[tuple[Any, str]] = [
        *((index, "ids") for index in Index.objects.filter(study=study, model__in=models)),
        *((one, "recording") for one in usable_extractions(user).filter(study=study)),
        *((one, "cycles") for one in OwnMethod.objects.filter(study=study, content="templates")),
    ]
    for table, id_column in tables:
        if table.file:
            columns, _ = files.read_arrays(table.file)
            ids = columns[id_column] if columns[id_column].ndim == 1 else columns[id_column][:, 0]
            theirs = np.isin(ids, [recording.pk for recording in recordings])
            name = f"templates/{table._meta.model_name}-{table.pk}"
            yield name, {column: values[theirs] for column, values in columns.items()}


def _unsaved_frames(walker: Walker) -> Iterator[tuple[str, dict[str, Any]]]:
    """As the sensor sent them, since a track that failed cannot be cleaned."""
    study = walker.study
    for track in study.track_set.filter(walker_label=walker.label).select_related("stream"):
        layout = layout_from_json(track.stream.layout)
        with suppress(FileNotFoundError):  # it has just been saved or discarded
            rows = read_rows(study, track, layout)
            columns = {name: rows[name] for name in rows.dtype.names or ()}
            yield f"tracks/{track.pk}", {"joints": layout.skeleton.joints, **columns}
