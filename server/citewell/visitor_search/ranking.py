"""Scores candidate chunks for the typed words, and picks the sections to show."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from citewell.search import bm25, fusion, trust
from citewell.search.bm25 import Scores
from citewell.store.tables import SearchIndex
from citewell.text import tokenizer
from citewell.visitor_search.query import TypedWord

MAX_PAGES, MAX_OF_PAGE, MAX_HITS = 6, 3, 10

_CHUNK, _DOCUMENT, _COVERAGE, _TITLE, _HEADING = 1, 0.8, 0.8, 0.35, 0.25
# A chunk is no result unless it has this share of the typed words, weighted by their rarity.
_LEAST_COVERAGE = 0.3
# Of the best score: what another page needs, and what another section of a page needs.
_LEAST_FOR_PAGE, _LEAST_FOR_SECTION = 0.4, 0.75


def best_sections(
    words: Sequence[TypedWord], rows: Sequence[Any], index: SearchIndex, staleness_days: int
) -> list[Any]:
    """Returns each page's best row, the best page first, and then the pages' further rows."""
    scores = _scores(words, rows, index)
    scores *= [trust.weight(row, row.content, staleness_days) for row in rows]
    pages: dict[str, dict[tuple[str, ...], Any]] = {}
    further = []
    for place in np.argsort(-scores, kind="stable"):
        row, share = rows[place], scores[place] / (scores.max() or 1)
        if share < _LEAST_FOR_PAGE:
            break
        section = tuple(row.headings)
        if (shown := pages.get(row.document_id)) is None:
            if len(pages) < MAX_PAGES:
                pages[row.document_id] = {section: row}
        elif share >= _LEAST_FOR_SECTION and section not in shown and len(shown) < MAX_OF_PAGE:
            shown[section] = row
            further.append(row)
    return [*(next(iter(shown.values())) for shown in pages.values()), *further][:MAX_HITS]


def _scores(words: Sequence[TypedWord], rows: Sequence[Any], index: SearchIndex) -> Scores:
    terms = list(dict.fromkeys(term for word in words for term in word.terms))
    weights = np.array([[word.terms.get(term, 0) for term in terms] for word in words])
    rarities = np.array([word.rarity for word in words])

    def by_word(by_term: Scores) -> Scores:
        """Each typed word counts once, by the best of its terms."""
        best = (by_term[:, np.newaxis, :] * weights).max(axis=2)
        return np.asarray(best @ rarities / rarities.sum())

    def saturated(packed: list[bytes], count: int) -> Scores:
        return bm25.saturated_counts(terms, packed, index.term_count / count)

    def named(names: Sequence[str]) -> Scores:
        held = (_terms_of(name, row.language) for name, row in zip(names, rows, strict=True))
        return by_word(np.array([[term in one for term in terms] for one in held], dtype=float))

    in_chunks = saturated([row.term_counts for row in rows], index.chunk_count)
    in_documents = saturated([row.document_term_counts for row in rows], index.document_count)
    coverage = by_word(np.sign(in_chunks))
    fused = fusion.by_score([(_CHUNK, by_word(in_chunks)), (_DOCUMENT, by_word(in_documents))])
    scores = (_CHUNK + _DOCUMENT) * fused + _COVERAGE * coverage
    scores += _TITLE * named([row.title for row in rows])
    scores += _HEADING * named([row.headings[-1] if row.headings else row.title for row in rows])
    return np.asarray(scores * (coverage >= _LEAST_COVERAGE))


@lru_cache(maxsize=8_192)
def _terms_of(name: str, language: str) -> frozenset[str]:
    return frozenset(tokenizer.terms(name, language))
