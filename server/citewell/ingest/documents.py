"""A project's documents: adding, reading and deleting. The indexer does the rest."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import PurePosixPath

from sqlmodel import Session, col, func, select

from citewell.accounts.callers import Caller
from citewell.checks import checked_text, checked_url
from citewell.errors import (
    EmptyDocumentError,
    InvalidArgumentError,
    NotFoundError,
    QueueFullError,
    TooLargeError,
)
from citewell.ids import new_id
from citewell.ingest.parsers import Format, identify
from citewell.search.catalog import Catalog, indexes_of
from citewell.store.blobs import Blobs
from citewell.store.content_version import forget_answers
from citewell.store.database import Database, after_commit
from citewell.store.events import Events
from citewell.store.paging import Page, PageRequest, paginate
from citewell.store.tables import Chunk, Document, DocumentStatus, EventKind, Project, SearchIndex

MAX_DOCUMENT_BYTES = 25 * 1024 * 1024
MAX_WAITING_DOCUMENTS = 10_000
MAX_TITLE_LENGTH = 500
UNTITLED = "Untitled"


@dataclass(frozen=True)
class Submission:
    """Content that passed the checks which can be made without reading all of it."""

    data: bytes
    format: Format
    title: str
    url: str
    file_name: str = ""

    @classmethod
    def of_text(cls, text: str, title: str, url: str) -> "Submission":
        data = text.encode()
        check_size(len(data), "The text")
        if not text.strip():
            raise EmptyDocumentError("text is empty, and is required.")
        return cls(data, Format.MARKDOWN, checked_title(title), checked_url("url", url))

    @classmethod
    def of_file(
        cls, data: bytes, file_name: str, content_type: str, title: str, url: str
    ) -> "Submission":
        file_name = checked_text("file_name", file_name, max_length=500)
        if not file_name:
            raise InvalidArgumentError("The file has no name. Add ?file_name= to the address.")
        check_size(len(data), "The file")
        title, url = checked_title(title), checked_url("url", url)
        return cls(data, identify(data, file_name, content_type), title, url, file_name)


def check_size(size_bytes: int, what: str) -> None:
    if size_bytes > MAX_DOCUMENT_BYTES:
        raise TooLargeError(
            f"{what} is larger than the limit of {MAX_DOCUMENT_BYTES >> 20} MB. Split it up."
        )


class Documents:
    def __init__(self, database: Database, blobs: Blobs, catalog: Catalog, events: Events) -> None:
        self._database = database
        self._blobs = blobs
        self._catalog = catalog
        self._events = events

    def add(self, project: Project, submission: Submission) -> Document:
        """Stores the bytes first, outside the transaction, so that a row always has them."""
        document = Document(
            id=new_id("doc"),
            project_id=project.id,
            given_title=submission.title,
            title=submission.title or PurePosixPath(submission.file_name).stem or UNTITLED,
            url=submission.url,
            file_name=submission.file_name,
            content_type=submission.format,
            size_bytes=len(submission.data),
            content_digest=hashlib.sha256(submission.data).hexdigest(),
        )
        self._blobs.put(blob_name(document), submission.data)
        try:
            with self._database.write() as session:
                _check_room(session, project)
                session.add(document)
                self.announce(session, document)
        except (NotFoundError, QueueFullError):
            self._blobs.delete(blob_name(document))
            raise
        return document

    def delete(self, session: Session, document: Document) -> None:
        for index in indexes_of(session, document.project_id):
            self._catalog.remove(session, index, document.id)
        session.delete(document)
        self.announce(session, document)
        forget_answers(session, document.project_id)
        after_commit(session, lambda: self._blobs.delete(blob_name(document)))

    def delete_project(self, session: Session, project: Project) -> None:
        """Rows go with the project by cascade. Indexes and files are not rows."""
        for index in indexes_of(session, project.id):
            self._catalog.drop(session, index)
        documents = session.exec(select(Document).where(Document.project_id == project.id))
        names = [blob_name(document) for document in documents]
        session.delete(project)
        after_commit(session, lambda: self._blobs.delete(*names))

    def set_status(self, session: Session, document: Document, status: DocumentStatus) -> None:
        document.status = status
        self.announce(session, document)

    def sweep_files(self, written_before: datetime) -> None:
        """Deletes the files that a crash left without a row."""
        with self._database.read() as session:
            documents = session.exec(select(Document).execution_options(yield_per=500))
            wanted = {blob_name(document) for document in documents}
        self._blobs.delete(*set(self._blobs.names(written_before)) - wanted)

    def announce(self, session: Session, document: Document) -> None:
        self._events.record(session, document.project_id, EventKind.DOCUMENT_CHANGED, document.id)


def blob_name(document: Document) -> str:
    return f"{document.id}.{document.content_digest[:16]}"


def title_of(document: Document, found_title: str) -> str:
    return document.given_title or found_title[:MAX_TITLE_LENGTH] or document.title


def find(session: Session, caller: Caller, document_id: str) -> Document:
    reachable = select(Document).join(Project).where(caller.reach())
    document = session.exec(reachable.where(Document.id == document_id)).first()
    if document is None:
        raise NotFoundError("There is no such document, or this credential does not reach it.")
    return document


def chunks_of(session: Session, document: Document) -> Sequence[Chunk]:
    answering = select(Chunk).join(SearchIndex).where(SearchIndex.active)
    in_order = answering.where(Chunk.document_id == document.id).order_by(col(Chunk.key))
    return session.exec(in_order).all()


def list_page(
    session: Session, project: Project, status: DocumentStatus | None, request: PageRequest
) -> Page[Document]:
    documents = select(Document).where(Document.project_id == project.id)
    if status is not None:
        documents = documents.where(Document.status == status)
    return paginate(session, documents, request, Document.id)


def count(session: Session, project_id: str, status: DocumentStatus) -> int:
    matching = Document.status == status, Document.project_id == project_id
    return session.exec(select(func.count()).where(*matching)).one()


def count_by_status(session: Session, project_id: str) -> Counter[DocumentStatus]:
    return Counter({status: count(session, project_id, status) for status in DocumentStatus})


def checked_title(title: str) -> str:
    return checked_text("title", title, max_length=MAX_TITLE_LENGTH)


def _check_room(session: Session, project: Project) -> None:
    if session.get(Project, project.id) is None:
        raise NotFoundError("The project was deleted during the upload.")
    if count(session, project.id, DocumentStatus.PENDING) >= MAX_WAITING_DOCUMENTS:
        raise QueueFullError(
            f"{MAX_WAITING_DOCUMENTS:,} documents of this project are waiting to be indexed, which "
            "is the limit. Try again when some are ready.",
            retry_after_seconds=5,
        )
