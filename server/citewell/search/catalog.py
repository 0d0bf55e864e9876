"""Projects' indexes and the chunks in them. Every write to an index goes through here."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, or_, select

from citewell.errors import ModelUnavailableError
from citewell.search.bm25 import pack_counts
from citewell.search.index import Backend, Index
from citewell.store.tables import Chunk, IndexedDocument, Project, SearchIndex


@dataclass(frozen=True)
class Entry:
    """A document made ready for one index, so that the transaction has only to write."""

    document_id: str
    chunks: Sequence[Chunk]
    terms: Sequence[Sequence[str]]  # For each chunk.
    dimensions: int


class Catalog:
    def __init__(self, backend: Backend) -> None:
        self._backend = backend

    def open(self, index: SearchIndex) -> Index:
        return self._backend.index(index.key)

    def checkpoint(self) -> None:
        self._backend.checkpoint()

    def create(self, session: Session, project: Project, *, active: bool) -> SearchIndex:
        index = SearchIndex(
            project_id=project.id,
            provider=project.embedding_provider,
            model=project.embedding_model,
            active=active,
        )
        session.add(index)
        session.flush()
        self.open(index).create(session)
        return index

    def drop(self, session: Session, index: SearchIndex) -> None:
        self.open(index).drop(session)
        session.delete(index)
        session.flush()

    def put(self, session: Session, index: SearchIndex, entry: Entry) -> None:
        """Replaces whatever the index holds of the entry's document."""
        if index.dimensions not in (0, entry.dimensions):
            raise ModelUnavailableError(
                f"{index.model} now gives vectors of {entry.dimensions} dimensions, and the index "
                f"holds {index.dimensions}. Restore the model, or choose one by another name."
            )
        index.dimensions = entry.dimensions
        self.remove(session, index, entry.document_id)
        all_terms = [term for terms in entry.terms for term in terms]
        indexed = IndexedDocument(
            index_key=index.key,
            document_id=entry.document_id,
            chunk_count=len(entry.chunks),
            term_count=len(all_terms),
            term_counts=pack_counts(all_terms),
        )
        session.add_all([indexed, *entry.chunks])
        _tally(index, indexed, +1)
        session.flush()
        keys = [chunk.key for chunk in entry.chunks]
        self.open(index).add(session, dict(zip(keys, entry.terms, strict=True)))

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
    )


def outdated_indexes(session: Session, project_id: str) -> Sequence[SearchIndex]:
    outdated = select(SearchIndex).join(Project).where(Project.id == project_id, is_outdated())
    return session.exec(outdated).all()


def is_reindexing(session: Session, project_id: str) -> bool:
    return any(index.active for index in outdated_indexes(session, project_id))


def _tally(index: SearchIndex, document: IndexedDocument, sign: int) -> None:
    index.document_count += sign
    index.chunk_count += sign * document.chunk_count
    index.term_count += sign * document.term_count
