"""Finds candidate passages by vector and by words at once, and fuses their scores."""

from collections import Counter
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from sqlmodel import Session, col, select

from citewell.accounts.providers import Providers
from citewell.answer.trace import Ranking, Trace
from citewell.answer.values import Findings, Passage, Question
from citewell.errors import ModelUnavailableError
from citewell.models.base import Endpoint, Vectors
from citewell.models.library import ModelLibrary
from citewell.search import bm25, fusion, tokenizer
from citewell.search.catalog import Catalog, active_index
from citewell.search.vector_cache import unpack_vectors
from citewell.store.database import Database
from citewell.store.tables import Chunk, Document, IndexedDocument, SearchIndex

VECTOR_WEIGHT = 0.6
WORD_WEIGHT = 0.4
DOCUMENT_WEIGHT = 0.2  # For the words of the passage's whole document.

# Earlier messages steer a follow-up. Gluing them onto the question ranks worse than ignoring them.
HISTORY_WEIGHT = 0.5
HISTORY_MESSAGES = 2
HISTORY_CHARACTERS = 400

# Word search reads the rarest terms' chunks up to about this many, however large the project is.
POSTINGS_BUDGET = 4_000

WeightedTexts = Sequence[tuple[str, float]]


class Retriever:
    def __init__(
        self, database: Database, catalog: Catalog, providers: Providers, models: ModelLibrary
    ) -> None:
        self._database = database
        self._catalog = catalog
        self._providers = providers
        self._models = models
        self._vector_searches = ThreadPoolExecutor(32, "vector-search")

    def retrieve(self, question: Question, trace: Trace) -> Findings:
        """Reads one snapshot, so that a new index taking over cannot mix two models' vectors."""
        trace.query = question.text
        texts = _weighted_texts(question)
        limit = question.settings.retrieval_candidates
        with self._database.read() as session:
            index = active_index(session, question.project_id)
            if index is None or not index.chunk_count:
                return Findings()
            trace.embedding_model = index.model
            endpoint = self._providers.endpoint(session, index.provider)

            vector_search = self._vector_searches.submit(
                self._by_vector, index, endpoint, texts, limit, trace
            )
            with trace.timing("word_search"):
                weights, by_words = self._by_words(session, index, texts, limit)
            vectors, by_vector = vector_search.result()

            with trace.timing("fuse"):
                rows = _load(session, index, [*by_vector, *by_words])
                passages = _fuse(rows, index, vectors, weights, by_vector, by_words) if rows else []
        return Findings(passages, weights, index.chunk_count)

    def _by_vector(
        self, index: SearchIndex, endpoint: Endpoint, texts: WeightedTexts, limit: int, trace: Trace
    ) -> tuple[Vectors, list[int]]:
        """Returns the question's vector, the same steered by history, and the nearest chunks."""
        with trace.timing("embed"):
            embedder = self._models.embedder(endpoint, index.model)
            embedded = embedder.embed_queries([text for text, _ in texts])
        if embedded.shape[1] != index.dimensions:
            raise ModelUnavailableError(
                f"{index.model} is no longer the model that made the index."
            )
        steered = np.array([weight for _, weight in texts], dtype=np.float32) @ embedded
        steered /= np.linalg.norm(steered) or 1
        with trace.timing("vector_search"):
            nearest = self._catalog.open(index).nearest(steered, limit)
        return np.stack([embedded[0], steered]), nearest

    def _by_words(
        self, session: Session, index: SearchIndex, texts: WeightedTexts, limit: int
    ) -> tuple[dict[str, float], list[int]]:
        """Returns each term's weight, and the chunks that hold the rarest ones."""
        emphasis: dict[str, float] = Counter()  # type: ignore[assignment]
        for text, weight in texts:
            for term in dict.fromkeys(tokenizer.terms(text)):
                emphasis[term] += weight
        words = self._catalog.open(index)
        frequencies = words.frequencies(session, emphasis)
        weights = {
            term: emphasis[term] * bm25.rarity(frequency, index.chunk_count)
            for term, frequency in frequencies.items()
        }
        return weights, words.matching(session, _rarest(frequencies), limit)


def _weighted_texts(question: Question) -> WeightedTexts:
    recent = [turn.text[:HISTORY_CHARACTERS] for turn in question.history[-HISTORY_MESSAGES:]]
    context = " ".join(recent).strip()
    return [(question.text, 1.0), *([(context, HISTORY_WEIGHT)] if context else [])]


def _rarest(frequencies: Mapping[str, int]) -> list[str]:
    chosen: list[str] = []
    postings = 0
    for term in sorted(frequencies, key=frequencies.__getitem__):
        postings += frequencies[term]
        if chosen and postings > POSTINGS_BUDGET:
            break
        chosen.append(term)
    return chosen


def _load(session: Session, index: SearchIndex, keys: Sequence[int]) -> Sequence[Any]:
    columns: list[Any] = [
        *Chunk.__table__.columns,  # type: ignore[attr-defined]
        Document.title,
        Document.url,
        col(IndexedDocument.term_counts).label("document_term_counts"),
    ]
    rows = (
        select(*columns)
        .join_from(Chunk, Document)
        .join(IndexedDocument)
        .where(col(Chunk.key).in_(keys), IndexedDocument.index_key == index.key)
    )
    return session.exec(rows.order_by(Chunk.key)).all()  # type: ignore[no-any-return]


def _fuse(
    rows: Sequence[Any],
    index: SearchIndex,
    vectors: Vectors,
    weights: Mapping[str, float],
    by_vector: Sequence[int],
    by_words: Sequence[int],
) -> list[Passage]:
    """Every candidate gets every score, whichever search found it."""
    similarity, steered_similarity = vectors @ unpack_vectors([row.vector for row in rows]).T
    words = bm25.score(
        weights, [row.term_counts for row in rows], index.term_count / index.chunk_count
    )
    document_words = bm25.score(
        weights, [row.document_term_counts for row in rows], index.term_count / index.document_count
    )
    fused = fusion.by_score(
        [
            (VECTOR_WEIGHT, steered_similarity),
            (WORD_WEIGHT, words),
            (DOCUMENT_WEIGHT, document_words),
        ]
    )
    vector_ranks = {key: rank for rank, key in enumerate(by_vector, 1)}
    word_ranks = {key: rank for rank, key in enumerate(by_words, 1)}
    passages = [
        Passage(
            row.title,
            row.url,
            row.content,
            row.search_text,
            row.headings,
            row.page,
            Ranking(
                chunk_id=row.id,
                document_id=row.document_id,
                vector_rank=vector_ranks.get(row.key),
                vector_score=float(similarity[place]),
                word_rank=word_ranks.get(row.key),
                word_score=float(words[place]),
                fused_score=float(fused[place]),
                score=float(fused[place]),
            ),
        )
        for place, row in enumerate(rows)
    ]
    return sorted(passages, key=lambda passage: -passage.ranking.score)
