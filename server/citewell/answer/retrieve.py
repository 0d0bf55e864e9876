"""Finds candidate passages by vector and by words at once."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from sqlalchemy import select
from sqlmodel import Session, col

from citewell.accounts.project_models import ProjectModels
from citewell.answer.query import Text, rarest, texts_of
from citewell.answer.scoring import Candidates, scored
from citewell.answer.trace import Trace
from citewell.answer.values import Findings, Question
from citewell.errors import ModelUnavailableError
from citewell.models.base import Vectors
from citewell.search.catalog import Catalog, active_index
from citewell.search.scales import scales_of
from citewell.search.vector_cache import shortened
from citewell.store.database import Database
from citewell.store.tables import Chunk, Document, IndexedDocument, SearchIndex

# Plain rows, which load several times faster than models do.
_CANDIDATES: Any = (
    select(
        Chunk.__table__,  # type: ignore[attr-defined]
        *map(col, (Document.title, Document.url, Document.verified_at)),
        *map(col, (Document.trust_score, Document.chunk_trust_scores, IndexedDocument.language)),
        col(IndexedDocument.term_counts).label("document_term_counts"),
    )
    .join_from(Chunk, Document)
    .join(IndexedDocument)
    .where(col(IndexedDocument.index_key) == Chunk.index_key, col(IndexedDocument.searchable))
    .order_by(col(Chunk.key))
)


class Retriever:
    def __init__(self, database: Database, catalog: Catalog, models: ProjectModels) -> None:
        self._database = database
        self._catalog = catalog
        self._models = models
        self._vector_searches = ThreadPoolExecutor(32, "vector-search")

    def retrieve(self, question: Question, trace: Trace) -> Findings | None:
        """None if the project has no content.

        It reads one snapshot, so that a new index taking over cannot mix two models' vectors.
        """
        trace.query, trace.language = question.query, question.language
        limit = question.settings.retrieval_candidates
        with self._database.read() as session:
            index = active_index(session, question.project_id)
            if index is None or not index.chunk_count:
                return None
            trace.embedding_model = index.model
            texts = texts_of(question, index)

            vector_search = self._vector_searches.submit(
                self._by_vector, index, texts, limit, trace
            )
            with trace.timing("word_search"):
                frequencies, by_words = self._by_words(session, index, texts, limit)
            vectors, by_vector = vector_search.result()

            with trace.timing("load"):
                found = _CANDIDATES.where(col(Chunk.key).in_([*by_vector, *by_words]))
                rows = session.connection().execute(found).all()
                scales = scales_of(session, index, question.settings)
        if not rows:
            return None
        with trace.timing("fuse"):
            candidates = Candidates(index, texts, vectors, frequencies, rows, by_vector, by_words)
            return scored(candidates, question.settings, scales)

    def _by_vector(
        self, index: SearchIndex, texts: Sequence[Text], limit: int, trace: Trace
    ) -> tuple[Vectors, list[int]]:
        """Returns the question's vector, the same steered by history, and the nearest chunks."""
        with trace.timing("embed"):
            embedded = self._models.embedder(index).embed_queries([text.text for text in texts])
        embedded = shortened(embedded, index.wanted_dimensions)
        if embedded.shape[1] != index.dimensions:
            raise ModelUnavailableError(
                f"{index.model} is no longer the model that made the index."
            )
        steered = np.array([text.weight for text in texts], dtype=np.float32) @ embedded
        steered /= np.linalg.norm(steered) or 1
        with trace.timing("vector_search"):
            nearest = self._catalog.open(index).nearest(steered, limit)
        return np.stack([embedded[0], steered]), nearest

    def _by_words(
        self, session: Session, index: SearchIndex, texts: Sequence[Text], limit: int
    ) -> tuple[dict[str, int], list[int]]:
        """Returns how many chunks hold each term, and the chunks that hold the rarest ones."""
        words = self._catalog.open(index)
        everything = dict.fromkeys(term for text in texts for term in text.all_terms)
        frequencies = words.frequencies(session, everything)
        found = words.matching(session, rarest(texts[0].all_terms, frequencies), limit)
        if len(texts) > 1:
            found += words.matching(session, rarest(everything, frequencies), limit // 3)
        return frequencies, list(dict.fromkeys(found))
