import json
import zipfile
from datetime import date, timedelta
from io import BytesIO

import numpy as np
from django.test import Client

from portal.recordings.models import Recording
from portal.studies.models import ApiToken, Membership, Walker
from tests.walks import walk_file, walk_files


def test_a_token_is_shown_once_stored_hashed_and_revocable(api):
    token = api.post("tokens/", {"name": "A script"}).json()
    script = Client(headers={"Authorization": f"Token {token['key']}"})
    assert script.get("/api/v1/studies/").status_code == 200
    assert token["key"] not in repr([api.results("tokens/"), list(ApiToken.objects.values())])

    api.delete(f"tokens/{token['id']}/")

    assert script.get("/api/v1/studies/").status_code == 401


def test_nobody_sees_or_revokes_anothers_token(api, api_as):
    [token] = api.results("tokens/")

    assert api_as("editor").delete(f"tokens/{token['id']}/").status_code == 404


def test_an_administrator_adds_a_user_who_signs_in_by_link(api, api_as):
    assert api_as("editor").post("users/", {"username": "new"}).status_code == 403
    link = api.post("users/", {"username": "new"}).json()["link"]
    browser, password = Client(), "a long enough phrase"

    browser.post(browser.get(link).url, {"new_password1": password, "new_password2": password})

    assert browser.get("/api/v1/studies/").json()["count"] == 0
    assert api.post("users/", {"username": "new"}).status_code == 400


def test_a_blocked_user_loses_session_and_token(api, api_as):
    editor = api_as("editor")

    api.patch(f"users/{editor.user.pk}/", {"is_active": False})

    assert (editor.get("studies/").status_code, editor.get("/").status_code) == (401, 302)
    assert api.patch(f"users/{api.user.pk}/", {"is_staff": False}).status_code == 400


def test_only_owners_manage_members_and_one_always_remains(api, api_as, study):
    editor, outsider = api_as("editor"), api_as("outsider")
    invitation = {"study": study.pk, "user": "outsider", "role": "viewer"}
    assert editor.post("members/", invitation).status_code == 403

    api.post("members/", invitation)

    assert outsider.get(f"studies/{study.pk}/").status_code == 200
    own = Membership.objects.get(user=api.user)
    assert api.delete(f"members/{own.pk}/").status_code == 400
    assert api.post("members/", {**invitation, "user": "owner"}).status_code == 400
    assert Membership.objects.get(user=api.user).role == "owner"


def test_guessing_passwords_is_locked_out(api):
    api.user.set_password("the right one")
    api.user.save()

    def sign_in(password):
        return Client().post("/login/", {"username": "owner", "password": password}).status_code

    assert sign_in("the right one") == 302
    assert [sign_in("wrong") for _ in range(10)] == [200] * 9 + [429]
    assert sign_in("the right one") == 429


def test_requests_past_the_rate_are_refused(api, monkeypatch):
    monkeypatch.setattr(
        "rest_framework.throttling.UserRateThrottle.THROTTLE_RATES", {"user": "2/m"}
    )

    assert [api.get("studies/").status_code for _ in range(3)] == [200, 200, 429]


def test_only_the_owner_is_reminded_of_a_near_end_date(api, api_as, study):
    def reminded(client):
        return b"The end date of A study" in client.get("/").content

    api.patch(f"studies/{study.pk}/", {"ends_on": date.today() + timedelta(days=60)})
    assert not reminded(api)
    api.patch(f"studies/{study.pk}/", {"ends_on": date.today() + timedelta(days=20)})
    assert (reminded(api), reminded(api_as("editor"))) == (True, False)


def test_the_audit_log_tells_the_owner_who_did_what(api, api_as, imported):
    imported(walk_files(3, 2))
    viewer, recording = api_as("viewer"), Recording.objects.first().pk

    viewer.get(f"recordings/{recording}/gait/")
    viewer.post("searches/", {"recording": recording})
    viewer.post("traces/", {"recording": recording})
    viewer.get(f"recordings/{recording}/export/")
    api.delete(f"recordings/{recording}/")

    log = api.results("audit/")
    assert [(entry["username"], entry["action"]) for entry in reversed(log)] == [
        *(("viewer", action) for action in ("viewed", "searched", "traced", "exported")),
        ("owner", "erased"),
    ]
    assert "walker-" not in repr(log)
    assert viewer.results("audit/") == []


def test_a_walkers_export_holds_all_of_theirs_and_nothing_of_anothers(api, study, imported):
    imported(walk_files(3, 2))
    walker = Walker.objects.get(label="walker-01")
    api.patch(f"walkers/{walker.pk}/", {"consent_reference": "Form 12"})

    archive = zipfile.ZipFile(BytesIO(api.get(f"walkers/{walker.pk}/export/").content))

    facts, names = json.loads(archive.read("walker.json")), archive.namelist()
    ids = [recording["id"] for recording in facts["recordings"]]
    assert (facts["consent"]["reference"], len(ids), len(facts["clusters"])) == ("Form 12", 2, 2)
    originals = {archive.read(name) for name in names if name.startswith("originals/")}
    assert originals == {walk_file(1, 0), walk_file(1, 1)}
    [templates] = [name for name in names if name.startswith("templates/")]
    assert np.load(archive.open(templates))["ids"].tolist() == ids
    assert {f"{part}/{pk}.npz" for part in ("recordings", "cycles") for pk in ids} <= set(names)
