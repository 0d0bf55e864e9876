"""Computes all scores for each candidate, whichever search found it, and fuses them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from citewell.accounts.projects import AnswerSettings
from citewell.answer.passages import Findings, Passage, Query, SearchScores, address_of
from citewell.answer.retrieval.query import QueryText
from citewell.models.base import Vectors
from citewell.search import bm25, fusion, trust
from citewell.search.bm25 import Scores
from citewell.search.scales import Scales
from citewell.store.tables import SearchIndex

VECTOR_WEIGHT = 0.6
WORD_WEIGHT = 0.35
DOCUMENT_WEIGHT = 0.25  # For the words of the passage's whole document.
PHRASE_WEIGHT = 0.15  # For the question's words standing next to each other, as they do in it.

# What history's word scores are measured against when the question's own words match nothing.
_LEAST_BEST_SCORE = 3.0


@dataclass(frozen=True)
class CandidateKeys:
    """The keys of the chunks that each search found, best first."""

    by_words: Sequence[int]
    as_overview: Sequence[int]
    by_vector: Sequence[int] = ()

    @property
    def keys(self) -> list[int]:
        return [*self.by_vector, *self.by_words, *self.as_overview]


@dataclass(frozen=True)
class Candidates:
    index: SearchIndex
    query: Query
    texts: Sequence[QueryText]
    frequencies: Mapping[str, int]
    rows: Sequence[Any]
    cosines: Vectors  # One row for the question, and one for it steered by history.
    nominated: CandidateKeys

    def rarities(self, terms: Iterable[str]) -> dict[str, float]:
        return {
            term: bm25.idf(self.frequencies.get(term, 0), self.index.chunk_count) for term in terms
        }


def scored(
    candidates: Candidates, settings: AnswerSettings, scales: Scales, public_url: str
) -> Findings:
    index, query, overview = candidates.index, candidates.query, candidates.nominated.as_overview
    passages = [
        _passage(row, scores, row.key in overview, public_url)
        for row, scores in zip(candidates.rows, _scores(candidates, settings, scales), strict=True)
    ]
    passages.sort(key=lambda passage: -passage.scores.fused_score)
    own = candidates.rarities(candidates.texts[0].terms)
    known = sum(weight for term, weight in own.items() if term in candidates.frequencies)
    return Findings(
        query=query,
        passages=passages,
        term_weights=own,
        indexed_chunks=index.chunk_count,
        known_share=known / sum(own.values()) if own else 1,
        embedding_model=index.model,
        scales=scales,
        is_foreign=query.language not in index.languages,
    )


def _scores(
    candidates: Candidates, settings: AnswerSettings, scales: Scales
) -> Iterator[SearchScores]:
    rows, asked = candidates.rows, candidates.texts[0]
    cosines, steered_cosines = candidates.cosines.astype(np.float64)
    words, document_words = _word_scores(candidates)
    own_terms = candidates.rarities(asked.terms)
    coverages = bm25.coverage(own_terms, [row.document_term_counts for row in rows])
    phrases = _phrase_shares(asked.terms, own_terms, rows)

    others = (WORD_WEIGHT, words), (DOCUMENT_WEIGHT, document_words)
    if settings.fusion == "score":
        fused = fusion.by_score([(VECTOR_WEIGHT, steered_cosines - scales.embedder.floor), *others])
        fused += PHRASE_WEIGHT * phrases
    else:
        fused = fusion.by_rank([(VECTOR_WEIGHT, steered_cosines), *others])

    vector_ranks = {key: rank for rank, key in enumerate(candidates.nominated.by_vector, 1)}
    word_ranks = {key: rank for rank, key in enumerate(candidates.nominated.by_words, 1)}
    for place, row in enumerate(rows):
        yield SearchScores(
            vector_rank=vector_ranks.get(row.key),
            vector_score=float(cosines[place]),
            steered_vector_score=float(steered_cosines[place]),
            word_rank=word_ranks.get(row.key),
            word_score=float(words[place]),
            word_coverage=float(coverages[place]),
            phrase_share=float(phrases[place]),
            fused_score=float(fused[place]),
            trust_weight=trust.owners_weight(row, row.content),
            age_weight=trust.age_weight(row, settings.document_staleness_days),
        )


def _word_scores(candidates: Candidates) -> tuple[Scores, Scores]:
    """Returns the BM25 scores of each chunk and of its document."""
    # A long earlier message must not drown a short question, so each text's scores are scaled until
    # its best is its weight times the question's best.
    index, rows = candidates.index, candidates.rows
    chunk_counts = [row.term_counts for row in rows]
    document_counts = [row.document_term_counts for row in rows]
    total = np.zeros((2, len(rows)))
    best = None
    for text in candidates.texts:
        weights = candidates.rarities(filter(candidates.frequencies.__contains__, text.all_terms))
        scores = np.stack(
            [
                bm25.score(weights, chunk_counts, index.term_count / index.chunk_count),
                bm25.score(weights, document_counts, index.term_count / index.document_count),
            ]
        )
        top = max(scores[0].max(), _LEAST_BEST_SCORE)
        best = best or top
        total += text.weight * best / top * scores
    return total[0], total[1]


def _phrase_shares(
    terms: Sequence[str], rarities: Mapping[str, float], rows: Sequence[Any]
) -> Scores:
    """Scores each chunk by the question's word pairs in it, weighted by the commoner word."""
    pairs = {bm25.phrase(*pair): min(map(rarities.__getitem__, pair)) for pair in pairwise(terms)}
    held = bm25.coverage(pairs, [row.phrase_counts for row in rows])
    return held * sum(pairs.values()) / (sum(rarities.values()) or 1)


def _passage(row: Any, scores: SearchScores, is_overview: bool, public_url: str) -> Passage:
    return Passage(
        title=row.title,
        url=address_of(row.document_id, row, public_url),
        content=row.content,
        search_text=row.search_text,
        headings=row.headings,
        page=row.page,
        language=row.language,
        scores=scores,
        chunk_id=row.id,
        document_id=row.document_id,
        chunk_key=row.key,
        file_name=row.file_name,
        continues_section=row.previous_headings == row.headings,
        is_overview=is_overview,
    )
