"""Who gets a socket, and what closes one."""

import asyncio
from contextlib import suppress
from uuid import uuid4

import orjson
import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus

from gait_core.sensors import protocol
from portal.capture import storing
from portal.live import receiving, routing
from portal.live.sockets import Mailbox
from portal.studies.accounts import issue_token
from portal.studies.models import ApiToken, Membership
from tests.streaming import closing_of, first_message, open_socket

RANKS = ["visitor", "outsider", "viewer", "editor"]
RULES = {"watch": "viewer", "stream": "editor"}
HELLO = {"type": "hello", "version": 1, "key": str(uuid4()), "skeleton": "kinect-v2", "fps": 30}
BODY = {"id": "1", "positions": [[0.1, 0.2, 3]] * 25}


def frame(number=0, **changes):
    return {"type": "frame", "number": number, "time_s": number / 30, "bodies": [BODY], **changes}


def is_admitted(connect, name, **credentials):
    try:
        connect(name, **{"token": None, **credentials})
    except InvalidStatus as refusal:
        assert refusal.response.status_code == 403  # noqa: PT017
        return False
    return True


def cookie_of(client):
    return {"Cookie": client.cookies.output(attrs=[], header="", sep=";").strip()}


def test_every_socket_has_a_rule():
    routes = {str(route.pattern) for route in routing.sockets.inner.routes}

    assert routes == {"", *(f"{routing.STUDY}/{name}/$" for name in RULES)}


def test_each_socket_admits_just_those_whom_its_rule_names(connect, url, api_as):
    ways = {"visitor": [{}, {"origin": url}, {"token": "made-up"}]}
    for rank in RANKS[1:]:
        client = api_as(rank)
        token = issue_token(client.user)[1]
        ways[rank] = [{"token": token}, {"origin": url, "headers": cookie_of(client)}]

    for name, lowest in RULES.items():
        for rank in RANKS:
            admitted = {is_admitted(connect, name, **way) for way in ways[rank]}
            assert admitted == {RANKS.index(rank) >= RANKS.index(lowest)}, (name, rank)
    assert not is_admitted(connect, "other", **ways["editor"][0])


def test_a_session_counts_only_from_the_portals_own_pages(connect, api):
    for origin in (None, "null", "http://127.0.0.1:1", "https://elsewhere.example"):
        assert not is_admitted(connect, "watch", origin=origin, headers=cookie_of(api))


@pytest.mark.parametrize("name", RULES)
@pytest.mark.parametrize("loss", ["token", "membership", "session", "study"])
def test_an_open_socket_goes_with_the_access(connect, url, api, study, name, loss):
    by_session = {"token": None, "origin": url, "headers": cookie_of(api)}
    socket = connect(name, **by_session if loss == "session" else {})

    {
        "token": ApiToken.objects.all().delete,
        "membership": Membership.objects.all().delete,
        "session": api.logout,
        "study": lambda: api.delete(f"studies/{study.pk}/"),
    }[loss]()

    assert closing_of(socket)[0] == protocol.FORBIDDEN


def test_a_viewer_hears_nothing_of_another_study(connect, url, api, sensor):
    other = api.post("studies/", {"name": "Other"}).json()["id"]
    with open_socket(url, other, "watch", issue_token(api.user)[1]) as elsewhere:
        viewer, sending = connect("watch"), sensor()
        first_message(viewer, lambda message: message["type"] == "status")
        sending.send(30)

        assert first_message(viewer, lambda message: message["type"] == "frame")["bodies"]
        with pytest.raises(TimeoutError):
            elsewhere.recv(0.2)


BAD = [
    ([b"\0"], protocol.MALFORMED, "text"),
    (["{"], protocol.MALFORMED, "Bad message"),
    ([frame()], protocol.MALFORMED, "come first"),
    ([HELLO | {"version": 2}], protocol.MALFORMED, "version 1"),
    ([HELLO | {"skeleton": "kinect-v9"}], protocol.MALFORMED, "kinect-v9"),
    ([HELLO | {"walker": "a\0"}], protocol.MALFORMED, "printable"),
    ([HELLO, frame(bodies=[BODY | {"positions": [[1, 2, 3]]}])], protocol.MALFORMED, "25 lists"),
    ([HELLO, frame(bodies=[BODY | {"id": id} for id in "1234567"])], protocol.MALFORMED, "6 bod"),
    ([HELLO, frame(5), frame(5)], protocol.MALFORMED, "must grow"),
    ([HELLO, HELLO | {"fps": 15}], protocol.MALFORMED, "frame or end"),
    ([HELLO, frame(image="x" * protocol.MESSAGE_BYTES)], protocol.TOO_LARGE, "256 KB"),
    ([HELLO, *(frame(n, bodies=[]) for n in range(1100))], protocol.TOO_FREQUENT, "Too many"),
]


def test_a_bad_message_closes_only_its_own_socket_with_a_reason(connect, sensor, monkeypatch):
    healthy = sensor()
    monkeypatch.setattr(receiving, "CHUNK_S", 60)

    for messages, code, words in BAD:
        socket = connect("stream")
        with suppress(ConnectionClosed):
            for message in messages:
                socket.send(orjson.dumps(message).decode() if type(message) is dict else message)
        closed_with, reason = closing_of(socket)
        assert (closed_with, words in reason) == (code, True), reason

    healthy.socket.send(protocol.encode("end"))
    assert first_message(healthy.socket, lambda message: message["type"] == "ended")


def test_frames_that_cannot_be_written_are_not_acknowledged(sensor, monkeypatch):
    def fail(*_):
        raise OSError(28, "No space left on device")

    sending = sensor()
    sending.send(30)
    monkeypatch.setattr(storing, "append_chunk", fail)

    sending.socket.send(protocol.encode_frame(30, sending.frames[30]))

    code, reason = closing_of(sending.socket)
    assert (code, "No space" in reason) == (1011, True)
    sending.resume()
    assert sending.next == 30


@pytest.mark.asyncio
async def test_a_slow_viewer_gets_only_the_newest_of_each_subject():
    mailbox, delivered = Mailbox(), asyncio.Queue(1)
    delivering = asyncio.create_task(mailbox.deliver(delivered.put))

    for number in range(100):
        mailbox.put("frame", number)
        if number == 50:
            mailbox.put("status", "a match")
        await asyncio.sleep(0)

    assert {await delivered.get() for _ in range(4)} == {0, 1, 99, "a match"}
    delivering.cancel()
