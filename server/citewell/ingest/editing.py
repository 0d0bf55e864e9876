"""Edits an existing document. Each change applies from the very next question."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlmodel import Session

from citewell.errors import InvalidArgumentError, NotFoundError
from citewell.ingest import dependents, originals, tags
from citewell.ingest.documents import Documents, blob_name, chunks_of
from citewell.ingest.submissions import Submission, checked_title
from citewell.search import trust
from citewell.search.catalog import Catalog, indexes_of, next_index
from citewell.store.blobs import Blobs
from citewell.store.content_version import clear_answer_cache
from citewell.store.tables import (
    Chunk,
    Document,
    DocumentStatus,
    IndexedDocument,
    Source,
    now,
)
from citewell.validation import checked_url

DOCUMENT_FIELDS = ("title", "url", "enabled", "downloadable", "trust_score", "tag_ids")
CHUNK_FIELDS = ("trust_score",)

_CLOCK_SKEW = timedelta(minutes=5)


@dataclass(frozen=True)
class Editor:
    blobs: Blobs
    catalog: Catalog
    documents: Documents

    def update(self, session: Session, document: Document, changes: Mapping[str, Any]) -> None:
        """Applies changed fields. A value of None resets its field to the default."""
        if "url" in changes:
            document.url = checked_url("url", changes["url"])
        if "downloadable" in changes:
            document.downloadable = changes["downloadable"]
        if "trust_score" in changes:
            _set_trust(session, document, changes["trust_score"])
        if "tag_ids" in changes:
            tags.set_for_document(session, document, changes["tag_ids"])
        if "title" in changes and changes["title"] != document.title:
            document.given_title = checked_title(changes["title"])
            document.set_title(document.given_title or document.title)
            self._requeue(session, document)
        if "enabled" in changes:
            was_enabled, document.enabled = document.enabled, changes["enabled"] is not False
            if document.enabled != was_enabled:
                dependents.switched(session, document)
            self._update_indexes(session, document)
        self._changed(session, document)

    def set_behind_sign_in(self, session: Session, document: Document, is_behind: bool) -> None:
        if document.behind_sign_in != is_behind:
            document.behind_sign_in = is_behind
            self._update_indexes(session, document)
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

    def replace(self, session: Session, document: Document, submission: Submission) -> None:
        if document.source_id:
            raise InvalidArgumentError(
                "This document mirrors a source, whose next sync would undo the change. Edit the "
                "page there, or disable this document and add another."
            )
        document.page_facts = {}
        self.rewrite(session, document, submission)

    def rewrite(
        self, session: Session, document: Document, submission: Submission, stored_as: str = ""
    ) -> None:
        """Queues new content for indexing. The old chunks answer until it is indexed whole."""
        old_blob = blob_name(document)
        document.file_number += submission.digest != document.content_digest
        document.content_digest, document.size_bytes = submission.digest, len(submission.data)
        document.file_name, document.content_type = submission.file_name, submission.format
        document.written_at = document.verified_at = now()
        dependents.rewritten(session, document, submission)
        self._requeue(session, document)
        self._changed(session, document)
        if blob_name(document) != old_blob:
            if blob_name(document) != stored_as:
                self.blobs.put(blob_name(document), submission.data)
            originals.discard(session, self.blobs, old_blob)

    def withdraw_outdated(self, session: Session, document: Document) -> None:
        """Removes the chunks of an earlier revision, if an index still has them."""
        for index in indexes_of(session, document.project_id):
            indexed = session.get(IndexedDocument, (index.key, document.id))
            if indexed and indexed.revision != document.revision:
                self.catalog.remove(session, index, document.id)
                document.chunk_count = document.token_count = 0
                self._changed(session, document)

    def _update_indexes(self, session: Session, document: Document) -> None:
        for index in indexes_of(session, document.project_id):
            self.catalog.set_searchable(session, index, document.id, document.may_answer)

    def _requeue(self, session: Session, document: Document) -> None:
        if unfinished_index := next_index(session, document.project_id):
            self.catalog.remove(session, unfinished_index, document.id)
        self.documents.forget_progress(session, document)
        document.revision += 1
        document.error, document.error_reason, document.warnings = "", "", []
        document.failed_attempts, document.interruptions, document.not_before = 0, 0, now()
        document.status = DocumentStatus.PENDING

    def _changed(self, session: Session, document: Document) -> None:
        self.documents.announce(session, document)
        clear_answer_cache(session, document.project_id)


def _set_trust(session: Session, document: Document, score: float | None) -> None:
    document.inherits_trust = score is None
    if score is None:
        score = session.get_one(Source, document.source_id).trust_score if document.source_id else 1
    document.trust_score = trust.checked_score(score)
