"""Decides whether the content answers. It reads relevance: something always ranks first."""

import math

from citewell.answer.trace import Trace
from citewell.answer.values import Findings, Question, Verdict
from citewell.store.tables import RefusalReason

_LOGITS_PER_COSINE = 15
_ODDS_AT_BAR = 0.35 / 0.65


def gate(question: Question, findings: Findings, trace: Trace) -> Verdict:
    trace.passages = [passage.ranking for passage in findings.passages]
    trace.confidence_threshold = question.settings.confidence_threshold
    if not findings.passages:
        return Verdict(0, RefusalReason.NO_CONTENT)
    trace.confidence = confidence = _confidence(findings)
    if confidence < question.settings.confidence_threshold:
        return Verdict(confidence, RefusalReason.LOW_CONFIDENCE)
    return Verdict(confidence, None)


def _confidence(findings: Findings) -> float:
    rankings = [passage.ranking for passage in findings.passages]
    cosine = max(ranking.vector_score for ranking in rankings)
    logits = [ranking.rerank_score for ranking in rankings if ranking.rerank_score is not None]
    # Among many passages, one resembles any question by chance, so the bar rises with their number.
    size = min(1, math.log10(findings.indexed_chunks) / 4)
    if logits:
        margin = (max(logits) + _LOGITS_PER_COSINE * cosine - (-2 + 6 * size)) / 2.5
    else:
        margin = (cosine - (0.25 + 0.2 * size)) / 0.05
    return 1 / (1 + math.exp(-margin) / _ODDS_AT_BAR)
