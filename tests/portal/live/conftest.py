"""The web application on a real socket, in a thread, so that tests share its database."""

import math
import socket
import threading
from contextlib import ExitStack
from uuid import uuid4

import pytest
import uvicorn

from gait_core.sensors import protocol, replay
from gait_core.synthetic import SyntheticWalker
from portal.live import receiving, sockets
from portal.management.web import SERVER_OPTIONS
from portal.studies.accounts import issue_token
from tests.streaming import first_message, open_socket


@pytest.fixture
def url(transactional_db, monkeypatch):
    monkeypatch.setattr(receiving, "CHUNK_S", 0.05)
    monkeypatch.setattr(receiving, "FOLLOW_S", 0.01)
    monkeypatch.setattr(sockets, "RECHECK_S", 0.1)
    options = SERVER_OPTIONS | {"app": "portal.asgi:application", "factory": False}
    server = uvicorn.Server(uvicorn.Config(**options))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        (serving := threading.Thread(target=server.run, args=[[listener]])).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        serving.join()


@pytest.fixture
def connect(url, api, study):
    """`connect("watch")` or `connect("stream")` is a socket of the study's owner."""
    token = issue_token(api.user)[1]
    with ExitStack() as opened:
        yield lambda name, token=token, **options: opened.enter_context(
            open_socket(url, study.pk, name, token, **options)
        )


class Sensor:
    """A sender whose every step is the test's. Its walkers are all in view from the start."""

    def __init__(self, connect, walkers=(0,), duration_s=6, **labels):
        self.walks = [SyntheticWalker.random(one).walk(duration_s, seed=77) for one in walkers]
        [feed] = replay(self.walks, math.inf)
        self.frames, self.connect = list(feed.frames), connect
        self.hello = protocol.Hello(uuid4(), feed.layout, **{"capture": True, **labels})
        self.resume()

    def resume(self):
        self.socket = self.connect("stream")
        self.socket.send(protocol.encode_hello(self.hello))
        ready = first_message(self.socket, bool)
        self.id, self.next = ready["stream"], ready["next"]

    def send(self, until=None):
        """Send up to a frame, and wait for the acknowledgement."""
        for frame in self.frames[self.next : until]:
            self.socket.send(protocol.encode_frame(self.next, frame))
            self.next += 1
        first_message(self.socket, lambda message: message["next"] >= self.next)

    def end(self):
        self.send()
        self.socket.send(protocol.encode("end"))
        first_message(self.socket, lambda message: message["type"] == "ended")


@pytest.fixture
def sensor(connect):
    return lambda **options: Sensor(connect, **options)
