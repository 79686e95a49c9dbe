"""Every address, as everyone. The rules are in access_rules.txt."""

from copy import deepcopy

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.urls import URLResolver, get_resolver, resolve
from rest_framework.test import APIClient

from portal.api.conventions import no_such_address
from portal.studies import files
from portal.studies.accounts import ensure_user
from portal.studies.models import Membership, Study
from tests.portal.conftest import Api
from tests.portal.furnishing import furnish, own_templates
from tests.portal.rules import rules
from tests.walks import walk_file

SECRET = "confidential"
RANKS = ["visitor", "outsider", "viewer", "editor", "owner"]  # the owner is also the administrator


def views(patterns):
    for pattern in patterns:
        yield from views(pattern.url_patterns) if isinstance(pattern, URLResolver) else [pattern]


def methods_of(view):
    """A page is one route, whatever the method. A REST address is one for each."""
    return {method.upper() for method in getattr(view, "actions", {}) if method != "head"}


def test_every_route_has_a_rule():
    ruled = {no_such_address: set()}
    for _, method, address, _ in rules({}):
        ruled.setdefault(resolve(address.partition("?")[0]).func, set()).add(method)

    unruled = [
        f"{pattern.pattern} {sorted(methods_of(view) - ruled.get(view, set()))}"
        for pattern in views(get_resolver().url_patterns)
        if (view := pattern.callback) not in ruled or methods_of(view) - ruled[view]
    ]

    assert not unruled


def send(client, method, address, body=None, attached=None):
    if attached:
        body = body | {field: SimpleUploadedFile(*file) for field, file in attached.items()}
    form = {} if method == "GET" else {"format": "multipart" if attached else "json"}
    return getattr(client, method.lower())(address, body, **form)


@pytest.fixture
def ids(api, run_jobs):
    def upload(study, walks, **fields):
        api.upload(Study(pk=study), walks, **fields)

    ids = furnish(lambda *call: send(api, *call), upload, run_jobs, SECRET)
    for role in ("viewer", "editor"):
        member = Membership.objects.create(study_id=ids["study"], user=ensure_user(role), role=role)
    return ids | {
        "member": member.pk,
        "user": ensure_user("outsider").pk,
        "token": api.post("tokens/", {}).json()["id"],
        "member_recording": api.get(f"clusters/{ids['cluster']}/").json()["recordings"][0],
    }


def test_each_address_admits_just_those_whom_its_rule_names(api, ids, monkeypatch):
    clients = {"visitor": APIClient(), "owner": api}
    clients |= {name: Api(ensure_user(name)) for name in ("outsider", "viewer", "editor")}
    templates = own_templates(api.get(f"studies/{ids['study']}/cycles/").content)
    attachments = {"walk": walk_file(), "templates": templates}
    monkeypatch.setattr(files, "remove", lambda name: None)  # rows are rolled back; files cannot be
    cookies = {name: deepcopy(client.cookies) for name, client in clients.items()}
    wrong = []

    for lowest, method, address, body in rules(ids):
        attached = body and "file" in body and {"file": ("a.npz", attachments[body.pop("file")])}
        for rank, name in enumerate(RANKS[: max(RANKS.index(lowest), RANKS.index("editor")) + 1]):
            with transaction.atomic():
                response = send(clients[name], method, address, body, attached)
                clients[name].cookies = deepcopy(cookies[name])  # signing out drops them
                transaction.set_rollback(True)
            to_login = response.status_code == 302 and "?next=" in response.url
            admitted = response.status_code < 400 and not to_login
            leaks = rank < RANKS.index("viewer") and tells_of_the_study(response)
            if admitted != (rank >= RANKS.index(lowest)) or leaks or response.status_code >= 500:
                wrong.append((name, method, address, response.status_code, response.content[:200]))

    assert not wrong


def tells_of_the_study(response):
    is_list = response.get("Content-Type") == "application/json" and "count" in response.json()
    has_rows = is_list and any(
        "study" in row or "recording" in row for row in response.json()["results"]
    )
    return has_rows or SECRET.encode() in response.content


def test_a_missing_last_slash_is_refused_and_not_redirected(api):
    assert "slash" in api.post("studies", {"name": "New"}).json()["detail"]


def test_stored_files_have_no_address(api, imported, settings):
    imported({"walk.npz": walk_file()})
    stored = next(settings.MEDIA_ROOT.glob("studies/*/originals/*")).relative_to(
        settings.MEDIA_ROOT
    )

    for prefix in (settings.MEDIA_URL, settings.STATIC_URL, "/"):
        assert api.get(prefix + stored.as_posix()).status_code == 404
