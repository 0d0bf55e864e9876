"""Changes to a document that exists. Each applies from the very next question."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session

from citewell.checks import checked_url
from citewell.errors import InvalidArgumentError, NotFoundError
from citewell.ingest.documents import Documents, Submission, blob_name, checked_title, chunks_of
from citewell.search import trust
from citewell.search.catalog import Catalog, indexes_of
from citewell.store.blobs import Blobs
from citewell.store.content_version import forget_answers
from citewell.store.database import after_commit
from citewell.store.tables import Chunk, Document, DocumentStatus, now

DOCUMENT_FIELDS = ("title", "url", "enabled", "trust_score")
CHUNK_FIELDS = ("trust_score",)

_CLOCK_SKEW = timedelta(minutes=5)


@dataclass(frozen=True)
class Editor:
    blobs: Blobs
    catalog: Catalog
    documents: Documents

    def update(self, session: Session, document: Document, changes: Mapping[str, Any]) -> None:
        """A value of None goes back to what a new document has."""
        if "url" in changes:
            document.url = checked_url("url", changes["url"])
        if "trust_score" in changes:
            score = changes["trust_score"]
            document.trust_score = 1 if score is None else trust.checked_score(score)
        if "title" in changes and changes["title"] != document.title:
            document.given_title = checked_title(changes["title"])
            document.title = document.given_title or document.title
            self._requeue(session, document, old_chunks_answer=True)
        if "enabled" in changes:
            document.enabled = changes["enabled"] is not False
            for index in indexes_of(session, document.project_id):
                self.catalog.set_searchable(session, index, document.id, document.enabled)
        self._changed(session, document)

    def update_chunk(
        self, session: Session, document: Document, chunk_id: str, changes: Mapping[str, Any]
    ) -> Chunk:
        chunk = next(
            (chunk for chunk in chunks_of(session, document) if chunk.id == chunk_id), None
        )
        if chunk is None:
            raise NotFoundError("This document has no such chunk. A new index has new chunks.")
        if "trust_score" in changes:
            scores, digest = dict(document.chunk_trust_scores), trust.chunk_digest(chunk.content)
            scores.pop(digest, None)
            if changes["trust_score"] is not None:
                scores[digest] = trust.checked_score(changes["trust_score"])
            document.chunk_trust_scores = scores
        self._changed(session, document)
        return chunk

    def verify(self, session: Session, document: Document, moment: datetime | None) -> None:
        if moment and moment > now() + _CLOCK_SKEW:
            raise InvalidArgumentError("verify_time is in the future.")
        document.verified_at = moment or now()
        self._changed(session, document)

    def replace_text(self, session: Session, document: Document, submission: Submission) -> None:
        old_blob = blob_name(document)
        document.content_digest = hashlib.sha256(submission.data).hexdigest()
        document.file_name, document.content_type = "", submission.format
        document.size_bytes, document.chunk_count = len(submission.data), 0
        document.written_at = document.verified_at = now()
        self._requeue(session, document, old_chunks_answer=False)
        self._changed(session, document)
        if blob_name(document) != old_blob:
            self.blobs.put(blob_name(document), submission.data)
            after_commit(session, lambda: self.blobs.delete(old_blob))

    def _requeue(self, session: Session, document: Document, *, old_chunks_answer: bool) -> None:
        for index in indexes_of(session, document.project_id):
            if not (index.active and old_chunks_answer):
                self.catalog.remove(session, index, document.id)
        document.revision += 1
        document.error, document.error_reason, document.warnings = "", "", []
        document.failed_attempts, document.not_before = 0, now()
        document.status = DocumentStatus.PENDING

    def _changed(self, session: Session, document: Document) -> None:
        self.documents.announce(session, document)
        forget_answers(session, document.project_id)
