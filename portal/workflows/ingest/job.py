"""The import job. What it has saved, it never does again, so it can be killed anywhere."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from gait_core.errors import GaitError
from portal.identification.services import refresh_study
from portal.jobs.gathering import gathered
from portal.jobs.runner import Run
from portal.recordings.models import Recording, SourceFile, Upload
from portal.recordings.selectors import outcome_counts
from portal.recordings.services import remove_unused_files
from portal.recordings.takes import join_look_alikes
from portal.studies import files
from portal.workflows.ingest.accept import read_manifest
from portal.workflows.ingest.examine import Examined, Examiner, fetch
from portal.workflows.ingest.listing import list_entries
from portal.workflows.ingest.save import save_new, save_resumed

Content, Outcome = SourceFile.Content, SourceFile.Outcome
BATCH_FILES = 200
READ_AHEAD_BYTES = 32 << 20
READING_SHARE = 0.9  # of the progress bar


def import_upload(run: Run) -> dict[str, int]:
    upload = Upload.objects.select_related("study").get(job=run.job)
    if not upload.is_read:
        if run.job.attempt > 1:
            with run.saving():
                remove_unused_files(run.study)
        _import_entries(run, upload)
    _resume_waiting(run, upload)
    recordings = Recording.objects.filter(source__upload=upload)
    with ThreadPoolExecutor(1) as disk:
        originals = list(upload.files.exclude(original="").values_list("original", flat=True))
        flushed = disk.submit(files.flush, *originals)
        join_look_alikes(run, recordings)
        refresh_study(run)
        flushed.result()
    with run.saving():
        Upload.objects.filter(pk=upload.pk).update(is_read=True, erased=[])
    files.remove(upload.folder)  # only now that the originals are safe
    return {"recordings": recordings.count(), **outcome_counts(upload.files.all())}


def _import_entries(run: Run, upload: Upload) -> None:
    if not files.path(upload.folder).exists():
        raise GaitError("The rest of this upload is no longer kept. Upload it again.")
    given, stated = read_manifest(upload)
    done = set(upload.files.values_list("position", flat=True))
    spool = TemporaryDirectory(dir=files.path(upload.folder), ignore_cleanup_errors=True)
    with spool, ExitStack() as archives:
        entries = list_entries(given, archives)
        run.log(f"{len(entries) - len(done):,} files to read.")
        options = stated.for_paths(entry.path for entry in entries)
        if stated.table:
            run.log(f"The label table names {len(options.table):,} of {len(entries):,} files.")
        for of_skeletons in (True, False):
            fetches = [
                (entry.size, partial(fetch, entry, position, upload, options, Path(spool.name)))
                for position, entry in enumerate(entries)
                if position not in done and (entry.content == Content.SKELETON) == of_skeletons
            ]
            fetched = (
                file
                for file in _read_ahead(fetches)
                if not upload.bars(file.source.position, file.source.walker_label)
            )
            examined = Examiner(upload).examine_each(fetched, len(fetches))
            for batch in gathered(examined, BATCH_FILES):
                with run.saving():
                    save_new(run.study, batch)
                run.progress(READING_SHARE * (batch[-1].source.position + 1) / len(entries))


def _read_ahead(fetches: Iterable[tuple[int, Callable[[], Examined]]]) -> Iterator[Examined]:
    """Unzipping, hashing and writing let go of the interpreter, so a thread does them meanwhile."""
    with ThreadPoolExecutor(1) as reader:
        ahead: deque = deque()
        for size, fetching in fetches:
            while len(ahead) > 8 or (ahead and size + sum(s for s, _ in ahead) > READ_AHEAD_BYTES):
                yield ahead.popleft()[1].result()
            ahead.append((size, reader.submit(fetching)))
        while ahead:
            yield ahead.popleft()[1].result()


def _resume_waiting(run: Run, upload: Upload) -> None:
    examiner = Examiner(upload)
    for source in SourceFile.objects.filter(study=run.study, outcome=Outcome.WAITING):
        if examiner.skeleton_for(source):
            file = examiner.examine(Examined(source, files.read(source.original)))
            with run.saving():
                save_resumed(run.study, file)
