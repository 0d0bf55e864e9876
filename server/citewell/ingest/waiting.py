"""The job that puts waiting documents into the index that answers. Its state is all in rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session, select

from citewell.accounts.project_models import ProjectModels
from citewell.errors import CitewellError
from citewell.ingest import batches
from citewell.ingest.documents import Documents
from citewell.ingest.editing import Editor
from citewell.ingest.model_choice import ModelChoice
from citewell.ingest.preparation import Preparation, Reading
from citewell.models.base import Embedder
from citewell.search.catalog import Catalog, active_index
from citewell.store.content_version import forget_answers
from citewell.store.database import Database
from citewell.store.tables import Document, DocumentStatus, Project, SearchIndex, now

RETRY_DELAYS = [timedelta(seconds=seconds) for seconds in (1, 4, 15, 60)]


@dataclass(frozen=True)
class WaitingJob:
    database: Database
    catalog: Catalog
    documents: Documents
    editor: Editor
    models: ProjectModels
    preparation: Preparation
    model_choice: ModelChoice

    def step(self, project_id: str) -> bool:
        """Indexes one batch of a project's waiting documents. False if there was none."""
        with self.database.write() as session:
            batch = self._claim(session, project_id)
            if not batch:
                return False
            index = active_index(session, project_id) or self.catalog.create(
                session, session.get_one(Project, project_id), active=True
            )
        try:
            self._index(batch, index)
        except Exception as error:  # noqa: BLE001 - No document may stay `processing`.
            if not self.preparation.stopping.is_set():
                self._record_failure(batch, batches.explained(error), retry=True)
        return True

    def _claim(self, session: Session, project_id: str) -> list[Document]:
        due = select(Document).where(
            Document.status == DocumentStatus.PENDING,
            Document.project_id == project_id,
            Document.not_before <= now(),
        )
        oldest = session.exec(due.order_by(Document.id).limit(batches.MAX_DOCUMENTS)).all()
        batch = batches.first_batch(oldest)
        for document in batch:
            self.documents.set_status(session, document, DocumentStatus.PROCESSING)
        return batch

    def _index(self, batch: Sequence[Document], index: SearchIndex) -> None:
        embedder = self.models.embedder(index)
        readings = [read for document in batch if (read := self._read(document, index, embedder))]
        if not readings:
            return
        entries = self.preparation.embed(readings, index, embedder)
        with self.database.write() as session:
            batches.store(session, self.catalog, index.key, readings, entries)
        self.model_choice.follow_content(index.project_id)
        # A transaction of its own, because the vectors can be found only after that commit.
        with self.database.write() as session:
            for reading in readings:
                if document := batches.unchanged(session, reading.document):
                    document.chunk_count = len(reading.chunks)
                    self.documents.set_status(session, document, DocumentStatus.READY)
            forget_answers(session, index.project_id)

    def _read(self, document: Document, index: SearchIndex, embedder: Embedder) -> Reading | None:
        try:
            return self.preparation.read(document, index, embedder)
        except Exception as error:  # noqa: BLE001 - One bad file never stops the others.
            if not self.preparation.stopping.is_set():
                self._record_failure([document], batches.explained(error), retry=False)
            return None

    def _record_failure(
        self, batch: Sequence[Document], error: CitewellError, *, retry: bool
    ) -> None:
        with self.database.write() as session:
            for claimed in batch:
                document = batches.unchanged(session, claimed)
                if document is None or document.status is not DocumentStatus.PROCESSING:
                    continue
                if retry and document.failed_attempts < len(RETRY_DELAYS):
                    document.not_before = now() + RETRY_DELAYS[document.failed_attempts]
                    document.failed_attempts += 1
                    self.documents.set_status(session, document, DocumentStatus.PENDING)
                else:
                    document.error, document.error_reason = str(error), error.reason
                    self.documents.set_status(session, document, DocumentStatus.FAILED)
                    if not retry:  # Through an outage of its embedder, the old content answers.
                        self.editor.withdraw_outdated(session, document)
