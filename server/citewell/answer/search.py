"""Searches for each question of a message, and judges what was found."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, islice, zip_longest
from typing import TypeVar

from citewell.accounts.project_models import ProjectModels
from citewell.answer.curated.finder import CuratedMatch
from citewell.answer.gate import GateJudgement, judge
from citewell.answer.message.comparison import compared
from citewell.answer.passages import Passage, Query
from citewell.answer.queries import queries_of
from citewell.answer.quote.writing import heading_of
from citewell.answer.ranking.rank import Rerank, rank
from citewell.answer.ranking.weights import FITTED
from citewell.answer.retrieval.attachments import AttachmentSearch
from citewell.answer.retrieval.retrieve import Retriever
from citewell.answer.trace import Trace, TracedJudgement, TracedPassage
from citewell.answer.values import Question
from citewell.jobs.threads import computing
from citewell.models.library import UnpreparedModelError
from citewell.store.tables import CuratedKind
from citewell.text import tokenizer

# The share of the threshold that one question of a message needs once another has reached it.
BESIDE_ANSWER = 0.5
# A chat model judges the subject better than the gate does, so it is also given doubtful questions.
LEAST_SUBJECT_CHANCE_FOR_MODEL = 0.3

# What an answer from the content needs to overrule a doubtful match with a curated answer.
_OVERRULING_CONFIDENCE, _LEADING_HITS = 0.5, 3

Item = TypeVar("Item")


@dataclass(frozen=True)
class SearchVerdict:
    judgements: Sequence[GateJudgement]  # One for each question. Empty if there is no content.
    threshold: float
    query: str  # The message, or its rewriting.
    curated: Sequence[CuratedMatch] = ()

    @property
    def is_answerable(self) -> bool:
        if self.curated:
            return any(one.kind is not CuratedKind.NO_ANSWER for one in self.curated)
        return bool(self.sure)

    @property
    def sure(self) -> list[GateJudgement]:
        """The questions to answer. Once one passes the threshold, the others need less."""
        if not any(one.is_sure(self.threshold) for one in self.judgements):
            return []
        return [one for one in self.judgements if one.is_sure(BESIDE_ANSWER * self.threshold)]

    @property
    def is_on_subject(self) -> bool:
        return bool(self.sure) or any(one.is_on_subject for one in self.judgements)

    @property
    def may_be_on_subject(self) -> bool:
        least = LEAST_SUBJECT_CHANCE_FOR_MODEL
        return bool(self.sure) or any(one.subject_chance >= least for one in self.judgements)

    @property
    def confidence(self) -> float:
        return max((one.confidence for one in self.judgements), default=0)

    def likeliest_first(self) -> list[Passage]:
        likely = _interleaved(one.ranking.chances for one in self.judgements)
        return list({passage.identity: passage for passage in (*likely, *self.hits)}.values())

    @cached_property
    def hits(self) -> dict[Passage, float]:
        """All the passages with their scores, best first."""
        scored = (
            [(passage, one.ranking.score(passage)) for passage in one.ranking.passages]
            for one in self.judgements
        )
        hits: dict[object, tuple[Passage, float]] = {}
        curated = [(one.passage, 1.0) for one in self.curated if one.passage.content]
        for passage, score in (*curated, *_interleaved(scored)):
            hits.setdefault(passage.identity, (passage, score))
        return dict(hits.values())


@dataclass(frozen=True)
class Searcher:
    retriever: Retriever
    attachments: AttachmentSearch
    models: ProjectModels

    def search(self, question: Question, trace: Trace) -> SearchVerdict:
        judgements = [
            judgement
            for readings in queries_of(question)
            if (whole := self._likeliest(question, readings, trace))
            for judgement in self._each_side(question, whole, trace) or [whole]
        ]
        verdict = SearchVerdict(judgements, question.settings.confidence_threshold, question.query)
        _write_trace(trace, question, verdict)
        return verdict

    def has_other_answer(self, question: Question, wording: str) -> bool:
        """Tells whether the content answers the question from a passage that the wording misses.

        Where the content answers both alike, that is the reply which the owner has corrected.
        """
        sure = self.search(question, Trace()).sure
        if not sure or sure[0].confidence < _OVERRULING_CONFIDENCE:
            return False
        hits = self.search(replace(question, text=wording), Trace()).hits
        leading = {passage.identity for passage in islice(hits, _LEADING_HITS)}
        return sure[0].selections[0].passage.identity not in leading

    def _likeliest(
        self, question: Question, readings: Sequence[Query], trace: Trace
    ) -> GateJudgement | None:
        """Judges interpretations until one is sure, or else picks the first on subject."""
        judgements = []
        for query in readings:
            judgement = self._judged(question, query, trace)
            if judgement is None or judgement.is_sure(question.settings.confidence_threshold):
                return judgement
            judgements.append(judgement)
        return max(judgements, key=lambda one: one.is_on_subject)

    def _each_side(
        self, question: Question, whole: GateJudgement, trace: Trace
    ) -> list[GateJudgement]:
        """Searches for each side of a comparison that no single passage makes."""
        # The result is empty unless both sides are answered.
        query, threshold = whole.ranking.findings.query, question.settings.confidence_threshold
        sides = [replace(query, text=side, as_typed="") for side in compared(query.text) or ()]
        if not sides or not whole.is_on_subject or _covers_both(whole, sides):
            return []
        judgements = list(filter(None, (self._judged(question, side, trace) for side in sides)))
        return (
            judgements if len(SearchVerdict(judgements, threshold, "").sure) == len(sides) else []
        )

    def _judged(self, question: Question, query: Query, trace: Trace) -> GateJudgement | None:
        if (findings := self.retriever.retrieve(question, query, trace)) is None:
            return None
        if question.materials:
            findings = self.attachments.join(question, findings, trace)
        rerank = self._reranker(question, trace) if findings.scales.reranker else None
        if rerank is None:
            findings = replace(findings, scales=replace(findings.scales, reranker=None))
        with computing(question.project_id), trace.timing("rank"):
            ranking = rank(findings, FITTED, rerank)
        weights = FITTED.chosen(has_reranker=bool(rerank))
        return judge(ranking, weights, question.settings.confidence_threshold)

    def _reranker(self, question: Question, trace: Trace) -> Rerank | None:
        """Returns the reranking function, or None while its model is being prepared."""
        try:
            reranker = self.models.reranker(question.settings.rerank_model)
        except UnpreparedModelError:
            return None

        def rerank(query: str, texts: Sequence[str]) -> list[float]:
            trace.rerank_model = question.settings.rerank_model
            with trace.timing("rerank"):
                return reranker.score(query, texts)

        return rerank


def _interleaved(lists: Iterable[Iterable[Item]]) -> Iterator[Item]:
    return filter(None, chain.from_iterable(zip_longest(*lists)))


def _covers_both(judgement: GateJudgement, sides: Sequence[Query]) -> bool:
    """Tells whether the quotation is about both sides, rather than mentioning one in passing."""
    first, second = (set(tokenizer.terms(side.text, side.language)) for side in sides)

    def named(text: str) -> int:
        terms = tokenizer.terms(text, sides[0].language)
        return sum(not own.isdisjoint(terms) for own in (first - second, second - first))

    return any(
        named(" ".join(part.text for part in one.parts)) == 2
        and named(heading_of(one.passage)) != 1
        for one in judgement.selections[:1]
    )


def _write_trace(trace: Trace, question: Question, verdict: SearchVerdict) -> None:
    trace.language, trace.query = question.language, verdict.query
    trace.confidence, trace.confidence_threshold = verdict.confidence, verdict.threshold
    if not verdict.judgements:
        return
    findings = [one.ranking.findings for one in verdict.judgements]
    trace.searches = [one.query.text for one in findings]
    trace.follow_up = bool(findings[0].query.subject)
    trace.embedding_model = findings[0].embedding_model
    trace.calibration = findings[0].scales.calibration
    # A passage that several searches found is shown as the one that it suited best found it.
    rows = [row for one in verdict.judgements for row in _traced(one).items()]
    rows.sort(key=lambda row: row[1].confidence or 0)
    traced = {passage.identity: row for passage, row in rows}
    trace.passages = [traced[passage.identity] for passage in verdict.hits]
    places = {passage.identity: place for place, passage in enumerate(verdict.hits)}
    trace.judgements = [
        TracedJudgement(
            one.confidence,
            [places[selection.passage.identity] for selection in one.selections],
            passed=one in verdict.sure,
        )
        for one in verdict.judgements
    ]


def _traced(judgement: GateJudgement) -> dict[Passage, TracedPassage]:
    ranking, logits = judgement.ranking, dict[Passage, float]()
    for one in ranking.excerpts:
        if (logit := one.rerank_score) is not None:
            logits[one.excerpt.passage] = max(logit, logits.get(one.excerpt.passage, logit))
    # A quotation begins with the likeliest excerpt, so passages are compared by their best ones.
    confidences = {
        one.excerpt.passage: judgement.confidence * one.chance / ranking.excerpts[0].chance
        for one in reversed(ranking.excerpts)
    }
    return {
        passage: TracedPassage(
            chunk_id=passage.chunk_id,
            document_id=passage.document_id,
            vector_rank=passage.scores.vector_rank,
            vector_score=passage.scores.vector_score,
            steered_vector_score=passage.scores.steered_vector_score,
            word_rank=passage.scores.word_rank,
            word_score=passage.scores.word_score,
            word_coverage=passage.scores.word_coverage,
            fused_score=passage.scores.fused_score,
            fused_rank=position,
            trust_weight=passage.scores.weight,
            score=ranking.score(passage),
            rerank_score=logits.get(passage),
            confidence=confidences.get(passage),
        )
        for position, passage in enumerate(ranking.findings.passages, 1)
    }
