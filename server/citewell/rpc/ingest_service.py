"""IngestService."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing
from dataclasses import asdict
from datetime import UTC

from google.protobuf.empty_pb2 import Empty

from citewell.accounts.callers import find_project
from citewell.answer.questions import checked_question, question_for
from citewell.answer.trace import Trace
from citewell.answer.values import Passage, Question
from citewell.errors import InvalidArgumentError
from citewell.ingest import contexts, documents, editing, watch
from citewell.models.base import Turn
from citewell.rpc import fields, messages, uploads
from citewell.rpc.calls import Call, Context, Servicer, current_caller, reads, writes
from citewell.rpc.streams import Streams
from citewell.services import Services
from citewell.store.tables import Chunk, Document, DocumentStatus, Project
from citewell.v1 import conversation_pb2
from citewell.v1 import document_pb2 as document_pb
from citewell.v1 import ingest_service_pb2 as pb
from citewell.v1.ingest_service_pb2_grpc import IngestServiceServicer

DEFAULT_HITS = 10
MAX_HITS = 50
MAX_HISTORY = 200
REPLACEMENT_WAIT_SECONDS = 10

_STATUSES = {messages.enum(document_pb.DocumentStatus, status): status for status in DocumentStatus}


class IngestService(Servicer, IngestServiceServicer):
    def __init__(self, services: Services, streams: Streams) -> None:
        super().__init__(services)
        self._streams = streams

    async def CreateDocument(
        self, request: document_pb.CreateDocumentRequest, context: Context
    ) -> document_pb.Document:
        def create() -> document_pb.Document:
            project = self._project(request.project_id)
            submission = documents.Submission.of_text(request.text, request.title, request.url)
            return self._document(project, self.services.documents.add(project, submission))

        return await asyncio.to_thread(create)

    async def UploadDocument(
        self, request_iterator: AsyncIterator[document_pb.UploadDocumentRequest], context: Context
    ) -> document_pb.Document:
        parts = aiter(request_iterator)
        first = await anext(parts, document_pb.UploadDocumentRequest())
        project = await asyncio.to_thread(self._project, first.project_id)
        submission = await asyncio.to_thread((await uploads.collect(first, parts)).submission)
        return self._document(
            project, await asyncio.to_thread(self.services.documents.add, project, submission)
        )

    @reads
    def GetDocument(
        self, request: document_pb.GetDocumentRequest, call: Call
    ) -> document_pb.Document:
        document = documents.find(call.session, call.caller, request.document_id)
        chunks = documents.chunks_of(call.session, document)
        return self._document(call.project(document.project_id), document, chunks)

    @reads
    def ListDocuments(
        self, request: document_pb.ListDocumentsRequest, call: Call
    ) -> document_pb.ListDocumentsResponse:
        project = call.project(request.project_id)
        if request.status and request.status not in _STATUSES:
            raise InvalidArgumentError("status is not a document status.")
        page = documents.list_page(call.session, project, _STATUSES.get(request.status), request)
        settings = self.services.projects.settings_of(project)
        return document_pb.ListDocumentsResponse(
            items=[messages.document(document, settings) for document in page.items],
            next_page_token=page.next_page_token,
        )

    @writes
    def UpdateDocument(
        self, request: document_pb.UpdateDocumentRequest, call: Call
    ) -> document_pb.Document:
        document = documents.find(call.session, call.caller, request.document_id)
        changes = fields.changes(
            request.document, request.update_mask, call.context, editing.DOCUMENT_FIELDS
        )
        self.services.editor.update(call.session, document, changes)
        return self._document(call.project(document.project_id), document)

    @writes
    def UpdateChunk(self, request: document_pb.UpdateChunkRequest, call: Call) -> document_pb.Chunk:
        document = documents.find(call.session, call.caller, request.document_id)
        changes = fields.changes(
            request.chunk, request.update_mask, call.context, editing.CHUNK_FIELDS
        )
        chunk = self.services.editor.update_chunk(call.session, document, request.chunk_id, changes)
        return messages.chunk(document, chunk)

    @writes
    def VerifyDocument(
        self, request: document_pb.VerifyDocumentRequest, call: Call
    ) -> document_pb.Document:
        document = documents.find(call.session, call.caller, request.document_id)
        try:
            moment = (
                request.verify_time.ToDatetime(UTC) if request.HasField("verify_time") else None
            )
        except ValueError:
            raise InvalidArgumentError("verify_time is not a date.") from None
        self.services.editor.verify(call.session, document, moment)
        return self._document(call.project(document.project_id), document)

    async def ReplaceDocumentText(
        self, request: document_pb.ReplaceDocumentTextRequest, context: Context
    ) -> document_pb.Document:
        document = await self._replace_text(request, context)
        database, events = self.services.database, self.services.events
        await watch.until_settled(database, events, document, REPLACEMENT_WAIT_SECONDS)
        current = await self.GetDocument(
            document_pb.GetDocumentRequest(document_id=document.id), context
        )
        current.ClearField("chunks")
        return current

    @reads
    def EstimateContextCalls(
        self, request: pb.EstimateContextCallsRequest, call: Call
    ) -> pb.ContextEstimate:
        project = call.project(request.project_id)
        return pb.ContextEstimate(**asdict(contexts.estimate(call.session, project.id)))

    @writes
    def DeleteDocument(self, request: document_pb.DeleteDocumentRequest, call: Call) -> Empty:
        document = documents.find(call.session, call.caller, request.document_id)
        self.services.documents.delete(call.session, document)
        return Empty()

    async def WatchIngestion(
        self, request: pb.WatchIngestionRequest, context: Context
    ) -> AsyncIterator[pb.IngestionEvent]:
        project = await asyncio.to_thread(self._project, request.project_id)
        updates = self._ingestion_events(project, until_idle=request.until_idle)
        guarded = self._streams.guarded(updates, lambda error: pb.IngestionEvent(error=error))
        async with aclosing(guarded):
            async for event in guarded:
                yield event

    async def Search(self, request: pb.SearchRequest, context: Context) -> pb.SearchResponse:
        trace = Trace()
        findings, verdict = await self.services.pipeline.search(
            await self._question(request, context), trace
        )
        return pb.SearchResponse(
            hits=map(_hit, findings.passages[: request.limit or DEFAULT_HITS] if findings else ()),
            confidence=verdict.confidence,
            answerable=verdict.refusal is None,
            trace=messages.trace(asdict(trace)) if request.include_trace else None,
        )

    @reads
    def _question(self, request: pb.SearchRequest, call: Call) -> Question:
        project = call.project(request.project_id)
        if not 0 <= request.limit <= MAX_HITS:
            raise InvalidArgumentError(f"limit must be from 1 to {MAX_HITS}.")
        query, history = checked_question("query", request.query), _history(request.history)
        return question_for(call.session, self.services.projects, project, query, history)

    @writes
    def _replace_text(
        self, request: document_pb.ReplaceDocumentTextRequest, call: Call
    ) -> Document:
        document = documents.find(call.session, call.caller, request.document_id)
        submission = documents.Submission.of_text(request.text, title="", url="")
        self.services.editor.replace_text(call.session, document, submission)
        return document

    def _document(
        self, project: Project, document: Document, chunks: Sequence[Chunk] = ()
    ) -> document_pb.Document:
        return messages.document(document, self.services.projects.settings_of(project), chunks)

    def _project(self, project_id: str) -> Project:
        with self.services.database.read() as session:
            return find_project(session, current_caller.get(), project_id)

    async def _ingestion_events(
        self, project: Project, *, until_idle: bool
    ) -> AsyncGenerator[pb.IngestionEvent, None]:
        async with aclosing(
            watch.watch(self.services.database, self.services.events, project.id)
        ) as updates:
            async for update in updates:
                for document_id, document in update.changed.items():
                    if document is None:
                        yield pb.IngestionEvent(deleted_document_id=document_id)
                    else:
                        yield pb.IngestionEvent(document=self._document(project, document))
                counts = {status.value: count for status, count in update.counts.items()}
                progress = pb.IngestionProgress(**counts, reindexing=update.reindexing)
                yield pb.IngestionEvent(progress=progress)
                if until_idle and update.idle:
                    yield pb.IngestionEvent(done=progress)
                    return


def _history(turns: Sequence[pb.Turn]) -> list[Turn]:
    if len(turns) > MAX_HISTORY:
        raise InvalidArgumentError(f"history may hold at most {MAX_HISTORY} messages.")
    if any(
        turn.role not in (conversation_pb2.ROLE_USER, conversation_pb2.ROLE_ASSISTANT)
        for turn in turns
    ):
        raise InvalidArgumentError("Each role in history must be ROLE_USER or ROLE_ASSISTANT.")
    return [
        Turn("user" if turn.role == conversation_pb2.ROLE_USER else "assistant", turn.text)
        for turn in turns
    ]


def _hit(passage: Passage) -> pb.SearchHit:
    return pb.SearchHit(
        document_id=passage.ranking.document_id,
        title=passage.title,
        url=passage.url,
        text=passage.content,
        score=passage.ranking.score,
        chunk_id=passage.ranking.chunk_id,
        headings=passage.headings,
        page=passage.page,
    )
