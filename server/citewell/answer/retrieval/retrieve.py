"""Finds candidate passages by vector and by words at once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlmodel import Session, col

from citewell.accounts.project_models import ProjectModels
from citewell.answer.retrieval.query import Text, rarest, texts_of
from citewell.answer.retrieval.scoring import Candidates, scored
from citewell.answer.trace import Trace
from citewell.answer.values import Findings, Question
from citewell.errors import ModelUnavailableError
from citewell.models.base import Endpoint, Vectors
from citewell.search.catalog import Catalog, active_index
from citewell.search.index import Among
from citewell.search.scales import scales_of
from citewell.search.vectors import shortened
from citewell.store.database import Database
from citewell.store.tables import Chunk, Document, DocumentTag, IndexedDocument, SearchIndex

# Plain rows, which load several times faster than models do.
_CANDIDATES: Any = (
    select(
        Chunk.__table__,  # type: ignore[attr-defined]
        *map(col, (Document.title, Document.url, Document.downloadable, Document.verified_at)),
        *map(col, (Document.trust_score, Document.chunk_trust_scores, IndexedDocument.language)),
        col(IndexedDocument.term_counts).label("document_term_counts"),
    )
    .join_from(Chunk, Document)
    .join(IndexedDocument)
    .where(col(IndexedDocument.index_key) == Chunk.index_key, col(IndexedDocument.searchable))
    .order_by(col(Chunk.key))
)


class Retriever:
    def __init__(
        self, database: Database, catalog: Catalog, models: ProjectModels, public_url: str
    ) -> None:
        self._public_url = public_url
        self._database = database
        self._catalog = catalog
        self._models = models
        self._embeddings = ThreadPoolExecutor(32, "embed-question")

    def retrieve(self, question: Question, trace: Trace) -> Findings | None:
        """None if the project has no content, or none with the question's tags.

        It holds no connection while it waits for the embedder. If a new index takes over meanwhile
        it begins again, so that two models' vectors never mix.
        """
        trace.query, trace.language = question.query, question.language
        limit = question.settings.retrieval_candidates
        with self._database.read() as session:
            index = active_index(session, question.project_id)
            if index is None or not index.chunk_count:
                return None
            trace.embedding_model = index.model
            texts, among = texts_of(question, index), _tagged(session, index, question.tag_ids)
            if among == []:
                return None

            endpoint = self._models.providers.endpoint(session, index.provider)
            embedding = self._embeddings.submit(
                copy_context().run, self._embed, endpoint, index, texts, trace
            )
            with trace.timing("word_search"):
                frequencies, by_words = self._by_words(session, index, texts, limit, among)
        vectors = embedding.result()
        with self._database.read() as session:
            current = active_index(session, question.project_id)
            if is_current := current and current.key == index.key:
                with trace.timing("vector_search"):
                    by_vector = self._catalog.open(index).nearest(session, vectors[1], limit, among)
                with trace.timing("load"):
                    found = _CANDIDATES.where(col(Chunk.key).in_([*by_vector, *by_words]))
                    rows = session.connection().execute(found).all()
                    scales = scales_of(session, index, question.settings)
        if not is_current:
            return self.retrieve(question, trace)
        if not rows:
            return None
        with trace.timing("fuse"):
            candidates = Candidates(index, texts, vectors, frequencies, rows, by_vector, by_words)
            return scored(candidates, question.settings, scales, self._public_url)

    def _embed(
        self, endpoint: Endpoint, index: SearchIndex, texts: Sequence[Text], trace: Trace
    ) -> Vectors:
        """Returns the question's vector, and the same steered by history."""
        with trace.timing("embed"):
            embedder = self._models.library.embedder(endpoint, index.model)
            embedded = embedder.embed_queries([text.text for text in texts])
        embedded = shortened(embedded, index.wanted_dimensions)
        if embedded.shape[1] != index.dimensions:
            raise ModelUnavailableError(
                f"{index.model} is no longer the model that made the index."
            )
        steered = np.array([text.weight for text in texts], dtype=np.float32) @ embedded
        steered /= np.linalg.norm(steered) or 1
        return np.stack([embedded[0], steered])

    def _by_words(
        self, session: Session, index: SearchIndex, texts: Sequence[Text], limit: int, among: Among
    ) -> tuple[dict[str, int], list[int]]:
        """Returns how many chunks hold each term, and the chunks that hold the rarest ones."""
        words = self._catalog.open(index)
        everything = dict.fromkeys(term for text in texts for term in text.all_terms)
        frequencies = words.frequencies(session, everything)
        found = words.matching(session, rarest(texts[0].all_terms, frequencies), limit, among)
        if len(texts) > 1:
            found += words.matching(session, rarest(everything, frequencies), limit // 3, among)
        return frequencies, list(dict.fromkeys(found))


def _tagged(session: Session, index: SearchIndex, tag_ids: Sequence[str]) -> Among:
    if not tag_ids:
        return None
    documents = select(col(DocumentTag.document_id)).where(col(DocumentTag.tag_id).in_(tag_ids))
    theirs = col(Chunk.document_id).in_(documents), col(Chunk.index_key) == index.key
    return list(session.connection().scalars(select(col(Chunk.key)).where(*theirs)))
