"""A sender's socket. Its frames are shown at once, followed in a thread, and stored each second."""

import asyncio
import time
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Any

from gait_core.sensors import protocol
from gait_core.sensors.feed import Frame
from gait_core.sensors.protocol import Refusal, encode
from portal.capture.models import Stream, Track
from portal.capture.services import finish_tracks
from portal.capture.storing import open_stream, store_frames
from portal.live.sockets import Disconnected, Mailbox, StudySocket, off_loop, until_one_ends
from portal.studies.models import Role

HELLO_S = 30
CHUNK_S = 1.0
FOLLOW_S = 0.12
SHOW_S = 0.008  # viewers get only some of a quicker source's frames
_STORING = ThreadPoolExecutor(4, "live-storing")
_FOLLOWING = ThreadPoolExecutor(1, "live-following")  # more would only fight over the interpreter


class SenderSocket(StudySocket):
    role = Role.EDITOR

    def __init__(self, *arguments: Any) -> None:
        super().__init__(*arguments)
        self.unstored: dict[int, Frame] = {}
        self.unfollowed: deque[Frame] = deque(maxlen=5 * protocol.WINDOW_FRAMES)
        self.has_ended = asyncio.Event()
        self.outbox = Mailbox()
        self.fps: float | None = None
        self.sightings: dict[str, Any] = {}

    async def converse(self) -> None:
        try:
            message = protocol.decode(await asyncio.wait_for(self.receive(), HELLO_S))
        except TimeoutError:
            raise Refusal(f"No hello came within {HELLO_S} seconds.") from None
        self.stream, self.tracks = await off_loop(_STORING, self._open, message)
        try:
            await self._acknowledge("ready")
            await until_one_ends(
                self._take_frames(),
                self._keep_storing(),
                self._keep_following(),
                self.outbox.deliver(self._broadcast),
            )
        except Disconnected:
            await self._store(dict(self.unstored))  # its sender may not be one that resumes
            raise
        finally:
            await self._broadcast(self._event("status", encode("gone", stream=self.stream.pk)))

    def _open(self, message: dict[str, Any]) -> tuple[Stream, dict[str, Track]]:
        from portal.live.scene import Scene  # the methods are slow to import

        hello = protocol.decode_hello(message)
        self.layout, self.skeleton = hello.layout, hello.layout.skeleton.to_json()
        stream = open_stream(self.study, self.user, hello)
        stream, tracks = store_frames(self.study, stream.pk, self.layout, {})
        self.scene = Scene(self.study, self.layout, tracks)
        return stream, tracks

    async def _take_frames(self) -> None:
        joints, last_number, last_s = len(self.layout.skeleton.joints), -1, -1e10
        while (message := protocol.decode(await self.receive()))["type"] != "end":
            number, frame = protocol.decode_frame(message, joints)
            if number <= last_number or frame.time_s <= last_s:
                raise Refusal("Bad frame: number and time_s must grow from each frame to the next.")
            if len(self.unstored) >= protocol.WINDOW_FRAMES:
                reason = f"Too many frames: wait for an ack after {protocol.WINDOW_FRAMES:,}."
                raise Refusal(reason, protocol.TOO_FREQUENT)
            last_number, last_s = number, frame.time_s
            self.unstored[number] = frame
            if number >= self.stream.next_frame:
                self._pass_on(number, frame)
            await asyncio.sleep(0)  # a backlog arrives all at once, and must let others in
        self.has_ended.set()
        await self.receive()
        raise Refusal("Nothing may follow the end.")

    def _pass_on(self, number: int, frame: Frame) -> None:
        if barred := self.stream.barred:
            frame = replace(frame, bodies=[body for body in frame.bodies if body.id not in barred])
        self.unfollowed.append(frame)
        shown = protocol.encode_frame(number, frame, stream=self.stream.pk)
        self.outbox.put("frame", self._event("frame", shown))

    async def _keep_storing(self) -> None:
        stored_at = time.monotonic()
        while True:
            with suppress(TimeoutError):
                due_s = stored_at + CHUNK_S - time.monotonic()
                await asyncio.wait_for(self.has_ended.wait(), max(due_s, CHUNK_S / 10))
            stored_at, is_last = time.monotonic(), self.has_ended.is_set()
            await self._store(dict(self.unstored))
            if is_last:
                await off_loop(_STORING, finish_tracks, self.stream)
                return await self._acknowledge("ended")
            await self._acknowledge("ack")

    async def _store(self, chunk: dict[int, Frame]) -> None:
        self.stream, self.tracks = await off_loop(
            _STORING, store_frames, self.study, self.stream.pk, self.layout, chunk
        )
        times_s = [self.unstored.pop(number).time_s for number in chunk]
        self.fps = (len(times_s) - 1) / (times_s[-1] - times_s[0]) if len(times_s) > 1 else 0

    async def _keep_following(self) -> None:
        while True:
            frames = [self.unfollowed.popleft() for _ in range(len(self.unfollowed))]
            sightings = await off_loop(_FOLLOWING, self.scene.follow, frames, self.stream.barred)
            if sightings != self.sightings:
                self.sightings = sightings
                self._show_status()
            await asyncio.sleep(FOLLOW_S)

    async def _acknowledge(self, kind: str) -> None:
        stream = self.stream
        self._show_status()
        await self.send(
            encode(kind, stream=stream.pk, next=stream.next_frame, capturing=stream.is_capturing)
        )

    def _show_status(self) -> None:
        stream = self.stream
        tracks = {
            body: {"track": track.pk, "walker": track.walker_label}
            for body, track in self.tracks.items()
        }
        status = encode(
            "status",
            stream=stream.pk,
            sensor=stream.sensor,
            site=str(stream.site or ""),
            walker=stream.walker_label,
            capturing=stream.is_capturing,
            fps=self.fps,
            dropped_frames=stream.dropped_frames,
            skeleton=self.skeleton,
            clean=self.layout.is_clean,
            bodies=[
                {"id": body, "track": None, "walker": "", **seen, **tracks.get(body, {})}
                for body, seen in self.sightings.items()
                if body not in stream.barred
            ],
        )
        self.outbox.put("status", self._event("status", status))

    def _event(self, subject: str, text: str) -> dict[str, str]:
        return {"type": "live", "subject": f"{subject} {self.stream.pk}", "text": text}

    async def _broadcast(self, event: dict[str, str]) -> None:
        await self.layer.group_send(self.group, event)
        await asyncio.sleep(SHOW_S)
