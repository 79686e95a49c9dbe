"""A study that has one of everything, for tests that visit every address."""

import math
from io import BytesIO
from uuid import uuid4

import numpy as np

from gait_core.sensors import protocol, replay
from gait_core.synthetic import SyntheticWalker
from tests.streaming import send_feed, token_of
from tests.walks import walk_files


def own_templates(cycles_npz):
    cycles = np.load(BytesIO(cycles_npz))
    templates = cycles["positions"][:, 0, :20].reshape(len(cycles["start"]), -1)
    np.savez(data := BytesIO(), templates=templates)
    return data.getvalue()


def store_feed(study, feed, **labels):
    """What a sender's socket does, without one."""
    from portal.capture.storing import open_stream, store_frames
    from portal.studies.models import Study

    study = Study.objects.get(pk=study)
    stream = open_stream(study, None, protocol.Hello(uuid4(), feed.layout, capture=True, **labels))
    store_frames(study, stream.pk, feed.layout, dict(enumerate(feed.frames)))


def furnish(api, upload, settle, text, stream=store_feed):
    """Fill a new study, with `text` in every name, and return an id for each kind of thing.

    `api(method, path, body=None, files=None)` gives a response, `upload(study, files, **fields)`
    imports, and `settle()` waits for all jobs.
    """

    def create(path, body, files=None):
        response = api("POST", path, body, files)
        assert response.status_code < 300, (path, response.content)
        return response.json()

    def listed(path):
        return [row["id"] for row in api("GET", f"{path}?study={study}").json()["results"]]

    study = create("studies/", {"name": text, "basis": "consent", "basis_note": text})["id"]
    walks = {
        path.replace("walker-", text).replace(".npz", f"{text}.npz"): data
        for path, data in walk_files(6, 3).items()
    }
    labels = {"site": text, "sensor": text, "tag": text, "recorded_at": "2026-05-06T07:08:09Z"}
    upload(study, walks | {f"{text}.bvh": b""}, **labels)
    settle()
    ours = {"study": study}
    templates = {"file": ("own.npz", own_templates(api("GET", f"studies/{study}/cycles/").content))}
    mapping = {"name": text, "joints": [text], "mapping": {"pelvis": [text]}}
    ids = {
        **ours,
        "own": create("own-methods/", {**ours, "name": text[:60]}, templates)["id"],
        "mapping": create("mappings/", ours | mapping)["id"],
        "model": create("models/", {**ours, "method": "bone-lengths"})["id"],
        "extraction": create("extractions/", {**ours, "method": "bone-lengths"})["id"],
        "evaluation": create("evaluations/", {**ours, "methods": ["mmc", text[:60]]})["id"],
    }
    api("GET", f"studies/{study}/map/")
    stream(
        study, *replay([SyntheticWalker().walk(1)], math.inf), sensor=text, site=text, walker=text
    )
    settle()
    for name in ("site", "file", "job", "member", "stream", "track"):
        ids[name] = listed(f"{name}s/")[-1]
    for name in ("recording", "walker", "cluster"):
        ids[name], ids[f"other_{name}"] = listed(f"{name}s/")[:2]
    api("PATCH", f"clusters/{ids['cluster']}/", {"name": text})
    api("PATCH", f"sites/{ids['site']}/", {"latitude": 49.2, "longitude": 16.6})
    return ids


def furnish_portal(portal, text):
    """The same, on a running portal."""

    def api(method, path, body=None, files=None):
        return portal.api.request(method, path, files=files, **{"data" if files else "json": body})

    def stream(study, feed, **labels):
        send_feed(portal.url, study, token_of(portal.api), feed, **labels)

    return furnish(api, portal.upload, portal.settle, text, stream)
