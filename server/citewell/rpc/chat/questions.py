"""ChatService's methods that answer a question, and hand out a cited file."""

import asyncio
import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict, dataclass

from google.api.httpbody_pb2 import HttpBody

from citewell.accounts.callers import is_manager
from citewell.answer.values import Exchange
from citewell.chat.admission import Admission
from citewell.chat.context import MissingKeysError
from citewell.chat.resumption import ResumableReplies
from citewell.chat.runner import ChatRunner, StoredReply
from citewell.conversations import visitors
from citewell.ingest.documents import Documents, find_public
from citewell.jobs.threads import on_thread_of
from citewell.rpc import messages, transcripts
from citewell.rpc.calls import Callers, Context, Servicer, current_caller, header
from citewell.rpc.chat.resumption import outliving
from citewell.rpc.downloads import send_file
from citewell.rpc.lock_owners import owner_of_call
from citewell.rpc.status import stream_error
from citewell.rpc.streams import Streams
from citewell.store.tables import Embed
from citewell.v1 import chat_service_pb2 as pb
from citewell.v1.conversation_pb2 import Citation, Outcome, RefusalReason
from citewell.v1.embed_reference_pb2 import EMBED_STATUS_PROCESSING, EmbedReference
from citewell.v1.encryption_pb2 import RecordKey

_EMBED_WAIT_SECONDS = 1


@dataclass
class QuestionMethods(Servicer):
    admission: Admission
    callers: Callers
    chat: ChatRunner
    documents: Documents
    resumable: ResumableReplies
    streams: Streams

    async def Chat(
        self, request: pb.ChatRequest, context: Context
    ) -> AsyncGenerator[pb.ChatEvent, None]:
        new_token = "" if header(context, "x-visitor-token") else visitors.new_token()
        owner_id = await owner_of_call(self.database, current_caller.get())
        admit, visitor = self.admission.admit, self.callers.visitor(context, new_token)
        try:
            exchange = await on_thread_of(owner_id, admit, owner_id, visitor, request)
        except MissingKeysError as error:
            yield _keys_needed(error)
            yield pb.ChatEvent(error=stream_error(error))
            return
        guarded = self.streams.guarded(
            self._events(exchange, new_token), lambda error: pb.ChatEvent(error=error)
        )
        if request.resumable:
            guarded = outliving(self.resumable, exchange, guarded)
        async with aclosing(guarded):
            async for event in guarded:
                yield event

    async def ChatEvents(
        self, request: pb.ChatRequest, context: Context
    ) -> AsyncGenerator[HttpBody, None]:
        async with aclosing(self.Chat(request, context)) as events:
            async for event in events:
                yield HttpBody(content_type="text/event-stream", data=_server_sent(event))

    async def GetPublicFile(self, request: pb.GetPublicFileRequest, context: Context) -> HttpBody:
        return await send_file(
            self.database,
            self.documents,
            context,
            lambda session: find_public(session, request.document_id),
        )

    async def _events(
        self, exchange: Exchange, new_token: str
    ) -> AsyncGenerator[pb.ChatEvent, None]:
        yield pb.ChatEvent(
            conversation=pb.ConversationEvent(
                conversation_id=exchange.conversation.id,
                message_id=exchange.reply_id,
                visitor_token=new_token,
                question_id=exchange.question_id,
                privacy_mode=transcripts.privacy_mode(is_private=exchange.conversation.private),
            )
        )
        async with aclosing(self.chat.reply(exchange)) as reply:
            async for piece in reply:
                if isinstance(piece, str):
                    yield pb.ChatEvent(token=pb.TokenEvent(text=piece))
                elif isinstance(piece, Embed):
                    yield pb.ChatEvent(embed=transcripts.reference(piece.id, piece))
                else:
                    async for event in _closing_events(exchange, piece):
                        yield event


async def _closing_events(
    exchange: Exchange, recorded: StoredReply
) -> AsyncGenerator[pb.ChatEvent, None]:
    ending, trace = recorded.ending, exchange.trace.as_dict()
    yield pb.ChatEvent(
        citations=pb.CitationsEvent(
            items=[Citation(**asdict(citation)) for citation in ending.citations],
            unsupported_sentences=ending.unsupported_sentences,
        )
    )
    if suggested := [Citation(**asdict(suggestion)) for suggestion in ending.suggestions]:
        yield pb.ChatEvent(suggestions=pb.SuggestionsEvent(items=suggested))
    for embed_id in recorded.embeds:
        yield pb.ChatEvent(embed=EmbedReference(embed_id=embed_id, status=EMBED_STATUS_PROCESSING))
    if recorded.embeds:
        await asyncio.wait(recorded.embeds.values(), timeout=_EMBED_WAIT_SECONDS)
    for embed_id, running in recorded.embeds.items():
        if running.done() and (embed := running.result().embed):
            yield pb.ChatEvent(embed=transcripts.reference(embed_id, embed))

    if not is_manager(current_caller.get()):
        trace = {"timings": trace["timings"]}
    yield pb.ChatEvent(trace=messages.trace(trace))
    yield pb.ChatEvent(
        done=pb.DoneEvent(
            answered=ending.refusal is None,
            refusal_reason=messages.enum(RefusalReason, ending.refusal),
            outcome=messages.enum(Outcome, ending.outcome),
        )
    )


def _keys_needed(error: MissingKeysError) -> pb.ChatEvent:
    records = [
        RecordKey(record_id=place.record_id, version=place.version, seal=seal)
        for place, seal in error.seals.items()
    ]
    return pb.ChatEvent(keys_needed=pb.KeysNeededEvent(records=records))


def _server_sent(event: pb.ChatEvent) -> bytes:
    ((field, payload),) = event.ListFields()
    # The JSON is kept ASCII, because some clients also split lines at U+2028.
    return f"event: {field.name}\ndata: {json.dumps(messages.as_json(payload))}\n\n".encode()
