"""Lets a reply outlive its stream, so that a visitor can follow or stop it from another page.

The server that writes a reply and the one that a visitor calls next may differ. They exchange notes
through the working copies, which are encrypted, shared by all servers and kept out of the database.
"""

import asyncio
import time
from collections.abc import AsyncGenerator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any

from citewell.crypto.formats import RecordRef
from citewell.crypto.working_copies import WorkingCopies
from citewell.embeds.owned import place_in
from citewell.errors import NotFoundError
from citewell.store.database import Database
from citewell.store.tables import Conversation, Message, MessageTrace, now

UNFOLLOWED_SECONDS = 30
# A reply whose server reports no progress for this long was lost with that server.
_LOST_AFTER_SECONDS = 5
_LONGEST_REPLY = timedelta(hours=1)
_POLL_SECONDS = 0.25
_ATTACHED_POLL_SECONDS = 0.75  # While the stream that asked is open, notes are rare.

Note = Mapping[str, Any]


@dataclass(frozen=True)
class _Notes:
    """A reply's notes: `stop` and `follow` from its visitor, and `progress` from its server."""

    copies: WorkingCopies
    reply: RecordRef

    async def read(self, *names: str) -> list[Note]:
        places = [self._place(name) for name in names]
        found = await asyncio.to_thread(self.copies.get, places)
        return [found.get(place, {}) for place in places]

    async def write(self, name: str, **content: str) -> None:
        # The time is compared only with itself, so the servers' clocks need not agree.
        await asyncio.to_thread(self.copies.put, self._place(name), content | {"time": time.time()})

    def _place(self, name: str) -> RecordRef:
        return replace(self.reply, record_id=f"{self.reply.record_id}/{name}")


@dataclass(frozen=True)
class ReplyInProgress:
    conversation: Conversation
    reply_id: str
    task: asyncio.Task[None]
    pieces: Sequence[str]  # The text so far, which the task extends.
    disconnected: asyncio.Event


@dataclass(frozen=True)
class ResumableReplies:
    database: Database
    copies: WorkingCopies
    _supervisors: set[asyncio.Task[None]] = field(default_factory=set, init=False)

    def supervise(self, reply: ReplyInProgress) -> asyncio.Task[None]:
        """Starts a task that cancels the reply if it is stopped, deleted or abandoned."""
        supervisor = asyncio.create_task(self._supervise(reply))
        self._supervisors.add(supervisor)
        supervisor.add_done_callback(self._supervisors.discard)
        return supervisor

    async def drain(self, seconds: float) -> None:
        if self._supervisors:
            await asyncio.wait(self._supervisors, timeout=max(seconds, 0))

    async def stop(self, conversation: Conversation, reply: Message) -> None:
        await self._notes(conversation, reply.id).write("stop")

    async def follow(
        self, conversation: Conversation, reply: Message
    ) -> AsyncGenerator[str | Message, None]:
        """Yields the new text at each poll, then the stored reply once it has ended or is lost."""
        notes = self._notes(conversation, reply.id)
        heard: Note = {}
        sent, heard_at = 0, time.monotonic()
        while True:
            stored, has_ended = await asyncio.to_thread(self._stored, reply.id)
            if has_ended or time.monotonic() - heard_at > _LOST_AFTER_SECONDS:
                yield stored
                return
            await notes.write("follow")
            await asyncio.sleep(_POLL_SECONDS)
            (progress,) = await notes.read("progress")
            if progress and progress != heard:
                heard, heard_at = progress, time.monotonic()
            new = progress.get("text", "")[sent:]
            sent += len(new)
            yield new

    async def _supervise(self, reply: ReplyInProgress) -> None:
        notes = self._notes(reply.conversation, reply.reply_id)
        heard: Note = {}
        wanted_at = time.monotonic()
        try:
            while True:
                is_attached = not reply.disconnected.is_set()
                pause = _ATTACHED_POLL_SECONDS if is_attached else _POLL_SECONDS
                await asyncio.wait([reply.task], timeout=pause)
                if reply.task.done():
                    return
                stop, follow = await notes.read("stop", "follow")
                is_followed = bool(follow) and follow != heard
                if is_attached or is_followed:
                    wanted_at = time.monotonic()
                if stop or time.monotonic() - wanted_at > UNFOLLOWED_SECONDS:
                    return
                if not is_attached and await asyncio.to_thread(self._is_deleted, reply.reply_id):
                    return
                if is_followed:
                    heard = follow
                    await notes.write("progress", text="".join(reply.pieces))
        finally:
            reply.task.cancel()
            await asyncio.wait([reply.task])
            if heard:  # The conversation may have been deleted meanwhile, so no text may stay.
                await notes.write("progress")

    def _notes(self, conversation: Conversation, reply_id: str) -> _Notes:
        return _Notes(self.copies, place_in(conversation, reply_id))

    def _is_deleted(self, reply_id: str) -> bool:
        with self.database.read() as session:
            return session.get(Message, reply_id) is None

    def _stored(self, reply_id: str) -> tuple[Message, bool]:
        """Returns the reply and whether it has ended, which is when its trace is stored."""
        with self.database.read() as session:
            # The trace is read first, so that a reply which ends in between is not read as cut.
            has_trace = session.get(MessageTrace, reply_id) is not None
            if (reply := session.get(Message, reply_id)) is None:
                raise NotFoundError("The reply was deleted.")
            return reply, has_trace or now() - reply.created_at > _LONGEST_REPLY
