"""The two indexing jobs. Their state is all in rows, so a restart resumes them.

A waiting document goes into the index that answers. When a project changes its embedding model,
a second index is filled with the ready documents, and takes over once it lacks none.
"""

import logging
import threading
from collections.abc import Iterable, Sequence
from datetime import timedelta

from sqlmodel import Session, col, select

from citewell.accounts.providers import Providers
from citewell.errors import CitewellError, ModelUnavailableError
from citewell.ingest import preparation
from citewell.ingest.documents import Documents
from citewell.ingest.preparation import Reading
from citewell.models.base import Embedder
from citewell.models.library import ModelLibrary
from citewell.search.catalog import Catalog, Entry, active_index, next_index, outdated_indexes
from citewell.store.blobs import Blobs
from citewell.store.database import Database
from citewell.store.events import Events
from citewell.store.tables import (
    Document,
    DocumentStatus,
    EventKind,
    IndexedDocument,
    Project,
    SearchIndex,
    now,
)

log = logging.getLogger(__name__)

RETRY_DELAYS = [timedelta(seconds=seconds) for seconds in (1, 4, 15, 60)]
REBUILD_RETRY_DELAY = timedelta(seconds=30)

_BATCH_DOCUMENTS = 32
_BATCH_BYTES = 64 * 1024


