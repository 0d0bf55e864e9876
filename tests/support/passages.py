"""Passages and rankings made without a search, for tests of the ranker and of quoting."""

from citewell.answer.passages import Findings, Passage, Query, SearchScores
from citewell.answer.ranking.rank import candidate_excerpts, ranked
from citewell.search.scales import ACROSS_LANGUAGES, Scales
from citewell.text import tokenizer

# In place of the fitted weights, so that the excerpt with the question's words plainly leads.
BY_WORDS = {"body_coverage": 20}


def passage_of(content, *headings, title="Teas", language="en", trust=1, age=1, **fields):
    scores = SearchScores(0.5, 0.5, 1, 1, trust_weight=trust, age_weight=age)
    search_text = f"{' > '.join([title, *headings])}\n{content}"
    return Passage(title, "", content, search_text, headings, 0, language, scores, **fields)


def ranking_of(question, *passages, chunks=0, weights=BY_WORDS):
    language = passages[0].language
    terms = dict.fromkeys(tokenizer.terms(question, language), 1.0)
    scales = Scales(ACROSS_LANGUAGES, None)
    size = chunks or len(passages)
    findings = Findings(Query(question, language), passages, terms, size, 1, "", scales)
    return ranked(findings, candidate_excerpts(findings), weights)
