"""Has a cross-encoder read the leading passages, and reorders them."""

from dataclasses import dataclass, replace

from citewell.accounts.project_models import ProjectModels
from citewell.answer.retrieval.excerpt import excerpt
from citewell.answer.trace import Trace
from citewell.answer.values import Findings, Question

# Reading more moves nDCG@10 by less than 0.002, and it is most of a question's time.
RERANKED = 4
# The reranker's order alone loses to fusion on some content, so it adjusts the fused score.
RERANKER_WEIGHT = 1.0


@dataclass(frozen=True)
class Reranking:
    models: ProjectModels

    def rerank(self, question: Question, findings: Findings, trace: Trace) -> Findings:
        scale = findings.scales.reranker
        if scale is None:
            return findings
        leaders = list(findings.passages[:RERANKED])
        # Read even if distrust has pushed it down, since it may be the only answer.
        likeliest = max(findings.passages, key=lambda passage: passage.ranking.fused_score)
        if likeliest not in leaders:
            leaders.append(likeliest)

        trace.rerank_model = question.settings.rerank_model
        with trace.timing("rerank"):
            excerpts = [excerpt(p.search_text, p.language, findings.term_weights) for p in leaders]
            logits = self.models.reranker(trace.rerank_model).score(question.query, excerpts)
        for passage, logit in zip(leaders, logits, strict=True):
            ranking = passage.ranking
            ranking.rerank_score = logit
            # Measured from the lowest logit, so that no leader falls below an unread passage.
            lead = scale(logit) - scale(min(logits))
            ranking.score += RERANKER_WEIGHT * lead * ranking.trust_weight
        return replace(findings, passages=sorted(findings.passages, key=lambda p: -p.ranking.score))
