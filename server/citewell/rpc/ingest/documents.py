"""IngestService's methods on documents."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import asdict, dataclass

from google.api.httpbody_pb2 import HttpBody
from google.protobuf.empty_pb2 import Empty
from sqlmodel import Session

from citewell.accounts.projects import Projects
from citewell.accounts.receipts import Receipts
from citewell.ingest import contexts, documents, editing, tags, watch
from citewell.ingest.documents import Documents
from citewell.ingest.editing import Editor
from citewell.ingest.submissions import MAX_FILE_NAME_LENGTH, MAX_TITLE_LENGTH, Submission
from citewell.ingest.sync import overrides
from citewell.jobs.threads import on_thread_of
from citewell.parsing.reading import parse_stored
from citewell.rpc import etags, fields, messages
from citewell.rpc.calls import Call, Context, Servicer, current_caller, reads, writes
from citewell.rpc.downloads import send_file
from citewell.rpc.idempotency import first_reply
from citewell.rpc.ingest import uploads
from citewell.store.tables import Document, DocumentStatus, Project
from citewell.v1 import document_pb2 as pb
from citewell.v1.ingest_service_pb2 import ContextEstimate, EstimateContextCallsRequest
from citewell.v1.tag_pb2 import SetDocumentTagsRequest
from citewell.validation import checked_text


@dataclass
class DocumentMethods(Servicer):
    documents: Documents
    editor: Editor
    projects: Projects
    receipts: Receipts

    async def CreateDocument(
        self, request: pb.CreateDocumentRequest, context: Context
    ) -> pb.Document:
        project = await self.reachable_project(request.project_id)
        return await on_thread_of(
            project.id,
            lambda: self._add(
                project,
                Submission.of_text(request.text, request.title, request.url),
                request.request_id,
                context,
            ),
        )

    async def UploadDocument(
        self, request_iterator: AsyncIterator[pb.UploadDocumentRequest], context: Context
    ) -> pb.Document:
        parts = aiter(request_iterator)
        first = await anext(parts, pb.UploadDocumentRequest())
        project = await self.reachable_project(first.project_id)
        upload = await uploads.collect(first, parts)
        return await on_thread_of(
            project.id,
            lambda: self._add(
                project,
                upload.submission(first.file_name, first.title, first.url),
                first.request_id or upload.field("request_id"),
                context,
            ),
        )

    @reads
    def GetDocument(self, request: pb.GetDocumentRequest, call: Call) -> pb.Document:
        document = documents.find(call.session, call.caller, request.document_id)
        reply = self._document(call, document)
        chunks = documents.chunks_of(call.session, document)
        reply.chunks.extend(messages.chunk(document, chunk) for chunk in chunks)
        return reply

    async def GetDocumentFile(
        self, request: pb.GetDocumentFileRequest, context: Context
    ) -> HttpBody:
        return await send_file(
            self.database,
            self.documents,
            context,
            lambda session: documents.find(session, current_caller.get(), request.document_id),
        )

    async def GetDocumentText(
        self, request: pb.GetDocumentTextRequest, context: Context
    ) -> pb.DocumentText:
        document, etag = await self._find_with_etag(request.document_id, context)
        text = await asyncio.to_thread(self.documents.text_of, document)
        return pb.DocumentText(text=text, etag=etag)

    @reads
    def ListDocuments(
        self, request: pb.ListDocumentsRequest, call: Call
    ) -> pb.ListDocumentsResponse:
        project = call.project(request.project_id)
        wanted = documents.DocumentFilter(
            fields.choice("status", pb.DocumentStatus, DocumentStatus, request.status),
            request.source_id,
            request.tag_id,
            fields.value_of(request, "stale"),
            checked_text("query", request.query, max_length=MAX_TITLE_LENGTH),
            fields.value_of(request, "cited"),
            checked_text("file_name", request.file_name, max_length=MAX_FILE_NAME_LENGTH),
            fields.value_of(request, "enabled"),
        )
        days = self.projects.settings_of(project).document_staleness_days
        page = documents.list_page(call.session, project, wanted, days, request, request.order_by)
        return pb.ListDocumentsResponse(
            items=as_messages(self.projects, call.session, project, page.items),
            next_page_token=page.next_page_token,
        )

    @writes
    def UpdateDocument(self, request: pb.UpdateDocumentRequest, call: Call) -> pb.Document:
        document = self._find_unchanged(call, request.document_id, request.document.etag)
        changes = fields.changes(
            request.document, request.update_mask, call.context, editing.DOCUMENT_FIELDS
        )
        self.editor.update(call.session, document, changes)
        return self._document(call, document)

    @writes
    def UpdateChunk(self, request: pb.UpdateChunkRequest, call: Call) -> pb.Chunk:
        document = documents.find(call.session, call.caller, request.document_id)
        changes = fields.changes(
            request.chunk, request.update_mask, call.context, editing.CHUNK_FIELDS
        )
        chunk = self.editor.update_chunk(call.session, document, request.chunk_id, changes)
        return messages.chunk(document, chunk)

    @writes
    def SetDocumentTags(self, request: SetDocumentTagsRequest, call: Call) -> pb.Document:
        document = self._find_unchanged(call, request.document_id, request.etag)
        tags.set_for_document(call.session, document, request.tag_ids)
        self.documents.announce(call.session, document)
        return self._document(call, document)

    @writes
    def VerifyDocument(self, request: pb.VerifyDocumentRequest, call: Call) -> pb.Document:
        document = documents.find(call.session, call.caller, request.document_id)
        self.editor.verify(call.session, document, fields.moment(request, "verify_time"))
        return self._document(call, document)

    async def ReplaceDocumentText(
        self, request: pb.ReplaceDocumentTextRequest, context: Context
    ) -> pb.Document:
        document = await self._find(request.document_id, context)
        submission = await asyncio.to_thread(Submission.of_text, request.text, title="", url="")
        return await self._replace(document, submission, context, request.etag)

    async def ReplaceDocumentFile(
        self, request_iterator: AsyncIterator[pb.ReplaceDocumentFileRequest], context: Context
    ) -> pb.Document:
        parts = aiter(request_iterator)
        first = await anext(parts, pb.ReplaceDocumentFileRequest())
        document = await self._find(first.document_id, context)
        upload = await uploads.collect(first, parts)
        submission = await asyncio.to_thread(
            upload.submission, first.file_name, name_otherwise=document.file_name
        )
        return await self._replace(
            document, submission, context, first.etag or upload.field("etag")
        )

    @reads
    def EstimateContextCalls(
        self, request: EstimateContextCallsRequest, call: Call
    ) -> ContextEstimate:
        project = call.project(request.project_id)
        return ContextEstimate(**asdict(contexts.estimate(call.session, project.id)))

    @writes
    def DeleteDocument(self, request: pb.DeleteDocumentRequest, call: Call) -> Empty:
        document = documents.find(call.session, call.caller, request.document_id)
        overrides.remember(call.session, document)
        self.documents.delete(call.session, document)
        return Empty()

    async def _replace(
        self, old: Document, new: Submission, context: Context, etag: str
    ) -> pb.Document:
        # Parse first, so that unreadable content fails before the document is changed.
        await asyncio.to_thread(parse_stored, new.data, new.format, new.file_name)
        await self._rewrite((old.id, etag, new), context)
        await watch.until_settled(self.database, old)
        return await self._withdraw_outdated(old.id, context)

    @reads
    def _find(self, document_id: str, call: Call) -> Document:
        return documents.find(call.session, call.caller, document_id)

    @reads
    def _find_with_etag(self, document_id: str, call: Call) -> tuple[Document, str]:
        document = documents.find(call.session, call.caller, document_id)
        return document, self._document(call, document).etag

    @writes
    def _rewrite(self, request: tuple[str, str, Submission], call: Call) -> None:
        document_id, etag, submission = request
        document = self._find_unchanged(call, document_id, etag)
        self.editor.replace(call.session, document, submission)

    @writes
    def _withdraw_outdated(self, document_id: str, call: Call) -> pb.Document:
        document = documents.find(call.session, call.caller, document_id)
        self.editor.withdraw_outdated(call.session, document)
        return self._document(call, document)

    def _find_unchanged(self, call: Call, document_id: str, etag: str) -> Document:
        document = documents.find(call.session, call.caller, document_id)
        etags.check(etag, self._document(call, document).etag)
        return document

    def _add(
        self, project: Project, submission: Submission, request_id: str, context: Context
    ) -> pb.Document:
        settings = self.projects.settings_of(project)
        # A retry is recognised by its digest, since its parts or multipart boundary may differ.
        request = pb.UploadDocumentRequest(
            project_id=project.id,
            file_name=submission.file_name,
            file=HttpBody(data=submission.digest.encode()),
            title=submission.title,
            url=submission.url,
            request_id=request_id,
        )
        with self.documents.adding(project, submission) as (session, add):
            return first_reply(
                self.receipts,
                Call(session, context),
                request,
                pb.Document,
                lambda: messages.document(add(), settings, ()),
            )

    def _document(self, call: Call, document: Document) -> pb.Document:
        project = call.project(document.project_id)
        return as_messages(self.projects, call.session, project, [document])[0]


def as_messages(
    projects: Projects, session: Session, project: Project, rows: Sequence[Document]
) -> list[pb.Document]:
    settings = projects.settings_of(project)
    tag_ids = tags.of_documents(session, [row.id for row in rows])
    return [messages.document(row, settings, tag_ids[row.id]) for row in rows]
