"""The web process, on a real socket."""

import threading
from concurrent.futures import ThreadPoolExecutor

import httpx

from portal.api import health


def in_view(monkeypatch, action):
    def no_workers():
        action()
        return []

    monkeypatch.setattr(health, "living_workers", no_workers)


def test_requests_in_turn_share_threads(url, monkeypatch):
    threads = set()
    in_view(monkeypatch, lambda: threads.add(threading.current_thread()))

    with httpx.Client(base_url=url) as client:
        statuses = {client.get("/api/v1/health/").status_code for _ in range(20)}

    assert statuses == {200}
    assert 0 < len(threads) < 10  # a request may come before the last has quite ended


def test_no_request_waits_for_another(url, monkeypatch):
    together = threading.Barrier(40, timeout=30)
    in_view(monkeypatch, together.wait)

    with httpx.Client(base_url=url, timeout=60) as client, ThreadPoolExecutor(40) as people:
        answers = list(people.map(client.get, ["/api/v1/health/"] * 40))

    assert {answer.status_code for answer in answers} == {200}


def test_static_files_need_no_login_and_may_be_cached_but_not_sniffed(url):
    found, missing = (httpx.get(f"{url}/static/css/{name}.css") for name in ("tokens", "none"))

    assert (found.status_code, missing.status_code) == (200, 404)
    assert found.headers["x-content-type-options"] == "nosniff"
    assert "no-store" not in found.headers["cache-control"]
