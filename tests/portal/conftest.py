import pytest
from django.core.cache import cache
from django.core.files.uploadedfile import SimpleUploadedFile
from rest_framework.test import APIClient

from portal.jobs import runner
from portal.jobs.models import Job
from portal.studies.accounts import ensure_user, issue_token
from portal.studies.models import Membership
from portal.studies.services import create_study


@pytest.fixture(autouse=True)
def _scratch_storage(settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "files"
    cache.clear()


class Api(APIClient):
    """A signed-in client. A path with no leading slash is under /api/v1/, and bodies are JSON."""

    default_format = "json"

    def __init__(self, user):
        super().__init__()
        self.user = user
        self.credentials(HTTP_AUTHORIZATION=f"Token {issue_token(user)[1]}")
        self.force_login(user, "django.contrib.auth.backends.ModelBackend")

    def generic(self, method, path, *args, **kwargs):
        path = path if path.startswith("/") else f"/api/v1/{path}"
        return super().generic(method, path, *args, **kwargs)

    def results(self, path, **query):
        return self.get(path, {"page_size": 1000, **query}).json()["results"]

    def upload(self, study, files, **fields):
        """Send {path: bytes}, and return the response. The import has not run yet."""
        return self.post(
            f"studies/{study.pk}/uploads/",
            {"file": [PathedFile(path, data) for path, data in files.items()], **fields},
            format="multipart",
        )


class PathedFile(SimpleUploadedFile):
    name = None  # in place of the property that drops folders


@pytest.fixture(autouse=True)
def _send_folders_in_file_names(monkeypatch):
    """Django's test client drops them too, where browsers and curl do not."""
    import django.test.client

    encode = django.test.client.encode_file

    def encode_with_folders(boundary, key, file):
        lines = encode(boundary, key, file)
        lines[1] = f'Content-Disposition: form-data; name="{key}"; filename="{file.name}"'.encode()
        return lines

    monkeypatch.setattr(django.test.client, "encode_file", encode_with_folders)


@pytest.fixture
def api(db):
    """The owner of `study`."""
    return Api(ensure_user("owner"))


@pytest.fixture
def study(api):
    return create_study(api.user, "A study")


@pytest.fixture
def api_as(study):
    """`api_as("viewer")`, `api_as("editor")` or `api_as("outsider")`."""

    def sign_in(role):
        user = ensure_user(role)
        if role != "outsider":
            Membership.objects.get_or_create(study=study, user=user, role=role)
        return Api(user)

    return sign_in


@pytest.fixture
def run_jobs(db):
    """Run every queued job, and those that they queue, in this process."""

    def run(may_fail=False):
        while job := Job.objects.filter(state="queued").order_by("id").first():
            runner.execute(runner.claim(job.pk))
            job.refresh_from_db()
            assert may_fail or job.state != "failed", job.error

    return run


@pytest.fixture
def imported(api, study, run_jobs):
    """`imported({path: bytes}, **fields)` uploads to `study`, and returns the ended job's JSON."""

    def upload(files, **fields):
        response = api.upload(study, files, **fields)
        assert response.status_code == 202, response.json()
        run_jobs()
        return api.get(f"jobs/{response.json()['job']}/").json()

    return upload
