"""Projects' indexes and the chunks in them. Every write to an index goes through here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, or_, select

from citewell.errors import ModelUnavailableError
from citewell.search import hidden
from citewell.search.index import Backend, Index, Posting
from citewell.search.vectors import unpack_vectors
from citewell.settings import MAX_DIMENSIONS
from citewell.store.tables import (
    Chunk,
    HiddenChunk,
    HiddenReason,
    IndexedDocument,
    Project,
    SearchIndex,
)
from citewell.text.tokenizer import terms

# A document with more chunks than this is written, and deleted, in several transactions.
CHUNKS_AT_ONCE = 256

_REFILL_BATCH = 1_000


@dataclass(frozen=True)
class ChunkBatch:
    """Consecutive chunks of one document."""

    chunks: Sequence[Chunk]
    terms: Sequence[str]  # For each chunk, with spaces between them.


@dataclass(frozen=True)
class IndexEntry:
    """A document's finished rows for one index, so that the transaction only has to write them."""

    indexed: IndexedDocument
    whole: ChunkBatch | None  # None if its chunks are staged.


class Catalog:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def open(self, index: SearchIndex) -> Index:
        return self._backend.index(index)

    def tidy(self) -> None:
        self._backend.tidy()

    def create(self, session: Session, project: Project, *, active: bool) -> SearchIndex:
        index = SearchIndex(
            project_id=project.id,
            provider=project.embedding_provider,
            model=project.embedding_model,
            wanted_dimensions=project.embedding_dimensions,
            contextual=project.contextual,
            active=active,
        )
        session.add(index)
        session.flush()
        return index

    def drop(self, session: Session, index: SearchIndex) -> None:
        if index.dimensions:
            self.open(index).drop(session)
        its_chunks = col(Chunk.index_key) == index.key
        keys = session.exec(select(Chunk.key).where(its_chunks).limit(CHUNKS_AT_ONCE + 1)).all()
        if len(keys) <= CHUNKS_AT_ONCE:
            _delete_rows(session, keys)
        else:
            for reason in HiddenReason.STAGED, HiddenReason.DISABLED:
                hidden.change(session, reason, HiddenReason.RETIRED, index.key)
            hidden.hide(session, HiddenReason.RETIRED, its_chunks)
        session.delete(index)
        session.flush()

    def stage(self, session: Session, index: SearchIndex, part: ChunkBatch) -> None:
        """Adds chunks that stay hidden until `put` is called for their document."""
        self._add(session, index, part, searchable=True)
        keys = [chunk.key for chunk in part.chunks]
        hidden.hide(session, HiddenReason.STAGED, col(Chunk.key).in_(keys))

    def unstage(self, session: Session, index: SearchIndex, document_id: str) -> None:
        hidden.change(session, HiddenReason.STAGED, HiddenReason.RETIRED, index.key, document_id)

    def put(
        self, session: Session, index: SearchIndex, entry: IndexEntry, *, searchable: bool
    ) -> None:
        """Replaces whatever the index holds of the entry's document."""
        indexed, document_id = entry.indexed, entry.indexed.document_id
        self.remove(session, index, document_id)
        if entry.whole:
            self.unstage(session, index, document_id)
            self._add(session, index, entry.whole, searchable=searchable)
        elif searchable:
            hidden.show(session, HiddenReason.STAGED, index.key, document_id)
        else:
            hidden.change(
                session, HiddenReason.STAGED, HiddenReason.DISABLED, index.key, document_id
            )
        indexed.searchable = searchable
        session.add(indexed)
        _tally(index, indexed, +1)
        session.flush()

    def refill(self, session: Session, index: SearchIndex) -> None:
        """Rebuilds an index's words and vectors from its chunk rows, after a restore."""
        if not index.dimensions:
            return
        self.open(index).create(session)
        # Staged chunks have no stored language yet, so their documents are indexed afresh.
        hidden.change(session, HiddenReason.STAGED, HiddenReason.RETIRED, index.key)
        stored = select(Chunk.key, Chunk.search_text, IndexedDocument.language, Chunk.vector).where(
            Chunk.index_key == index.key,
            IndexedDocument.index_key == index.key,
            IndexedDocument.document_id == Chunk.document_id,
            hidden.is_current(),
            col(IndexedDocument.searchable) | hidden.is_hidden(),
        )
        for rows in session.exec(stored.execution_options(yield_per=_REFILL_BATCH)).partitions():
            postings = [Posting(key, terms(text, lang), vector) for key, text, lang, vector in rows]
            self.open(index).add(session, postings)

    def set_searchable(
        self, session: Session, index: SearchIndex, document_id: str, searchable: bool
    ) -> None:
        """Enables or disables a document's chunks, so that disabled ones are never candidates."""
        indexed = session.get(IndexedDocument, (index.key, document_id))
        if indexed is None or indexed.searchable == searchable:
            return
        its_chunks = _current_chunks(index, document_id)
        if not searchable and indexed.chunk_count > CHUNKS_AT_ONCE:
            hidden.hide(session, HiddenReason.DISABLED, *its_chunks)
        elif not hidden.show(session, HiddenReason.DISABLED, index.key, document_id):
            rows = session.exec(select(Chunk).where(*its_chunks).order_by(col(Chunk.key)))
            chunks = [Chunk(**row.model_dump(exclude={"key"})) for row in rows]
            words = [" ".join(terms(chunk.search_text, indexed.language)) for chunk in chunks]
            entry = IndexEntry(IndexedDocument(**indexed.model_dump()), ChunkBatch(chunks, words))
            self.put(session, index, entry, searchable=searchable)
            return
        _tally(index, indexed, -1)
        indexed.searchable = searchable
        _tally(index, indexed, +1)

    def purge(self, session: Session, project_id: str) -> None:
        for index in indexes_of(session, project_id):
            if index.dimensions:
                self.open(index).purge(session)

    def remove(self, session: Session, index: SearchIndex, document_id: str) -> None:
        """Removes a document's current version, and leaves any version that is being staged."""
        indexed = session.get(IndexedDocument, (index.key, document_id))
        if indexed is None:
            return
        its_chunks = _current_chunks(index, document_id)
        if indexed.chunk_count <= CHUNKS_AT_ONCE:
            keys = session.exec(select(Chunk.key).where(*its_chunks)).all()
            self.open(index).remove(session, keys)
            _delete_rows(session, keys)
        else:
            hidden.change(
                session, HiddenReason.DISABLED, HiddenReason.RETIRED, index.key, document_id
            )
            hidden.hide(session, HiddenReason.RETIRED, *its_chunks)
        session.delete(indexed)
        _tally(index, indexed, -1)
        session.flush()

    def sweep(self, session: Session, index_key: int, limit: int) -> int:
        """Deletes some retired chunks, whose index may be gone. Returns how many."""
        keys = hidden.retired_keys(session, index_key, limit)
        if keys and (index := session.get(SearchIndex, index_key)):
            self.open(index).remove(session, keys)
        _delete_rows(session, keys)
        return len(keys)

    def _add(
        self, session: Session, index: SearchIndex, part: ChunkBatch, *, searchable: bool
    ) -> None:
        dimensions = unpack_vectors([part.chunks[0].vector]).shape[1]
        if index.dimensions not in (0, dimensions):
            raise ModelUnavailableError(
                f"{index.model} now gives vectors of {dimensions} dimensions, and the index "
                f"holds {index.dimensions}. Restore the model, or choose one by another name."
            )
        if dimensions > MAX_DIMENSIONS:
            raise ModelUnavailableError(
                f"{index.model} gives vectors of {dimensions:,} dimensions, and the limit is "
                f"{MAX_DIMENSIONS:,}. Set fewer dimensions."
            )
        if not index.dimensions:
            index.dimensions = dimensions
            self.open(index).create(session)
        session.add_all(part.chunks)
        session.flush()
        if searchable:
            pairs = zip(part.chunks, part.terms, strict=True)
            postings = [Posting(chunk.key, words.split(), chunk.vector) for chunk, words in pairs]
            self.open(index).add(session, postings)


