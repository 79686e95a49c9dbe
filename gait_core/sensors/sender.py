"""Send a feed to a portal, keeping each frame until the portal says that it is safe."""

import asyncio
import math
import threading
from collections import deque
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from itertools import islice
from typing import Any
from urllib.parse import urlsplit

import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import ConnectionClosed, InvalidStatus, WebSocketException
from websockets.uri import parse_uri

from gait_core.errors import GaitError
from gait_core.sensors import protocol
from gait_core.sensors.feed import Frame
from gait_core.sensors.protocol import Hello

BUFFER_FRAMES = 54_000  # half an hour of a Kinect; with more unsent, the source has to wait
RETRY_S = 0.5
PATIENCE_S = 5  # for the answer to a ping
REFUSED = "The portal refused. Check the token, the study's id, and that you are an editor in it."


def socket_url(portal_url: str, study: int) -> str:
    try:
        parts = urlsplit(portal_url)
        scheme = parts.scheme.replace("http", "ws")
        parse_uri(url := f"{scheme}://{parts.netloc}/{protocol.SENDER_PATH.format(study=study)}")
    except ValueError, WebSocketException:
        advice = "Give the portal's address as a browser shows it: http://127.0.0.1:8000"
        raise GaitError(advice) from None
    return url


class Sender:
    def __init__(
        self, url: str, token: str, hello: Hello, say: Callable[[str], object] = print
    ) -> None:
        self.url, self.token, self.hello, self.say = url, token, hello, say
        self.stop = threading.Event()  # ends the reading; what was read is still sent
        self.acknowledged = 0  # frames, and so the number of the first one in the buffer
        self._buffer: deque[str] = deque()
        self._room = threading.Semaphore(BUFFER_FRAMES)
        self._changed = asyncio.Event()
        self._is_read = self._was_connected = False
        self._is_capturing: bool | None = None

    async def send(self, frames: Generator[Frame]) -> bool:
        """Returns whether it ran out unstopped. If the source fails, what it gave is sent first."""
        loop = asyncio.get_running_loop()
        reading = loop.run_in_executor(None, self._read, frames, loop)
        reading.add_done_callback(lambda _: self._finish())
        try:
            await self._changed.wait()
            if self._is_read and not self._buffer:  # such as a sensor that does not open
                await reading
            await self._deliver()
            return not self.stop.is_set()
        finally:
            self.stop.set()
            self._room.release()
            await reading

    def _read(self, frames: Generator[Frame], loop: asyncio.AbstractEventLoop) -> None:
        """All in one thread, as a device's SDK may demand."""
        number, last_s = 0, -math.inf
        with closing(frames):
            for frame in frames:
                self._room.acquire()
                if self.stop.is_set():
                    return
                if frame.time_s < last_s:
                    raise GaitError("The sensor's clock has restarted. Start the stream again.")
                if frame.time_s == last_s:  # the same frame, polled twice
                    self._room.release()
                    continue
                loop.call_soon_threadsafe(self._keep, protocol.encode_frame(number, frame))
                number, last_s = number + 1, frame.time_s

    def _keep(self, message: str) -> None:
        self._buffer.append(message)
        self._changed.set()

    def _finish(self) -> None:
        self._is_read = True
        self._changed.set()

    async def _deliver(self) -> None:
        while True:
            try:
                async with connect(
                    self.url,
                    additional_headers={"Authorization": f"Token {self.token}"},
                    compression=None,
                    ping_interval=PATIENCE_S,
                    ping_timeout=PATIENCE_S,
                    close_timeout=1,
                ) as socket:
                    return await self._converse(socket)
            except (OSError, EOFError, WebSocketException) as error:
                self._raise_if_final(error)
                if self._is_capturing is not None:
                    self.say(f"The portal is lost ({error}). Keeping the frames until it is back.")
                    self._is_capturing = None
            await asyncio.sleep(RETRY_S)

    def _raise_if_final(self, error: Exception) -> None:
        if isinstance(error, ConnectionClosed) and error.rcvd and error.rcvd.code >= 4000:
            raise GaitError(f"The portal closed the stream. {error.rcvd.reason}") from error
        if isinstance(error, InvalidStatus) and error.response.status_code == 403:
            raise GaitError(REFUSED) from error
        if not self._was_connected:
            raise GaitError(f"No portal answers at {urlsplit(self.url).netloc}: {error}") from error

    async def _converse(self, socket: ClientConnection) -> None:
        self._was_connected = True
        await socket.send(protocol.encode_hello(self.hello))
        self._heed(orjson.loads(await socket.recv()))
        writing = asyncio.create_task(self._write(socket))
        try:
            while (message := orjson.loads(await socket.recv()))["type"] != "ended":
                self._heed(message)
        finally:
            writing.cancel()
        self._heed(message)

    async def _write(self, socket: ClientConnection) -> None:
        sent = self.acknowledged
        with suppress(ConnectionClosed):  # which the reading side meets too
            while not self._is_read or sent < self.acknowledged + len(self._buffer):
                self._changed.clear()
                sent = max(sent, self.acknowledged)
                due = list(islice(self._buffer, sent - self.acknowledged, protocol.WINDOW_FRAMES))
                for message in due:
                    await socket.send(message)
                sent += len(due)
                if not due:
                    await self._changed.wait()
            await socket.send(protocol.encode("end"))

    def _heed(self, message: dict[str, Any]) -> None:
        while self.acknowledged < message["next"] and self._buffer:
            self._buffer.popleft()
            self._room.release()
            self.acknowledged += 1
        self._changed.set()
        if message["capturing"] != self._is_capturing:
            self._is_capturing = message["capturing"]
            preview = "Showing only: nothing is stored until capture is started on the Live page."
            self.say("Capturing." if self._is_capturing else preview)
