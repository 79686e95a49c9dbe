import gc
import threading
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings
from django.contrib.auth.models import User
from django.core.management import BaseCommand, CommandError
from django.db import transaction
from tqdm import tqdm

from portal.jobs.heartbeat import Heartbeat
from portal.jobs.models import Job
from portal.jobs.runner import claim
from portal.management.startup import migrate, plain_errors
from portal.recordings.labels import labels_in_path, read_label_table
from portal.studies.accounts import administrator
from portal.studies.models import Study
from portal.studies.services import create_study
from portal.workflows.ingest.accept import Options, accept_upload


class Command(BaseCommand):
    help = "Imports a file, folder or zip into a study. The portal need not be running."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", type=Path)
        parser.add_argument("--study", required=True, help="its name; created if need be")
        parser.add_argument("--user", help="whose study it is (default: the administrator's)")
        parser.add_argument("--labels", default="folders", help="folders, none, or a path pattern")
        parser.add_argument("--label-table", type=Path, help="a CSV of paths and their labels")
        parser.add_argument("--walker", default="", help="the walker of every file")
        parser.add_argument("--site", default="", help="the site of every file")
        parser.add_argument("--fps", type=float, help="the frame rate of every file")

    def handle(self, *, path: Path, study: str, user: str | None, **given: Any) -> None:
        found = files_under(path)
        with plain_errors():
            labels_in_path(given["labels"], "")
            table = (
                read_label_table(given["label_table"].read_bytes()) if given["label_table"] else {}
            )
        labels = {field: given[field] for field in ("walker", "site") if given[field]}
        options = Options(given["labels"], labels, table, given["fps"])
        migrate()
        only_theirs = bool(user or settings.PUBLIC_URL)  # on a server, names are anyone's to take
        heartbeat = Heartbeat(queues=[])
        with transaction.atomic():  # claimed before a worker, which may not see the path, can
            owner = named_user(user) if user else administrator()
            upload = accept_upload(find_study(study, owner, only_theirs), owner, found, options)
            run = claim(upload.job.pk, heartbeat.worker)
        importing = threading.Thread(target=heartbeat.carry, args=[run], daemon=True)
        importing.start()
        job = upload.job
        with tqdm(total=1, bar_format="{l_bar}{bar}| {elapsed}", file=self.stderr._out) as bar:
            while job.is_active and importing.is_alive():
                importing.join(0.2)
                job.refresh_from_db()
                bar.update(job.progress - bar.n)
        gc.freeze()  # or Python would take a second to end
        job.refresh_from_db()
        for source in upload.files.exclude(outcome__in=["imported", "skipped"]):
            self.stdout.write(f"{source.outcome}: {source.path}: {source.explanation}")
        if job.state != Job.State.SUCCEEDED:
            raise CommandError(job.error or f"The import is {job.state}.")
        result = job.result or {}
        counts = ", ".join(f"{count:,} {name}" for name, count in result.items() if count)
        self.stdout.write(f"Study {job.study_id}: {counts}.")


def files_under(path: Path) -> list[tuple[str, Path]]:
    """Named as if the folder were dropped on the page. An AMC brings the skeletons beside it."""
    path = path.resolve()
    if path.is_dir():
        found = sorted(file for file in path.rglob("*") if file.is_file())
    else:
        skeletons = path.parent.glob("*.[aA][sS][fF]") if path.suffix.lower() == ".amc" else ()
        found = [path, *skeletons] if path.is_file() else []
    if not found:
        raise CommandError(f"There is no file at {path}.")
    return [(file.relative_to(path.parent).as_posix(), file) for file in found]


def named_user(username: str) -> User:
    if not (user := User.objects.filter(username=username).first()):
        raise CommandError(f"There is no user {username}. `gait-portal token {username}` adds one.")
    return user


def find_study(name: str, user: User, only_theirs: bool) -> Study:
    named = Study.objects.filter(name=name)
    studies = list(named.filter(membership__user=user) if only_theirs else named)
    if len(studies) > 1:
        raise CommandError(f"Several studies are called {name}. Rename one, or give --user.")
    return studies[0] if studies else create_study(user, name)
