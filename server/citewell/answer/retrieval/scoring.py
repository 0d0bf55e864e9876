"""Gives every candidate every score, whichever search found it, then fuses and weighs them."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from citewell.accounts.projects import ProjectSettings
from citewell.answer.retrieval.query import Text
from citewell.answer.trace import Ranking
from citewell.answer.values import Findings, Passage
from citewell.models.base import Vectors
from citewell.search import bm25, fusion, trust
from citewell.search.bm25 import Scores
from citewell.search.scales import Scales
from citewell.search.vectors import unpack_vectors
from citewell.store.tables import SearchIndex

VECTOR_WEIGHT = 0.6
WORD_WEIGHT = 0.35
DOCUMENT_WEIGHT = 0.25  # For the words of the passage's whole document.
PHRASE_WEIGHT = 0.15  # For the question's words standing next to each other, as they do in it.

# What history's word scores are measured against when the question's own words match nothing.
_LEAST_BEST_SCORE = 3.0


@dataclass(frozen=True)
class Candidates:
    index: SearchIndex
    texts: Sequence[Text]
    vectors: Vectors  # The question's, and the same steered by history.
    frequencies: Mapping[str, int]
    rows: Sequence[Any]
    by_vector: Sequence[int]
    by_words: Sequence[int]

    def rarities(self, terms: Iterable[str]) -> dict[str, float]:
        return {
            term: bm25.rarity(self.frequencies.get(term, 0), self.index.chunk_count)
            for term in terms
        }


def scored(
    candidates: Candidates, settings: ProjectSettings, scales: Scales, public_url: str
) -> Findings:
    ranked = zip(candidates.rows, _rankings(candidates, settings), strict=True)
    passages = [_passage(row, ranking, public_url) for row, ranking in ranked]
    passages.sort(key=lambda passage: -passage.ranking.score)
    for rank, passage in enumerate(passages, 1):
        passage.ranking.fused_rank = rank
    term_weights = candidates.rarities(candidates.texts[0].all_terms)
    return Findings(passages, term_weights, candidates.index.chunk_count, scales)


def _rankings(candidates: Candidates, settings: ProjectSettings) -> Iterator[Ranking]:
    rows, asked = candidates.rows, candidates.texts[0]
    cosines, steered_cosines = candidates.vectors @ unpack_vectors([row.vector for row in rows]).T
    words, document_words = _word_scores(candidates)
    own_terms = candidates.rarities(asked.terms)
    coverages = bm25.coverage(own_terms, [row.document_term_counts for row in rows])

    fuse = fusion.by_score if settings.fusion == "score" else fusion.by_rank
    searches = (
        (VECTOR_WEIGHT, steered_cosines),
        (WORD_WEIGHT, words),
        (DOCUMENT_WEIGHT, document_words),
    )
    fused = fuse(searches)
    if settings.fusion == "score":
        fused += PHRASE_WEIGHT * _phrase_shares(asked.terms, own_terms, rows)

    vector_ranks = {key: rank for rank, key in enumerate(candidates.by_vector, 1)}
    word_ranks = {key: rank for rank, key in enumerate(candidates.by_words, 1)}
    for place, row in enumerate(rows):
        weight = trust.weight(row, row.content, settings.document_staleness_days)
        yield Ranking(
            chunk_id=row.id,
            document_id=row.document_id,
            vector_rank=vector_ranks.get(row.key),
            vector_score=float(cosines[place]),
            steered_vector_score=float(steered_cosines[place]),
            word_rank=word_ranks.get(row.key),
            word_score=float(words[place]),
            word_coverage=float(coverages[place]),
            fused_score=float(fused[place]),
            trust_weight=weight,
            score=float(fused[place]) * weight,
        )


def _word_scores(candidates: Candidates) -> tuple[Scores, Scores]:
    """BM25 of each chunk and of its document. A long earlier message must not drown a short
    question, so each is scaled until its best score is its weight's share of the question's."""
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
    """A pair of neighbouring terms is worth as much as the commoner of the two."""
    pairs = {bm25.phrase(*pair): min(map(rarities.__getitem__, pair)) for pair in pairwise(terms)}
    held = bm25.coverage(pairs, [row.phrase_counts for row in rows])
    return held * sum(pairs.values()) / (sum(rarities.values()) or 1)


def _passage(row: Any, ranking: Ranking, public_url: str) -> Passage:
    return Passage(
        title=row.title,
        url=row.url or (f"{public_url}/files/{row.document_id}" if row.downloadable else ""),
        content=row.content,
        search_text=row.search_text,
        headings=row.headings,
        page=row.page,
        language=row.language,
        ranking=ranking,
    )
