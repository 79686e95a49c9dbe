"""Saving what was read. Call these with the study locked and its revision advanced."""

from dataclasses import asdict
from typing import Any

from django.db.models import Max

from portal.limits import LABEL_LENGTH
from portal.recordings.kinds.analysis import Analysis
from portal.recordings.labels import Labels
from portal.recordings.models import Recording, SourceFile
from portal.studies import files
from portal.studies.models import Site, Study, Walker

SHARED_FILE = {
    "topic": "walker",
    "text": "Its file has several bodies, and the file's labels went to the one that walks most.",
    "level": "assumed",
}


def printable(text: str) -> str:
    """Text from a file may hold characters that no database or page takes."""
    return text if text.isprintable() else "".join(c if c.isprintable() else "\ufffd" for c in text)


def store_original(source: SourceFile, data: bytes | files.Spooled) -> None:
    source.original = files.store(f"{source.study.folder}/originals", data)


def remove_unused_files(study: Study) -> None:
    originals = study.sourcefile_set.order_by().values_list("original", flat=True)
    files.remove_unused(f"{study.folder}/originals", originals)
    analyses = study.recording_set.order_by().values_list("data", flat=True)
    files.remove_unused(f"{study.folder}/recordings", analyses)


def store_analysis(recording: Recording, analysis: Analysis, study: Study) -> None:
    """Write the recording's arrays, and set the fields that derive from them."""
    recording.data = files.store(f"{study.folder}/recordings", analysis.data)
    recording.revision = study.revision
    recording.fps, recording.frame_count = analysis.fps, analysis.frame_count
    recording.cycle_count = sum(not recording.excludes(*cycle) for cycle in analysis.cycles)
    recording.no_cycles_reason = printable(analysis.no_cycles_reason)
    recording.notes = [{**asdict(note), "text": printable(note.text)} for note in analysis.notes]
    recording.warning_count = sum(note.level == "warning" for note in analysis.notes)
    recording.fingerprint = analysis.fingerprint


def next_take(study: Study) -> int:
    return (Recording.objects.filter(study=study).aggregate(last=Max("take"))["last"] or 0) + 1


class RecordingBatch:
    """New recordings, with their walkers, sites and takes, in as few queries as will do."""

    def __init__(self, study: Study) -> None:
        self.study = study
        self._recordings: list[Recording] = []
        self._last_take = next_take(study) - 1
        self._known: dict[tuple[Any, ...], Any] = {}

    def add(self, source: SourceFile, bodies: list[Analysis], overrides: dict[str, Any]) -> None:
        main = max(bodies, key=lambda body: (len(body.cycles), body.frame_count))
        for body in bodies:
            own = {"walker": source.walker_label} if body is main else {"take": ""}
            recording = self._labelled(source.labels | own)
            recording.source, recording.path = source, source.path
            recording.name = source.path.rpartition("/")[2]
            recording.kind, recording.body = body.kind, body_name(body.body)
            recording.overrides = overrides
            store_analysis(recording, body, self.study)
            if len(bodies) > 1 and source.walker_label:
                recording.notes.append(SHARED_FILE)
            self._recordings.append(recording)

    def save(self) -> None:
        Recording.objects.bulk_create(self._recordings)

    def _labelled(self, labels: Labels) -> Recording:
        walker = self._named(Walker, "label", labels.get("walker"))
        return Recording(
            study=self.study,
            walker=walker,
            site=self._named(Site, "name", labels.get("site")),
            take=self._take(walker, labels.get("take", "")),
            take_label=labels.get("take", ""),
            sensor=labels.get("sensor", ""),
            tag=labels.get("tag", ""),
            recorded_at=labels.get("recorded_at"),
        )

    def _named(self, model: type[Walker | Site], field: str, name: str | None) -> Any:
        if name and (model, name) not in self._known:
            found: dict[str, Any] = {field: name}
            self._known[model, name], _ = model.objects.get_or_create(study=self.study, **found)
        return self._known.get((model, name))

    def _take(self, walker: Walker | None, label: str) -> int:
        """A take's label counts within its walker: everyone has a first walk."""
        if label and (walker, label) not in self._known:
            same = Recording.objects.filter(study=self.study, walker=walker, take_label=label)
            self._known[walker, label] = same.values_list("take", flat=True).first() or self._new()
        return self._known[walker, label] if label else self._new()

    def _new(self) -> int:
        self._last_take += 1
        return self._last_take


def body_name(body: str) -> str:
    return printable(body)[:LABEL_LENGTH]
