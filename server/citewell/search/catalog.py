"""Projects' indexes and the chunks in them. Every write to an index goes through here."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, or_, select

from citewell.errors import ModelUnavailableError
from citewell.search.bm25 import pack_counts
from citewell.search.index import Backend, Index, Posting
from citewell.search.tokenizer import terms
from citewell.search.vectors import unpack_vectors
from citewell.settings import MAX_DIMENSIONS
from citewell.store.tables import Chunk, IndexedDocument, Project, SearchIndex

_REFILL_BATCH = 1_000


@dataclass(frozen=True)
class Entry:
    """A document made ready for one index, so that the transaction has only to write."""

    document_id: str
    revision: int
    chunks: Sequence[Chunk]
    language: str
    terms: Sequence[Sequence[str]]  # For each chunk.
    token_count: int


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
        session.delete(index)
        session.flush()

    def put(self, session: Session, index: SearchIndex, entry: Entry, *, searchable: bool) -> None:
        """Replaces whatever the index holds of the entry's document."""
        dimensions = unpack_vectors([entry.chunks[0].vector]).shape[1]
        if index.dimensions not in (0, dimensions):
            raise ModelUnavailableError(
                f"{index.model} now gives vectors of {dimensions} dimensions, and the index "
                f"holds {index.dimensions}. Restore the model, or choose one by another name."
            )
        if dimensions > MAX_DIMENSIONS:
            raise ModelUnavailableError(
                f"{index.model} gives vectors of {dimensions:,} dimensions, and the limit is "
                f"{MAX_DIMENSIONS:,}. Set embedding_dimensions."
            )
        if not index.dimensions:
            index.dimensions = dimensions
            self.open(index).create(session)
        self.remove(session, index, entry.document_id)
        all_terms = [term for of_chunk in entry.terms for term in of_chunk]
        indexed = IndexedDocument(
            index_key=index.key,
            document_id=entry.document_id,
            revision=entry.revision,
            searchable=searchable,
            language=entry.language,
            chunk_count=len(entry.chunks),
            token_count=entry.token_count,
            term_count=len(all_terms),
            term_counts=pack_counts(all_terms),
        )
        session.add_all([indexed, *entry.chunks])
        _tally(index, indexed, +1)
        session.flush()
        if searchable:
            pairs = zip(entry.chunks, entry.terms, strict=True)
            postings = [Posting(chunk.key, its_terms, chunk.vector) for chunk, its_terms in pairs]
            self.open(index).add(session, postings)

    def refill(self, session: Session, index: SearchIndex) -> None:
        """Makes an index searchable from its chunks' rows alone, as a restore leaves them."""
        if not index.dimensions:
            return
        self.open(index).create(session)
        stored = select(Chunk.key, Chunk.search_text, IndexedDocument.language, Chunk.vector).where(
            Chunk.index_key == index.key,
            IndexedDocument.index_key == index.key,
            IndexedDocument.document_id == Chunk.document_id,
            IndexedDocument.searchable,
        )
        for rows in session.exec(stored.execution_options(yield_per=_REFILL_BATCH)).partitions():
            postings = [Posting(key, terms(text, lang), vector) for key, text, lang, vector in rows]
            self.open(index).add(session, postings)

    def set_searchable(
        self, session: Session, index: SearchIndex, document_id: str, searchable: bool
    ) -> None:
        """Puts the same chunks again, so that a disabled document takes no candidate's place."""
        indexed = session.get(IndexedDocument, (index.key, document_id))
        if indexed is None or indexed.searchable == searchable:
            return
        stored = select(Chunk).where(Chunk.document_id == document_id, Chunk.index_key == index.key)
        chunks = [
            Chunk(**row.model_dump(exclude={"key"}))
            for row in session.exec(stored.order_by(col(Chunk.key)))
        ]
        chunk_terms = [terms(chunk.search_text, indexed.language) for chunk in chunks]
        self.put(
            session,
            index,
            Entry(
                document_id,
                indexed.revision,
                chunks,
                indexed.language,
                chunk_terms,
                indexed.token_count,
            ),
            searchable=searchable,
        )

    def remove(self, session: Session, index: SearchIndex, document_id: str) -> None:
        indexed = session.get(IndexedDocument, (index.key, document_id))
        if indexed is None:
            return
        its_chunks = col(Chunk.document_id) == document_id, col(Chunk.index_key) == index.key
        self.open(index).remove(session, session.exec(select(Chunk.key).where(*its_chunks)).all())
        session.exec(delete(Chunk).where(*its_chunks))
        session.delete(indexed)
        _tally(index, indexed, -1)
        session.flush()


def indexes_of(session: Session, project_id: str) -> Sequence[SearchIndex]:
    return session.exec(select(SearchIndex).where(SearchIndex.project_id == project_id)).all()


def active_index(session: Session, project_id: str) -> SearchIndex | None:
    return next((index for index in indexes_of(session, project_id) if index.active), None)


def next_index(session: Session, project_id: str) -> SearchIndex | None:
    return next((index for index in indexes_of(session, project_id) if not index.active), None)


def is_outdated() -> ColumnElement[bool]:
    """Of a `SearchIndex` joined to its `Project`: the project now wants another index."""
    return or_(
        col(SearchIndex.provider) != Project.embedding_provider,
        col(SearchIndex.model) != Project.embedding_model,
        col(SearchIndex.wanted_dimensions) != Project.embedding_dimensions,
        col(SearchIndex.contextual) != Project.contextual,
    )


def outdated_indexes(session: Session, project_id: str) -> Sequence[SearchIndex]:
    outdated = select(SearchIndex).join(Project).where(Project.id == project_id, is_outdated())
    return session.exec(outdated).all()


def is_reindexing(session: Session, project_id: str) -> bool:
    return any(index.active for index in outdated_indexes(session, project_id))


def _tally(index: SearchIndex, document: IndexedDocument, sign: int) -> None:
    if not document.searchable:
        return
    languages = Counter(index.languages)
    languages[document.language] += sign * document.chunk_count
    index.languages = dict((+languages).most_common())
    index.document_count += sign
    index.chunk_count += sign * document.chunk_count
    index.term_count += sign * document.term_count
