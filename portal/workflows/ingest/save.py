"""Save examined files with their outcomes and recordings. Call it with the study locked."""

from portal.recordings.models import SourceFile
from portal.recordings.services import RecordingBatch, store_original
from portal.studies.models import Study
from portal.studies.services import advance_revision
from portal.workflows.ingest.examine import Examined

Content, Outcome = SourceFile.Content, SourceFile.Outcome


def identity(source: SourceFile) -> tuple[str, ...]:
    """Walkers may share a rig, so a skeleton repeats another only in the same place."""
    place = (source.path, source.walker_label) if source.content == Content.SKELETON else ()
    return source.sha256, source.content, *place


def save_new(study: Study, examined: list[Examined]) -> None:
    """Duplicates are settled here, under the lock, so that two uploads cannot both come first."""
    digests = [file.source.sha256 for file in examined]
    kept = SourceFile.objects.filter(sha256__in=digests, study=study).exclude(original="")
    firsts = {identity(source): source for source in kept}
    new, repeats = [], []
    for file in examined:
        source = file.source
        first = firsts.get(identity(source))
        if first and first.pk and first.outcome == Outcome.WAITING and file.bodies:
            first.delete()  # this copy came with its skeleton
        elif first:
            source.duplicate_of, source.skeleton = first, None
            repeats.append(file.ending(Outcome.DUPLICATE))
            continue
        if source.outcome in SourceFile.KEPT:
            firsts[identity(source)] = source
            store_original(source, file.data)
        new.append(file)
    for group in (new, repeats):
        SourceFile.objects.bulk_create(file.source for file in group)
    _save_recordings(study, new)


def save_resumed(study: Study, file: Examined) -> None:
    """Save a file that was waiting for its skeleton, unless another import just did."""
    if SourceFile.objects.filter(pk=file.source.pk, outcome=Outcome.WAITING).exists():
        if file.source.outcome == Outcome.FAILED:
            file.source.original = ""
        file.source.save()
        _save_recordings(study, [file])


def _save_recordings(study: Study, examined: list[Examined]) -> None:
    if not any(file.bodies for file in examined):
        return
    advance_revision(study)
    batch = RecordingBatch(study)
    for file in examined:
        if file.bodies:
            batch.add(file.source, file.bodies, file.overrides)
    batch.save()