class IndexingJobs:
    def __init__(
        self,
        database: Database,
        blobs: Blobs,
        events: Events,
        catalog: Catalog,
        documents: Documents,
        providers: Providers,
        models: ModelLibrary,
    ) -> None:
        self._database = database
        self._blobs = blobs
        self._events = events
        self._catalog = catalog
        self._documents = documents
        self._providers = providers
        self._models = models
        self.stopping = threading.Event()

    def index_waiting(self, project_id: str) -> bool:
        """Indexes one batch of a project's waiting documents. False if there was none."""
        with self._database.write() as session:
            batch = self._claim(session, project_id)
            if not batch:
                return False
            index = active_index(session, project_id) or self._catalog.create(
                session, session.get_one(Project, project_id), active=True
            )
        try:
            embedder = self._embedder(index)
            readings = [
                reading for document in batch if (reading := self._read(document, embedder))
            ]
            if readings:
                self._store(index, preparation.embed(readings, index, embedder, self.stopping))
                self._mark_ready(readings)
        except Exception as error:  # noqa: BLE001 - No document may stay `processing`.
            if not self.stopping.is_set():
                self._record_failure(batch, _explained(error), retry=True)
        return True

    def rebuild(self, project_id: str) -> bool:
        """Moves a project one batch closer to the index it wants. False if it has to wait."""
        with self._database.write() as session:
            index = self._index_being_built(session, project_id)
            if index is None or index.not_before > now():
                return False
            missing = _missing_from(session, index)
            if not missing:
                self._activate(session, index)
                return True
        batch = _batch(doc for doc in missing if doc.status is DocumentStatus.READY)
        if not batch:
            return False
        try:
            embedder = self._embedder(index)
            readings = [preparation.read(self._blobs, document, embedder) for document in batch]
            self._store(index, preparation.embed(readings, index, embedder, self.stopping))
        except Exception as error:  # noqa: BLE001 - The old index answers until a retry works.
            if not self.stopping.is_set():
                self._postpone(index, _explained(error))
        return True

    def _claim(self, session: Session, project_id: str) -> list[Document]:
        due = select(Document).where(
            Document.status == DocumentStatus.PENDING,
            Document.project_id == project_id,
            Document.not_before <= now(),
        )
        batch = _batch(session.exec(due.order_by(Document.id).limit(_BATCH_DOCUMENTS)).all())
        for document in batch:
            self._documents.set_status(session, document, DocumentStatus.PROCESSING)
        return batch

    def _embedder(self, index: SearchIndex) -> Embedder:
        with self._database.read() as session:
            endpoint = self._providers.endpoint(session, index.provider)
        return self._models.embedder(endpoint, index.model)

    def _read(self, document: Document, embedder: Embedder) -> Reading | None:
        try:
            return preparation.read(self._blobs, document, embedder)
        except Exception as error:  # noqa: BLE001 - One bad file never stops the others.
            self._record_failure([document], _explained(error), retry=False)
            return None

    def _store(self, index: SearchIndex, entries: Sequence[Entry]) -> None:
        """Leaves out what was deleted in the meantime."""
        with self._database.write() as session:
            if current := session.get(SearchIndex, index.key):
                current.error = ""
                for entry in entries:
                    if session.get(Document, entry.document_id):
                        self._catalog.put(session, current, entry)

    def _mark_ready(self, readings: Sequence[Reading]) -> None:
        """After `_store` has returned, because only then can the vectors be found."""
        with self._database.write() as session:
            for reading in readings:
                if document := session.get(Document, reading.document.id):
                    document.title = reading.title
                    document.warnings = list(reading.warnings)
                    document.chunk_count = len(reading.chunks)
                    self._documents.set_status(session, document, DocumentStatus.READY)

    def _record_failure(
        self, batch: Sequence[Document], error: CitewellError, *, retry: bool
    ) -> None:
        with self._database.write() as session:
            for claimed in batch:
                document = session.get(Document, claimed.id)
                if document is None or document.status is not DocumentStatus.PROCESSING:
                    continue
                if retry and document.failed_attempts < len(RETRY_DELAYS):
                    document.not_before = now() + RETRY_DELAYS[document.failed_attempts]
                    document.failed_attempts += 1
                    self._documents.set_status(session, document, DocumentStatus.PENDING)
                else:
                    document.error, document.error_reason = str(error), error.reason
                    self._documents.set_status(session, document, DocumentStatus.FAILED)

    def _index_being_built(self, session: Session, project_id: str) -> SearchIndex | None:
        outdated = outdated_indexes(session, project_id)
        for index in outdated:
            if not index.active:  # The project changed its mind again.
                self._catalog.drop(session, index)
        if not any(index.active for index in outdated):
            return None
        return next_index(session, project_id) or self._catalog.create(
            session, session.get_one(Project, project_id), active=False
        )

    def _activate(self, session: Session, index: SearchIndex) -> None:
        if old := active_index(session, index.project_id):
            self._catalog.drop(session, old)
        index.active = True
        entries = select(Document, IndexedDocument.chunk_count).join(IndexedDocument)
        for document, chunks in session.exec(entries.where(IndexedDocument.index_key == index.key)):
            document.chunk_count = chunks
        self._requeue_model_failures(session, index.project_id)
        self._events.record(session, index.project_id, EventKind.INDEX_CHANGED, index.project_id)

    def _requeue_model_failures(self, session: Session, project_id: str) -> None:
        """What the old model failed on deserves a try with the new one."""
        failed = Document.error_reason == ModelUnavailableError.reason
        for document in session.exec(
            select(Document).where(Document.project_id == project_id, failed)
        ):
            document.error, document.error_reason, document.failed_attempts = "", "", 0
            self._documents.set_status(session, document, DocumentStatus.PENDING)

    def _postpone(self, index: SearchIndex, error: CitewellError) -> None:
        with self._database.write() as session:
            if current := session.get(SearchIndex, index.key):
                current.error, current.not_before = str(error), now() + REBUILD_RETRY_DELAY


def _missing_from(session: Session, index: SearchIndex) -> Sequence[Document]:
    """Documents in progress count, since they are on their way into the old index."""
    present = select(IndexedDocument.document_id).where(
        IndexedDocument.index_key == index.key, IndexedDocument.document_id == Document.id
    )
    missing = select(Document).where(
        Document.project_id == index.project_id,
        col(Document.status).in_([DocumentStatus.READY, DocumentStatus.PROCESSING]),
        ~present.exists(),
    )
    return session.exec(missing.order_by(Document.id).limit(_BATCH_DOCUMENTS)).all()


def _batch(documents: Iterable[Document]) -> list[Document]:
    """Small documents go together. A large one goes alone, as does one that keeps failing."""
    batch: list[Document] = []
    room = _BATCH_BYTES
    for document in documents:
        room -= _BATCH_BYTES if document.failed_attempts > 1 else document.size_bytes
        if batch and room < 0:
            break
        batch.append(document)
    return batch


def _explained(error: Exception) -> CitewellError:
    if isinstance(error, CitewellError):
        return error
    log.error("Indexing failed.", exc_info=error)
    return CitewellError(
        "Indexing failed through a fault in Citewell. The server's log has the cause."
    )
