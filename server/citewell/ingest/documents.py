"""A project's documents: adding, reading and deleting. The indexer does the rest."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from sqlmodel import Session, col, delete, func, select, update

from citewell.accounts.callers import Caller, find_in_reach
from citewell.errors import InvalidArgumentError, NotFoundError, QueueFullError
from citewell.ingest import dependents, originals
from citewell.ingest.submissions import MAX_TITLE_LENGTH, Submission, checked_title
from citewell.parsing.document import FileFormat
from citewell.parsing.reading import parse_stored
from citewell.search import trust
from citewell.search.catalog import Catalog, indexes_of
from citewell.search.hidden import is_current
from citewell.store import outbox
from citewell.store.blobs import Blobs
from citewell.store.content_version import clear_answer_cache
from citewell.store.database import Database
from citewell.store.events import Events
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import (
    Chunk,
    Document,
    DocumentStatus,
    DocumentTag,
    EventKind,
    Project,
    SearchIndex,
    Source,
    Tag,
)

MAX_WAITING_DOCUMENTS = 10_000
UNTITLED = "Untitled"
UNFINISHED = DocumentStatus.PENDING, DocumentStatus.PROCESSING

_ENDINGS = {
    DocumentStatus.READY: outbox.EventType.DOCUMENT_INDEXED,
    DocumentStatus.FAILED: outbox.EventType.DOCUMENT_FAILED,
}

# The columns to sort by before the id, which sorts by creation time.
_ORDERS = {
    "create_time": (),
    "title": (Document.folded_title,),
    "verify_time": (Document.verified_at,),
    "chunk_count": (Document.chunk_count,),
    "citation_count": (Document.citation_count,),
}


@dataclass(frozen=True)
class DocumentFilter:
    """Conditions for listing documents. An empty field matches every document."""

    status: DocumentStatus | None
    source_id: str
    tag_id: str
    stale: bool | None
    title: str
    cited: bool | None
    file_name: str = ""
    enabled: bool | None = None


class Documents:
    def __init__(self, database: Database, blobs: Blobs, catalog: Catalog, events: Events) -> None:
        self._database = database
        self._blobs = blobs
        self._catalog = catalog
        self._events = events

    @contextmanager
    def adding(
        self, project: Project, submission: Submission
    ) -> Iterator[tuple[Session, Callable[[], Document]]]:
        """Yields a transaction, and a function that adds the document within it.

        The bytes are stored first, outside the transaction, so that a row always has them.
        """
        document = new_document(project.id, submission)
        blob, was_added = blob_name(document), False

        def add() -> Document:
            nonlocal was_added
            self._enqueue(session, document)
            was_added = True
            return document

        self._database.require_room()
        self._blobs.put(blob, submission.data)
        try:
            with self._database.write(project.id) as session:
                yield session, add
        finally:
            if not was_added:
                self._blobs.try_to_delete(blob)

    def add_within(self, session: Session, project_id: str, submission: Submission) -> Document:
        """Adds a short text within the caller's transaction."""
        document = new_document(project_id, submission)
        self._enqueue(session, document)
        self._blobs.put(blob_name(document), submission.data)
        return document

    def delete(self, session: Session, document: Document) -> None:
        self.forget_progress(session, document)
        for index in indexes_of(session, document.project_id):
            self._catalog.remove(session, index, document.id)
        dependents.deleted(session, document)
        session.delete(document)
        self.announce(session, document)
        clear_answer_cache(session, document.project_id)
        originals.discard(session, self._blobs, blob_name(document))

    def delete_with_project(self, session: Session, documents: Sequence[Document]) -> None:
        """Deletes documents' rows and files. `delete_project` deletes their chunks later."""
        names = [blob_name(document) for document in documents]
        session.exec(delete(Document).where(col(Document.id).in_([one.id for one in documents])))
        originals.discard(session, self._blobs, *names)

    def delete_project(self, session: Session, project: Project) -> None:
        """Deletes an emptied project and its indexes. Its other rows go by cascade."""
        for index in indexes_of(session, project.id):
            self._catalog.drop(session, index)
        session.delete(project)

    def forget_progress(self, session: Session, document: Document) -> None:
        """Discards the staged chunks of a partly indexed version, if there are any."""
        for index in indexes_of(session, document.project_id):
            self._catalog.unstage(session, index, document.id)
        document.chunks_to_index = document.chunks_indexed = 0

    def set_status(self, session: Session, document: Document, status: DocumentStatus) -> None:
        document.status = status
        self.announce(session, document)
        if event_type := _ENDINGS.get(status):
            outbox.publish(
                session,
                document.project_id,
                event_type,
                document_id=document.id,
                source_id=document.source_id or "",
                title=document.title,
                url=document.url,
                error=document.error,
            )

    def file_of(self, document: Document) -> bytes:
        return self._blobs.get(blob_name(document))

    def text_of(self, document: Document) -> str:
        """Returns Markdown as it was given, and any other format as it is read."""
        data = self.file_of(document)
        if not document.file_name or document.content_type == FileFormat.MARKDOWN:
            with suppress(UnicodeDecodeError):
                # UTF-16 without a mark decodes too, with a zero after each letter.
                if "\0" not in (text := data.decode("utf-8-sig")):
                    return text
        parsed = parse_stored(data, FileFormat(document.content_type), document.file_name)
        return "\n\n".join(page.markdown for page in parsed.pages)

    def sweep_files(self, written_before: datetime) -> None:
        """Deletes the files that a crash or an outage left without a row."""
        stored = set(self._blobs.names(written_before))
        with self._database.read() as session:
            wanted = blob_names(session)
        self._blobs.try_to_delete(*stored - wanted)

    def announce(self, session: Session, document: Document) -> None:
        self._events.record(session, document.project_id, EventKind.DOCUMENT_CHANGED, document.id)

    def _enqueue(self, session: Session, document: Document) -> None:
        check_queue_limit(session, document.project_id)
        session.add(document)
        self.announce(session, document)


