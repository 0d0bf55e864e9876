"""AdminService's methods that list, export and delete stored conversations."""

import json
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import aclosing
from dataclasses import asdict, dataclass, replace

from google.api.httpbody_pb2 import HttpBody
from google.protobuf.empty_pb2 import Empty

from citewell.accounts import audit
from citewell.conversations import browsing, lookup, spreadsheet
from citewell.conversations.erasure import ErasureTarget, VisitorEraser
from citewell.conversations.removal import ConversationRemover
from citewell.embeds.owned import referenced_by
from citewell.errors import InvalidArgumentError
from citewell.jobs.threads import on_thread_of
from citewell.rpc import fields, messages, transcripts
from citewell.rpc.calls import Call, Context, Servicer, current_caller, reads, writes
from citewell.rpc.streams import Streams
from citewell.rpc.transcripts import Embeds
from citewell.store.paging import ListPage
from citewell.store.tables import Conversation, Message, Rating
from citewell.v1 import conversation_pb2 as pb
from citewell.v1.errors_pb2 import ErrorReason, StreamError
from citewell.v1.trace_pb2 import Trace

_EXPORTED_AT_ONCE = 100
_PIECE_BYTES = 512 * 1024  # gRPC clients refuse a message above 4 MB unless told otherwise.


@dataclass
class _ExportPage:
    export: pb.ExportConversationsRequest
    page_token: str = ""
    page_size: int = _EXPORTED_AT_ONCE


@dataclass
class ConversationMethods(Servicer):
    eraser: VisitorEraser
    remover: ConversationRemover
    streams: Streams

    @reads
    def ListConversations(
        self, request: pb.ListConversationsRequest, call: Call
    ) -> pb.ListConversationsResponse:
        project = call.project(request.project_id)
        wanted = replace(
            _filter(request), oldest_first=request.oldest_first, start_after=request.start_after
        )
        page = browsing.list_page(call.session, project.id, wanted, request)
        overviews = browsing.overviews(call.session, page.items)
        return pb.ListConversationsResponse(
            items=[transcripts.listed(one, overviews[one.id]) for one in page.items],
            next_page_token=page.next_page_token,
        )

    @reads
    def GetConversation(self, request: pb.GetConversationRequest, call: Call) -> pb.Conversation:
        found = lookup.find(call.session, call.caller, request.conversation_id)
        said = lookup.messages_of(call.session, found)
        return transcripts.for_manager(found, said, referenced_by(call.session, said))

    @writes
    def DeleteConversation(self, request: pb.DeleteConversationRequest, call: Call) -> Empty:
        found = lookup.find(call.session, call.caller, request.conversation_id)
        self.remover.conversation(call.session, found)
        return Empty()

    async def EraseVisitor(
        self, request: pb.EraseVisitorRequest, context: Context
    ) -> pb.EraseVisitorResponse:
        project = await self.reachable_project(request.project_id)
        whom = ErasureTarget(request.subject, request.visitor_token, request.conversation_id)
        actor = audit.actor_of(current_caller.get())
        erased = await on_thread_of(project.id, self.eraser.erase, project, whom, actor)
        return pb.EraseVisitorResponse(**asdict(erased))

    @reads
    def GetTrace(self, request: pb.GetTraceRequest, call: Call) -> Trace:
        reply = lookup.find_reply(call.session, call.caller, request.message_id)
        return messages.trace(browsing.trace_of(call.session, reply))

    async def ExportConversations(
        self, request: pb.ExportConversationsRequest, context: Context
    ) -> AsyncGenerator[HttpBody, None]:
        file = _export_format(request.format)
        first = await self._exported(_ExportPage(request), context)  # Fails with a status.
        disposition = f"attachment; filename=conversations.{file.extension}"
        await context.send_initial_metadata((("content-disposition", disposition),))

        async def texts() -> AsyncGenerator[str, None]:
            page = first
            yield file.header + "".join(page.items)
            while page.next_page_token:
                page = await self._exported(_ExportPage(request, page.next_page_token), context)
                yield "".join(page.items)

        async with aclosing(self.streams.guarded(texts(), file.write_error)) as guarded:
            async for text in guarded:
                data = text.encode()
                for start in range(0, len(data) or 1, _PIECE_BYTES):
                    piece = data[start : start + _PIECE_BYTES]
                    yield HttpBody(content_type=file.content_type, data=piece)

    @reads
    def _exported(self, request: _ExportPage, call: Call) -> ListPage[str]:
        """Exports one page in its own transaction, so that a slow reader holds no snapshot."""
        project, wanted = call.project(request.export.project_id), _filter(request.export)
        page = browsing.list_page(call.session, project.id, wanted, request)
        write = _export_format(request.export.format).write
        texts = [
            write(conversation, said, referenced_by(call.session, said))
            for conversation, said in browsing.transcripts(call.session, page.items)
        ]
        return ListPage(texts, page.next_page_token)


def _filter(
    request: pb.ListConversationsRequest | pb.ExportConversationsRequest,
) -> browsing.ConversationFilter:
    return browsing.ConversationFilter(
        query=request.query,
        test=fields.value_of(request, "test"),
        refused=fields.value_of(request, "refused"),
        not_sure=fields.value_of(request, "not_sure"),
        rating=fields.choice("rating", pb.Rating, Rating, request.rating),
        start=fields.moment(request, "start_time"),
        end=fields.moment(request, "end_time"),
        match_prefixes=request.match_prefixes,
    )


@dataclass(frozen=True)
class _ExportFormat:
    extension: str
    content_type: str
    header: str
    write: Callable[[Conversation, Sequence[Message], Embeds], str]
    write_error: Callable[[StreamError], str]


def _export_format(value: int) -> _ExportFormat:
    if value == pb.EXPORT_FORMAT_CSV:
        return _ExportFormat(
            "csv", "text/csv; charset=utf-8", spreadsheet.HEADER, _csv_rows, _csv_error
        )
    if value in (pb.EXPORT_FORMAT_UNSPECIFIED, pb.EXPORT_FORMAT_JSONL):
        return _ExportFormat("jsonl", "application/jsonl", "", _json_line, _json_error)
    raise InvalidArgumentError("format must be EXPORT_FORMAT_JSONL or EXPORT_FORMAT_CSV.")


def _json_line(conversation: Conversation, its_messages: Sequence[Message], embeds: Embeds) -> str:
    transcript = transcripts.for_manager(conversation, its_messages, embeds)
    return json.dumps(messages.as_json(transcript)) + "\n"


def _json_error(error: StreamError) -> str:
    return json.dumps({"error": messages.as_json(error)}) + "\n"


def _csv_rows(conversation: Conversation, its_messages: Sequence[Message], _: Embeds) -> str:
    return spreadsheet.as_csv(spreadsheet.rows(conversation, its_messages))


def _csv_error(error: StreamError) -> str:
    return spreadsheet.as_csv([["error", ErrorReason.Name(error.code), error.message]])
