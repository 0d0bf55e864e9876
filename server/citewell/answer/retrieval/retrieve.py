"""Finds candidate passages with a vector search and a word search, run concurrently."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sqlalchemy import and_, select
from sqlalchemy.orm import aliased
from sqlmodel import Session, col

from citewell.accounts.project_models import ProjectModels
from citewell.answer.passages import Findings, Query
from citewell.answer.retrieval import overview
from citewell.answer.retrieval.cross_language import CrossLanguageSearch
from citewell.answer.retrieval.query import QueryText, rarest, texts_of
from citewell.answer.retrieval.scoring import CandidateKeys, Candidates, scored
from citewell.answer.retrieval.spelling import Speller
from citewell.answer.trace import Trace
from citewell.answer.values import Question
from citewell.errors import ModelUnavailableError
from citewell.models.base import Embedder, Vectors
from citewell.search.catalog import Catalog, active_index
from citewell.search.hidden import is_current
from citewell.search.index import Among
from citewell.search.scales import ACROSS_LANGUAGES, scales_of
from citewell.search.vectors import shortened, unpack_vectors
from citewell.store.database import Database
from citewell.store.tables import Chunk, Document, DocumentTag, IndexedDocument, SearchIndex

_PREVIOUS = aliased(Chunk)
# Plain rows, which load several times faster than models do.
_CANDIDATES: Any = (
    select(
        Chunk.__table__,  # type: ignore[attr-defined]
        *map(col, (Document.title, Document.url, Document.downloadable, Document.verified_at)),
        col(Document.file_name),
        *map(col, (Document.trust_score, Document.chunk_trust_scores, IndexedDocument.language)),
        col(IndexedDocument.term_counts).label("document_term_counts"),
        col(_PREVIOUS.headings).label("previous_headings"),
    )
    .join_from(Chunk, Document, col(Chunk.document_id) == Document.id)
    .join(IndexedDocument)
    .outerjoin(
        _PREVIOUS,
        and_(
            col(_PREVIOUS.key) == Chunk.key - 1,
            col(_PREVIOUS.document_id) == Chunk.document_id,
            is_current(_PREVIOUS),
        ),
    )
    .where(col(IndexedDocument.index_key) == Chunk.index_key, col(IndexedDocument.searchable))
    .where(is_current())
    .order_by(col(Chunk.key))
)


@dataclass(frozen=True)
class _Scope:
    index: SearchIndex
    among: Among
    limit: int
    embedder: Embedder
    crosses_languages: bool


class Retriever:
    def __init__(
        self, database: Database, catalog: Catalog, models: ProjectModels, public_url: str
    ) -> None:
        self._public_url = public_url
        self._database = database
        self._catalog = catalog
        self._models = models
        self._cross_language = CrossLanguageSearch(database, models.library)
        self._embeddings = ThreadPoolExecutor(32, "embed-question")

    def retrieve(self, question: Question, query: Query, trace: Trace) -> Findings | None:
        """Returns the scored passages, or None if the project has no content with those tags.

        No connection is held while the embedder runs. If a new index becomes active meanwhile, the
        search restarts, so that two models' vectors never mix.
        """
        if (scope := self._scope(question, query)) is None:
            return None
        index = scope.index
        with self._database.read() as session:
            if not _is_active(session, index):
                return self.retrieve(question, query, trace)
            with trace.timing("spelling"):
                corrected = self._corrected(session, scope, query)
            texts = texts_of(corrected, index)
            embedding = self._embeddings.submit(
                copy_context().run, self._embed, scope, texts, trace
            )
            with trace.timing("word_search"):
                frequencies, nominated = self._by_words(session, scope, corrected, texts)
        with self._models.health.watching(index.provider, index.model):
            vectors, target = embedding.result()
        with self._database.read() as session:
            if is_active := _is_active(session, index):
                with trace.timing("vector_search"):
                    opened = self._catalog.open(index)
                    nearest = opened.nearest(session, target, scope.limit, scope.among)
                    nominated = replace(nominated, by_vector=nearest)
                with trace.timing("load"):
                    found = _CANDIDATES.where(col(Chunk.key).in_(nominated.keys))
                    rows = session.connection().execute(found).all()
                    scales = scales_of(session, index, question.settings, query.language)
        if not is_active:
            return self.retrieve(question, query, trace)
        if not rows:
            return None
        with trace.timing("fuse"):
            cosines = vectors @ self._vectors_of(rows, scope).T
            if scope.crosses_languages:
                scales = replace(scales, embedder=ACROSS_LANGUAGES)
            candidates = Candidates(index, corrected, texts, frequencies, rows, cosines, nominated)
            return scored(candidates, question.settings, scales, self._public_url)

    def _scope(self, question: Question, query: Query) -> _Scope | None:
        with self._database.read() as session:
            index = active_index(session, question.project_id)
            if index is None or not index.chunk_count:
                return None
            if (among := tagged_chunks(session, index, question.tag_ids)) == []:
                return None
        multilingual = self._cross_language.embedder_for(query.language, index)
        embedder = multilingual or self._models.embedder(index)
        limit = question.settings.retrieval_candidates
        return _Scope(index, among, limit, embedder, multilingual is not None)

    def _corrected(self, session: Session, scope: _Scope, query: Query) -> Query:
        if query.language not in scope.index.languages:
            return query
        opened, count_tokens = self._catalog.open(scope.index), scope.embedder.count_tokens
        speller = Speller(session, opened, scope.among, query.language, count_tokens)
        query = replace(query, text=overview.without_site_name(session, scope.index, opened, query))
        text = speller.corrected(query.text)
        subject = query.subject and speller.corrected(query.subject)
        as_typed = query.text if text != query.text else ""
        return replace(query, text=text, subject=subject, as_typed=as_typed)

    def _embed(
        self, scope: _Scope, texts: Sequence[QueryText], trace: Trace
    ) -> tuple[Vectors, Vectors]:
        """Returns the plain and history-steered vectors, stacked, and the one to search for."""
        index = scope.index
        with trace.timing("embed"):
            embedded = scope.embedder.embed_queries([text.text for text in texts])
            if not scope.crosses_languages:
                embedded = shortened(embedded, index.wanted_dimensions)
            steered = np.array([text.weight for text in texts], dtype=np.float32) @ embedded
            steered /= np.linalg.norm(steered) or 1
            target = steered
            if scope.crosses_languages:
                target = self._cross_language.in_space_of(index, scope.embedder, steered)
        if len(target) != index.dimensions:
            raise ModelUnavailableError(
                f"{index.model} is no longer the model that made the index."
            )
        return np.stack([embedded[0], steered]), target

    def _vectors_of(self, rows: Sequence[Any], scope: _Scope) -> Vectors:
        if scope.crosses_languages:
            return self._cross_language.vectors_of(rows, scope.embedder)
        return unpack_vectors([row.vector for row in rows])

    def _by_words(
        self, session: Session, scope: _Scope, query: Query, texts: Sequence[QueryText]
    ) -> tuple[dict[str, int], CandidateKeys]:
        """Returns how many chunks hold each term, and the keys that word search found."""
        words, limit, among = self._catalog.open(scope.index), scope.limit, scope.among
        everything = dict.fromkeys(term for text in texts for term in text.all_terms)
        frequencies = words.frequencies(session, everything)
        found = words.matching(session, rarest(texts[0].all_terms, frequencies), limit, among)
        if len(texts) > 1:
            found += words.matching(session, rarest(everything, frequencies), limit // 3, among)
        openings = []
        if overview.wants_overview(query, frequencies, scope.index):
            openings = overview.opening_chunks(session, scope.index, among)
        return frequencies, CandidateKeys(list(dict.fromkeys(found)), openings)


def _is_active(session: Session, index: SearchIndex) -> bool:
    current = active_index(session, index.project_id)
    return current is not None and current.key == index.key


def tagged_chunks(session: Session, index: SearchIndex, tag_ids: Sequence[str]) -> Among:
    if not tag_ids:
        return None
    documents = select(col(DocumentTag.document_id)).where(col(DocumentTag.tag_id).in_(tag_ids))
    theirs = col(Chunk.document_id).in_(documents), col(Chunk.index_key) == index.key, is_current()
    return list(session.connection().scalars(select(col(Chunk.key)).where(*theirs)))
