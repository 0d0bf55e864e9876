"""Has a cross-encoder read the leading passages, and reorders them."""

from dataclasses import replace

from citewell.answer.trace import Trace
from citewell.answer.values import Findings, Question
from citewell.models.library import ModelLibrary

RERANKED = 6
# The reranker's order alone loses to fusion on some content, so it adjusts the fused score.
LOGITS_PER_FUSED_SCORE = 14


class Reranking:
    def __init__(self, models: ModelLibrary, model_name: str) -> None:
        self._models = models
        self._model_name = model_name

    def rerank(self, question: Question, findings: Findings, trace: Trace) -> Findings:
        leaders, rest = findings.passages[:RERANKED], findings.passages[RERANKED:]
        if not leaders or not question.settings.rerank_enabled:
            return findings
        trace.rerank_model = self._model_name
        with trace.timing("rerank"):
            reranker = self._models.reranker(self._model_name)
            logits = reranker.score(question.text, [passage.search_text for passage in leaders])
        for passage, logit in zip(leaders, logits, strict=True):
            passage.ranking.rerank_score = logit
            # Measured from the lowest logit, so that no leader falls below an unread passage.
            passage.ranking.score += (logit - min(logits)) / LOGITS_PER_FUSED_SCORE
        leaders = sorted(leaders, key=lambda passage: -passage.ranking.score)
        return replace(findings, passages=[*leaders, *rest])
