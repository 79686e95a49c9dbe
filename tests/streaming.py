"""Senders, viewers and a network that can be cut, for tests and measurements of live frames."""

import asyncio
import socket
import threading
import time
from contextlib import suppress
from uuid import uuid4

import orjson
from websockets.exceptions import ConnectionClosed
from websockets.sync.client import connect

from gait_core.sensors.protocol import Hello
from gait_core.sensors.sender import Sender, socket_url


def open_socket(url, study, name, token=None, **options):
    headers = options.pop("headers", {}) | ({"Authorization": f"Token {token}"} if token else {})
    address = socket_url(url, study).replace("/stream/", f"/{name}/")
    return connect(address, additional_headers=headers, proxy=None, **{"max_queue": None} | options)


def token_of(client):
    return client.headers["Authorization"].split()[1]


def send_feed(url, study, token, feed, say=lambda text: None, **labels):
    """What `gait-portal stream` does, in this process."""
    hello = Hello(uuid4(), feed.layout, **{"capture": True, **labels})
    sender = Sender(socket_url(url, study), token, hello, say)
    asyncio.run(sender.send(feed.frames))
    return sender


def first_message(socket, condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition(message := orjson.loads(socket.recv(deadline - time.monotonic()))):
        pass
    return message


def accepted_matches(message):
    bodies = message["bodies"] if message["type"] == "status" else []
    return [match for body in bodies for match in body["matches"] if match["accepted"]]


def closing_of(socket):
    """The code and the reason with which the portal closes a socket."""
    try:
        first_message(socket, lambda message: False)
    except ConnectionClosed as closed:
        return closed.rcvd.code, closed.rcvd.reason


class Relay:
    """Carries connections to a local port. `cut` loses what is sent, then breaks them."""

    def __init__(self, port):
        self.port, self.is_up, self.ends = port, True, []
        self.listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self, seconds):
        self.is_up = False
        time.sleep(seconds)
        ends, self.ends = self.ends, []
        for end in ends:
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
            end.close()
        self.is_up = True

    def close(self):
        self.listener.close()
        self.cut(0)

    def _accept(self):
        while self.listener.fileno() >= 0:
            with suppress(OSError):
                near, _ = self.listener.accept()
                with near.dup() as held:  # closes it if the port does not answer
                    near.close()
                    pair = socket.create_connection(("127.0.0.1", self.port)), held.dup()
                self.ends += pair
                for ends in (pair, pair[::-1]):
                    threading.Thread(target=self._carry, args=ends, daemon=True).start()

    def _carry(self, source, target):
        with suppress(OSError):
            while data := source.recv(1 << 16):
                if self.is_up:
                    target.sendall(data)
        with suppress(OSError):
            target.shutdown(socket.SHUT_RDWR)
