"""ChatService."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict

from google.api.httpbody_pb2 import HttpBody

from citewell.accounts.callers import is_manager
from citewell.answer import visitors
from citewell.answer.values import Ending, Exchange
from citewell.errors import NotSupportedError
from citewell.ingest.documents import find_public
from citewell.rpc import messages
from citewell.rpc.calls import Context, StreamingServicer, current_caller, header
from citewell.rpc.downloads import send_file
from citewell.rpc.owners import owner_of_call
from citewell.rpc.visitor_methods import VisitorMethods
from citewell.rpc.widget_methods import PublicWidgetMethods
from citewell.threads import on_thread_of
from citewell.v1 import chat_service_pb2 as pb
from citewell.v1.chat_service_pb2_grpc import ChatServiceServicer
from citewell.v1.conversation_pb2 import Citation, Outcome, RefusalReason


class ChatService(StreamingServicer, VisitorMethods, PublicWidgetMethods, ChatServiceServicer):
    async def Chat(
        self, request: pb.ChatRequest, context: Context
    ) -> AsyncGenerator[pb.ChatEvent, None]:
        if request.visitor_public_key:
            raise NotSupportedError(
                "This version encrypts no results. Leave visitor_public_key out."
            )
        new_token = "" if header(context, "x-visitor-token") else visitors.new_token()
        owner_id = await owner_of_call(self.services.database, current_caller.get())
        exchange = await on_thread_of(
            owner_id,
            self.services.chat.admit,
            owner_id,
            self._visitor(context, new_token),
            request.project_id,
            request.conversation_id,
            request.message,
            request.tag_ids,
        )
        guarded = self.streams.guarded(
            self._events(exchange, new_token), lambda error: pb.ChatEvent(error=error)
        )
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
            self.services, context, lambda session: find_public(session, request.document_id)
        )

    async def _events(
        self, exchange: Exchange, new_token: str
    ) -> AsyncGenerator[pb.ChatEvent, None]:
        yield pb.ChatEvent(
            conversation=pb.ConversationEvent(
                conversation_id=exchange.conversation.id,
                message_id=exchange.reply_id,
                visitor_token=new_token,
            )
        )
        async with aclosing(self.services.chat.reply(exchange)) as reply:
            async for piece in reply:
                if isinstance(piece, str):
                    yield pb.ChatEvent(token=pb.TokenEvent(text=piece))
                else:
                    for event in _closing_events(exchange, piece):
                        yield event


def _closing_events(exchange: Exchange, ending: Ending) -> list[pb.ChatEvent]:
    citations = [Citation(**asdict(citation)) for citation in ending.citations]
    trace = asdict(exchange.trace)
    if not is_manager(current_caller.get()):
        trace = {"timings": trace["timings"]}
    done = pb.DoneEvent(
        answered=ending.refusal is None,
        refusal_reason=messages.enum(RefusalReason, ending.refusal),
        outcome=messages.enum(Outcome, ending.outcome),
    )
    return [
        pb.ChatEvent(
            citations=pb.CitationsEvent(
                items=citations, unsupported_sentences=exchange.trace.unsupported_sentences
            )
        ),
        pb.ChatEvent(trace=messages.trace(trace)),
        pb.ChatEvent(done=done),
    ]


def _server_sent(event: pb.ChatEvent) -> bytes:
    ((field, payload),) = event.ListFields()
    # ASCII only, since some clients also split lines at U+2028.
    return f"event: {field.name}\ndata: {json.dumps(messages.as_json(payload))}\n\n".encode()
