"""IngestService."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextlib import aclosing

from google.protobuf.empty_pb2 import Empty

from citewell.accounts.callers import find_project
from citewell.answer.trace import Trace
from citewell.answer.values import Passage, Question, checked_question
from citewell.errors import InvalidArgumentError
from citewell.ingest import documents, watch
from citewell.models.base import Turn
from citewell.rpc import messages, uploads
from citewell.rpc.calls import Call, Context, Servicer, current_caller, reads, writes
from citewell.rpc.streams import Streams
from citewell.services import Services
from citewell.store.tables import DocumentStatus, Project
from citewell.v1 import conversation_pb2
from citewell.v1 import document_pb2 as document_pb
from citewell.v1 import ingest_service_pb2 as pb
from citewell.v1.ingest_service_pb2_grpc import IngestServiceServicer

DEFAULT_HITS = 10
MAX_HITS = 50
MAX_HISTORY = 200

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
            return messages.document(self.services.documents.add(project, submission))

        return await asyncio.to_thread(create)

    async def UploadDocument(
        self, request_iterator: AsyncIterator[document_pb.UploadDocumentRequest], context: Context
    ) -> document_pb.Document:
        parts = aiter(request_iterator)
        first = await anext(parts, document_pb.UploadDocumentRequest())
        project = await asyncio.to_thread(self._project, first.project_id)
        submission = await asyncio.to_thread((await uploads.collect(first, parts)).submission)
        return messages.document(
            await asyncio.to_thread(self.services.documents.add, project, submission)
        )

    @reads
    def GetDocument(
        self, request: document_pb.GetDocumentRequest, call: Call
    ) -> document_pb.Document:
        document = documents.find(call.session, call.caller, request.document_id)
        return messages.document(document, documents.chunks_of(call.session, document))

    @reads
    def ListDocuments(
        self, request: document_pb.ListDocumentsRequest, call: Call
    ) -> document_pb.ListDocumentsResponse:
        project = call.project(request.project_id)
        if request.status and request.status not in _STATUSES:
            raise InvalidArgumentError("status is not a document status.")
        page = documents.list_page(call.session, project, _STATUSES.get(request.status), request)
        return document_pb.ListDocumentsResponse(
            items=map(messages.document, page.items), next_page_token=page.next_page_token
        )

    @writes
    def DeleteDocument(self, request: document_pb.DeleteDocumentRequest, call: Call) -> Empty:
        document = documents.find(call.session, call.caller, request.document_id)
        self.services.documents.delete(call.session, document)
        return Empty()

    async def WatchIngestion(
        self, request: pb.WatchIngestionRequest, context: Context
    ) -> AsyncIterator[pb.IngestionEvent]:
        project = await asyncio.to_thread(self._project, request.project_id)
        updates = self._ingestion_events(project.id, until_idle=request.until_idle)
        guarded = self._streams.guarded(updates, lambda error: pb.IngestionEvent(error=error))
        async with aclosing(guarded):
            async for event in guarded:
                yield event

    @reads
    def Search(self, request: pb.SearchRequest, call: Call) -> pb.SearchResponse:
        project = call.project(request.project_id)
        if not 0 <= request.limit <= MAX_HITS:
            raise InvalidArgumentError(f"limit must be from 1 to {MAX_HITS}.")
        question = Question(
            project.id,
            self.services.projects.settings_of(project),
            checked_question("query", request.query),
            _history(request.history),
        )
        findings, verdict = self.services.pipeline.search(question, Trace())
        return pb.SearchResponse(
            hits=map(_hit, findings.passages[: request.limit or DEFAULT_HITS]),
            confidence=verdict.confidence,
            answerable=verdict.refusal is None,
        )

    def _project(self, project_id: str) -> Project:
        with self.services.database.read() as session:
            return find_project(session, current_caller.get(), project_id)

    async def _ingestion_events(
        self, project_id: str, *, until_idle: bool
    ) -> AsyncGenerator[pb.IngestionEvent, None]:
        async with aclosing(
            watch.watch(self.services.database, self.services.events, project_id)
        ) as updates:
            async for update in updates:
                for document_id, document in update.changed.items():
                    if document is None:
                        yield pb.IngestionEvent(deleted_document_id=document_id)
                    else:
                        yield pb.IngestionEvent(document=messages.document(document))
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
