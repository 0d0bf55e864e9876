"""The ranker's features. A coverage is the rarity-weighted share of the question's words found."""

import math
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from citewell.answer.parts import size_of
from citewell.answer.passages import Findings
from citewell.answer.ranking.excerpts import Excerpt
from citewell.text import tokenizer

# In a large manual, many later excerpts of a section repeat its heading's words and crowd out its
# opening. `opening_coverage` fades in between these two sizes, since it does not help small sites.
_SMALL_CHUNKS, _LARGE_CHUNKS = 1_000, 15_000


class ExcerptFeatures(NamedTuple):
    similarity: float
    fused_score: float
    phrase_share: float
    document_coverage: float
    body_coverage: float  # By the excerpt alone.
    sentence_coverage: float  # By the excerpt's best sentence, item or row.
    heading_asked: float  # The share of the nearest heading's words that the question has.
    follow_up_coverage: float  # By the excerpt with its headings, and for a follow-up only.
    log_size: float
    opens_passage: float
    continues_section: float
    opening_coverage: float  # By the title and headings, if it opens a section in a large index.
    code_share: float
    link_share: float
    is_overview: float
    relevance: float = 0  # The reranker's score, on its scale.


def features_of(excerpts: Sequence[Excerpt], findings: Findings) -> list[ExcerptFeatures]:
    """Computes the features of the excerpts, which must all be from one passage."""
    passage, weights = excerpts[0].passage, findings.term_weights

    def terms_of(text: str) -> set[str]:
        return set(tokenizer.terms(text, passage.language))

    path = terms_of(passage.search_text.partition("\n")[0])
    heading = terms_of([passage.title, *passage.headings][-1])
    by_part = [terms_of(f"{part.header_text} {part.text}") for part in excerpts[0].all_parts]
    opening_coverage = coverage(weights, path) * _size_factor(findings.indexed_chunks)

    def features(excerpt: Excerpt) -> ExcerptFeatures:
        held = [by_part[index] for index in excerpt.indexes]
        body, parts = set[str]().union(*held), excerpt.parts
        size = size_of(parts) or 1
        opens_section = excerpt.indexes.start == 0 and not passage.continues_section
        return ExcerptFeatures(
            similarity=findings.similarity(passage),
            fused_score=passage.scores.fused_score,
            phrase_share=passage.scores.phrase_share,
            document_coverage=passage.scores.word_coverage,
            body_coverage=coverage(weights, body),
            sentence_coverage=max(coverage(weights, terms) for terms in held),
            heading_asked=len(heading & weights.keys()) / (len(heading) or 1),
            follow_up_coverage=coverage(weights, path | body) if findings.query.subject else 0,
            log_size=math.log(20 + size),
            opens_passage=excerpt.indexes.start == 0,
            continues_section=passage.continues_section,
            opening_coverage=opening_coverage if opens_section else 0,
            code_share=size_of([part for part in parts if part.role == "code"]) / size,
            link_share=size_of([part for part in parts if part.is_link]) / size,
            is_overview=passage.is_overview,
        )

    return list(map(features, excerpts))


def _size_factor(chunks: int) -> float:
    """Returns 0 for a small index, rising to 1 for one of a large manual's size."""
    clamped = min(max(chunks, _SMALL_CHUNKS), _LARGE_CHUNKS)
    return math.log(clamped / _SMALL_CHUNKS, _LARGE_CHUNKS / _SMALL_CHUNKS)


def coverage(weights: Mapping[str, float], terms: Collection[str]) -> float:
    held = sum(weight for term, weight in weights.items() if term in terms)
    return held / (sum(weights.values()) or 1)
