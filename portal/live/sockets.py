"""What the two sockets share.

They are plain ASGI on Channels' routing and layer. Its consumers visit a shared thread for every
message, so one slow query would hold up every sensor's frames.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Coroutine, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, NoReturn

from channels.layers import get_channel_layer
from django.core.exceptions import ObjectDoesNotExist
from django.db import connection

from gait_core.sensors.protocol import FORBIDDEN, Refusal
from portal.live.admission import admit
from portal.studies.models import Role, Study

logger = logging.getLogger(__name__)
RECHECK_S = 3
NORMAL, TRY_AGAIN = 1000, 1011  # close codes
_CHECKING = ThreadPoolExecutor(2, "live-admission")
Loop = Coroutine[Any, Any, None]


class Disconnected(Exception):
    pass


async def off_loop(threads: ThreadPoolExecutor, work: Callable[..., Any], *arguments: Any) -> Any:
    def run() -> Any:
        try:
            return work(*arguments)
        finally:
            if connection.vendor != "sqlite":  # which has no pool, and is dear to open again
                connection.close()

    return await asyncio.get_running_loop().run_in_executor(threads, run)


async def refuse(scope: Any, receive: Any, send: Any) -> None:
    """Closing before accepting answers the handshake with 403."""
    await receive()
    await send({"type": "websocket.close"})


async def until_one_ends(*loops: Loop) -> None:
    tasks = [asyncio.create_task(loop) for loop in loops]
    try:
        ended, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        ended.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)


class Mailbox:
    """Keeps only the newest message on each subject, so a slow reader holds up nobody."""

    def __init__(self) -> None:
        self._messages: dict[Hashable, Any] = {}
        self._filled = asyncio.Event()

    def put(self, subject: Hashable, message: Any) -> None:
        self._messages[subject] = message
        self._filled.set()

    async def deliver(self, send: Callable[[Any], Awaitable[None]]) -> NoReturn:
        while True:
            await self._filled.wait()
            self._filled.clear()
            for subject in list(self._messages):
                await send(self._messages.pop(subject))


class StudySocket:
    """Open to those who have `role` in the study, for as long as they have it."""

    role: Role

    def __init__(self, scope: Any, receive: Any, send: Any, study: Study, user: Any) -> None:
        self._scope, self._receive, self._send = scope, receive, send
        self.study, self.user = study, user
        self.layer: Any = get_channel_layer()
        self.group = f"live.{study.key}"

    @classmethod
    async def serve(cls, scope: Any, receive: Any, send: Any) -> None:
        if not (admitted := await off_loop(_CHECKING, admit, scope, cls.role)):
            return await refuse(scope, receive, send)
        await receive()
        with suppress(Disconnected):
            await cls(scope, receive, send, *admitted)._hold()

    async def converse(self) -> None:
        raise NotImplementedError

    async def receive(self) -> str | None:
        """The next message's text, or None if it is binary."""
        event = await self._receive()
        if event["type"] == "websocket.disconnect":
            raise Disconnected
        return event.get("text")

    async def send(self, text: str) -> None:
        await self._emit("send", text=text)

    async def _hold(self) -> None:
        await self._emit("accept")
        code, reason = NORMAL, ""
        try:
            await until_one_ends(self.converse(), self._keep_checking())
        except Refusal as refusal:
            code, reason = refusal.code, str(refusal)
        except ObjectDoesNotExist:
            code, reason = FORBIDDEN, "The study or the stream is gone."
        except OSError as error:
            logger.warning("A live socket failed: %s", error)
            code, reason = TRY_AGAIN, f"The server cannot store or pass on frames: {error.strerror}"
        await self._emit("close", code=code, reason=reason.encode()[:123].decode(errors="ignore"))

    async def _keep_checking(self) -> None:
        while True:
            await asyncio.sleep(RECHECK_S)
            if not await off_loop(_CHECKING, admit, self._scope, self.role):
                raise Refusal("You no longer have access to this study.", FORBIDDEN)

    async def _emit(self, kind: str, **fields: Any) -> None:
        try:
            await self._send({"type": f"websocket.{kind}", **fields})
        except (OSError, RuntimeError) as error:  # the latter, once the server itself has closed it
            raise Disconnected from error
