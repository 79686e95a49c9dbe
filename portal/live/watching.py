"""A viewer's socket: all that the study's sensors see."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from gait_core.sensors.protocol import Refusal
from portal.live.sockets import Mailbox, StudySocket, off_loop, until_one_ends
from portal.studies.models import AuditEntry, Role
from portal.studies.services import audit

REJOIN_S = 3600  # the in-memory layer forgets a group's members after a day
_AUDITING = ThreadPoolExecutor(1, "live-audit")


class ViewerSocket(StudySocket):
    role = Role.VIEWER

    async def converse(self) -> None:
        await off_loop(_AUDITING, audit, self.user, AuditEntry.Action.VIEWED, self.study)
        channel, mailbox = await self.layer.new_channel(), Mailbox()
        try:
            await until_one_ends(
                self._stay_in_group(channel),
                self._collect(channel, mailbox),
                mailbox.deliver(self.send),
                self._hear_nothing(),
            )
        finally:
            await self.layer.group_discard(self.group, channel)

    async def _stay_in_group(self, channel: str) -> None:
        while True:
            await self.layer.group_add(self.group, channel)
            await asyncio.sleep(REJOIN_S)

    async def _collect(self, channel: str, mailbox: Mailbox) -> None:
        while True:
            message = await self.layer.receive(channel)
            mailbox.put(message["subject"], message["text"])

    async def _hear_nothing(self) -> None:
        await self.receive()
        raise Refusal("A viewer's socket takes no messages.")
