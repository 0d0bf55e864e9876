"""ChatService's methods on a reply that outlives its stream, and the stream of such a reply."""

import asyncio
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from google.protobuf.empty_pb2 import Empty

from citewell.answer.values import Exchange
from citewell.chat.resumption import ReplyInProgress, ResumableReplies
from citewell.errors import AnswerInterruptedError
from citewell.rpc import messages
from citewell.rpc.calls import Callers, Context, Servicer
from citewell.rpc.status import stream_error
from citewell.rpc.streams import Streams
from citewell.store import tables
from citewell.store.tables import Conversation, Message
from citewell.v1 import chat_service_pb2 as pb
from citewell.v1.conversation_pb2 import Outcome, RefusalReason

HEARTBEAT_SECONDS = 5

Events = AsyncGenerator[pb.ChatEvent, None]


@dataclass
class ResumptionMethods(Servicer):
    callers: Callers
    resumable: ResumableReplies
    streams: Streams

    async def ResumeReply(self, request: pb.ResumeReplyRequest, context: Context) -> Events:
        found = await self._own_reply(request.message_id, context)
        guarded = self.streams.guarded(
            self._followed(*found), lambda error: pb.ChatEvent(error=error)
        )
        async with aclosing(guarded):
            async for event in guarded:
                yield event

    async def StopReply(self, request: pb.StopReplyRequest, context: Context) -> Empty:
        await self.resumable.stop(*await self._own_reply(request.message_id, context))
        return Empty()

    async def _own_reply(self, message_id: str, context: Context) -> tuple[Conversation, Message]:
        visitor = self.callers.visitor(context)

        def find() -> tuple[Conversation, Message]:
            with self.database.read() as session:
                return visitor.find_reply(session, message_id)

        return await asyncio.to_thread(find)

    async def _followed(self, conversation: Conversation, reply: Message) -> Events:
        sent_at = time.monotonic()
        async with aclosing(self.resumable.follow(conversation, reply)) as steps:
            async for step in steps:
                if isinstance(step, Message):
                    yield _ending(step)
                elif step or time.monotonic() - sent_at > HEARTBEAT_SECONDS:
                    sent_at = time.monotonic()
                    yield pb.ChatEvent(token=pb.TokenEvent(text=step)) if step else _heartbeat()


async def outliving(resumable: ResumableReplies, exchange: Exchange, events: Events) -> Events:
    """Passes on a reply's events, and goes on reading them after the caller has disconnected."""
    queue: asyncio.Queue[pb.ChatEvent | None] = asyncio.Queue()
    pieces: list[str] = []

    async def read() -> None:
        async with aclosing(events):
            async for event in events:
                pieces.append(event.token.text)
                queue.put_nowait(event)

    task, disconnected = asyncio.create_task(read()), asyncio.Event()
    task.add_done_callback(lambda _: queue.put_nowait(None))
    supervisor = resumable.supervise(
        ReplyInProgress(exchange.conversation, exchange.reply_id, task, pieces, disconnected)
    )
    try:
        while event := await _next_or_heartbeat(queue):
            yield event
        if task.cancelled():
            yield _interrupted()
    finally:
        disconnected.set()
        # The call stays open here, so the reply still counts against the server's load limits.
        await asyncio.shield(supervisor)


async def _next_or_heartbeat(queue: asyncio.Queue[pb.ChatEvent | None]) -> pb.ChatEvent | None:
    try:
        async with asyncio.timeout(HEARTBEAT_SECONDS):
            return await queue.get()
    except TimeoutError:
        return _heartbeat()


def _heartbeat() -> pb.ChatEvent:
    return pb.ChatEvent(heartbeat=pb.HeartbeatEvent())


def _interrupted() -> pb.ChatEvent:
    error = AnswerInterruptedError("The reply was stopped or cut short. Ask again.")
    return pb.ChatEvent(error=stream_error(error))


def _ending(reply: Message) -> pb.ChatEvent:
    if reply.outcome is tables.Outcome.INTERRUPTED:
        return _interrupted()
    return pb.ChatEvent(
        done=pb.DoneEvent(
            answered=reply.refusal_reason is None,
            refusal_reason=messages.enum(RefusalReason, reply.refusal_reason),
            outcome=messages.enum(Outcome, reply.outcome),
        )
    )