def new_document(project_id: str, submission: Submission) -> Document:
    document = Document(
        project_id=project_id,
        given_title=submission.title,
        url=submission.url,
        file_name=submission.file_name,
        content_type=submission.format,
        size_bytes=len(submission.data),
        content_digest=submission.digest,
    )
    document.set_title(submission.title or PurePosixPath(submission.file_name).stem or UNTITLED)
    return document


def blob_name(document: Document) -> str:
    number = f".{document.file_number}" if document.file_number else ""
    return f"{document.id}.{document.content_digest[:16]}{number}"


def blob_names(session: Session) -> set[str]:
    documents = session.exec(select(Document).execution_options(yield_per=500))
    return {blob_name(document) for document in documents}


def title_of(document: Document, found_title: str) -> str:
    return document.given_title or found_title[:MAX_TITLE_LENGTH] or document.title


def find(session: Session, caller: Caller, document_id: str) -> Document:
    return find_in_reach(session, caller, Document, document_id, "document")


def unchanged(session: Session, claimed: Document) -> Document | None:
    """Returns the document's row, or None if it was deleted or rewritten since a job claimed it."""
    document = session.get(Document, claimed.id)
    return document if document and document.revision == claimed.revision else None


def find_public(session: Session, document_id: str) -> Document:
    document = session.get(Document, document_id)
    if document is None or not (document.downloadable and document.may_answer):
        raise NotFoundError("There is no such file, or it is not offered for download.")
    return document


def chunks_of(session: Session, document: Document) -> Sequence[Chunk]:
    answering = select(Chunk).where(Chunk.index_key == SearchIndex.key, SearchIndex.active)
    its_own = answering.where(Chunk.document_id == document.id, is_current())
    return session.exec(its_own.order_by(col(Chunk.key))).all()


def list_page(
    session: Session,
    project: Project,
    wanted: DocumentFilter,
    staleness_days: int,
    request: PageRequest,
    order_by: str = "",
) -> ListPage[Document]:
    documents = select(Document).where(Document.project_id == project.id)
    if wanted.status is not None:
        documents = documents.where(Document.status == wanted.status)
    for table, row_id in (Source, wanted.source_id), (Tag, wanted.tag_id):
        own = select(table).where(table.id == row_id, table.project_id == project.id)
        if row_id and session.exec(own).first() is None:
            raise NotFoundError(f"This project has no such {table.__name__.lower()}.")
    if wanted.source_id:
        documents = documents.where(Document.source_id == wanted.source_id)
    if wanted.file_name:
        documents = documents.where(Document.file_name == wanted.file_name)
    if wanted.enabled is not None:
        documents = documents.where(Document.enabled == wanted.enabled)
    if wanted.tag_id:
        documents = documents.join(DocumentTag).where(DocumentTag.tag_id == wanted.tag_id)
    if wanted.stale is not None:
        is_stale = trust.staleness(staleness_days)
        documents = documents.where(is_stale if wanted.stale else ~is_stale)
    if wanted.cited is not None:
        is_cited = col(Document.citation_count) > 0
        documents = documents.where(is_cited if wanted.cited else ~is_cited)
    if title := checked_title(wanted.title):
        documents = documents.where(
            col(Document.folded_title).contains(title.casefold(), autoescape=True)
        )
    name, *direction = order_by.split() or ["create_time"]
    if name not in _ORDERS or direction not in ([], ["asc"], ["desc"]):
        raise InvalidArgumentError(
            f"order_by must be one of {', '.join(_ORDERS)}, with or without desc after it."
        )
    order = *_ORDERS[name], Document.id
    return paginate(session, documents, request, *order, descending=direction == ["desc"])


def count(session: Session, project_id: str, status: DocumentStatus) -> int:
    matching = Document.status == status, Document.project_id == project_id
    return session.exec(select(func.count()).where(*matching)).one()


def count_citation(session: Session, document_ids: Sequence[str]) -> None:
    cited = update(Document).where(col(Document.id).in_(document_ids))
    session.exec(cited.values(citation_count=Document.citation_count + 1))


def count_by_status(session: Session, project_id: str) -> Counter[DocumentStatus]:
    return Counter({status: count(session, project_id, status) for status in DocumentStatus})


def check_queue_limit(session: Session, project_id: str) -> None:
    if session.get(Project, project_id) is None:
        raise NotFoundError("The project was deleted during the upload.")
    if count(session, project_id, DocumentStatus.PENDING) >= MAX_WAITING_DOCUMENTS:
        raise QueueFullError(
            f"{MAX_WAITING_DOCUMENTS:,} documents of this project are waiting to be indexed, which "
            "is the limit. Try again when some are ready.",
            retry_after_seconds=5,
        )