def indexes_of(session: Session, project_id: str) -> Sequence[SearchIndex]:
    return session.exec(select(SearchIndex).where(SearchIndex.project_id == project_id)).all()


def active_index(session: Session, project_id: str) -> SearchIndex | None:
    return next((index for index in indexes_of(session, project_id) if index.active), None)


def next_index(session: Session, project_id: str) -> SearchIndex | None:
    return next((index for index in indexes_of(session, project_id) if not index.active), None)


def is_outdated() -> ColumnElement[bool]:
    """Matches a `SearchIndex`, joined to its `Project`, that no longer fits the settings."""
    return or_(
        col(SearchIndex.provider) != Project.embedding_provider,
        col(SearchIndex.model) != Project.embedding_model,
        col(SearchIndex.wanted_dimensions) != Project.embedding_dimensions,
        col(SearchIndex.contextual) != Project.contextual,
        col(SearchIndex.lacks_prefixes),
    )


def outdated_indexes(session: Session, project_id: str) -> Sequence[SearchIndex]:
    outdated = select(SearchIndex).join(Project).where(Project.id == project_id, is_outdated())
    return session.exec(outdated).all()


def is_reindexing(session: Session, project_id: str) -> bool:
    return any(index.active for index in outdated_indexes(session, project_id))


def _current_chunks(index: SearchIndex, document_id: str) -> list[ColumnElement[bool]]:
    its_own = col(Chunk.document_id) == document_id, col(Chunk.index_key) == index.key
    return [*its_own, hidden.is_current()]


def _delete_rows(session: Session, keys: Sequence[int]) -> None:
    session.exec(delete(Chunk).where(col(Chunk.key).in_(keys)))
    session.exec(delete(HiddenChunk).where(col(HiddenChunk.key).in_(keys)))


def _tally(index: SearchIndex, document: IndexedDocument, sign: int) -> None:
    if not document.searchable:
        return
    languages = Counter(index.languages)
    languages[document.language] += sign * document.chunk_count
    index.languages = dict((+languages).most_common())
    index.document_count += sign
    index.chunk_count += sign * document.chunk_count
    index.term_count += sign * document.term_count
