"""Puts the best passages of a conversation's attachments among those that search found."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from citewell.accounts.project_models import ProjectModels
from citewell.answer.trace import Ranking, Trace
from citewell.answer.values import Findings, Passage, Question
from citewell.embeds.editing import ledger
from citewell.embeds.material import Material
from citewell.ingest.chunking import Chunk
from citewell.search import tokenizer
from citewell.search.catalog import active_index
from citewell.search.vectors import shortened
from citewell.store.database import Database

CANDIDATES = 4


@dataclass(frozen=True)
class _Candidate:
    material: Material
    chunk: Chunk
    share: float  # Of the question's words, by rarity.
    coverage: float  # The same for its whole attachment.


@dataclass(frozen=True)
class Attachments:
    database: Database
    models: ProjectModels

    def join(self, question: Question, findings: Findings, trace: Trace) -> Findings:
        with trace.timing("attachments"):
            candidates = sorted(
                _candidates(question, findings.term_weights),
                key=lambda one: (one.material.embed_id not in question.attached_ids, -one.share),
            )[:CANDIDATES]
            with self.database.read() as session:
                index = active_index(session, question.project_id)
            if not candidates or index is None:
                return findings
            texts = [question.query, *(one.chunk.search_text for one in candidates)]
            embedder = self.models.embedder(index)
            asked = shortened(embedder.embed_queries(texts[:1]), index.wanted_dimensions)[0]
            vectors = shortened(embedder.embed_passages(texts[1:]), index.wanted_dimensions)
        leader = max((one.ranking for one in findings.passages), key=lambda one: one.fused_score)
        passages = [
            _passage(question, candidate, float(vector @ asked), leader)
            for candidate, vector in zip(candidates, vectors, strict=True)
        ]
        joined = sorted([*passages, *findings.passages], key=lambda one: -one.ranking.score)
        return replace(findings, passages=joined)


def _candidates(question: Question, rarities: Mapping[str, float]) -> Iterator[_Candidate]:
    own = tokenizer.terms(question.query, question.language)
    weights = {term: rarities.get(term, 0) for term in own}
    total = sum(weights.values()) or 1
    for material in question.materials:
        held = [
            weights.keys() & tokenizer.terms(chunk.search_text, question.language)
            for chunk in material.chunks
        ]
        coverage = sum(weights[term] for term in set().union(*held)) / total
        for chunk, terms in zip(material.chunks, held, strict=True):
            yield _Candidate(
                material, chunk, sum(map(weights.__getitem__, terms)) / total, coverage
            )


def _passage(question: Question, found: _Candidate, cosine: float, leader: Ranking) -> Passage:
    """It was not searched for with the others, so it is scored against their leader."""
    material, chunk = found.material, found.chunk
    is_new = material.embed_id in question.attached_ids
    lead = 1 + cosine - leader.vector_score
    score = leader.fused_score * (1 + max(cosine, 0) if is_new else lead)
    has_chat_model = question.settings.has_chat_model and not question.reached_cap
    ranking = Ranking(
        chunk_id="",
        document_id="",
        vector_rank=None,
        vector_score=cosine,
        steered_vector_score=cosine,
        word_rank=None,
        word_score=0,
        word_coverage=found.coverage,
        fused_score=score,
        trust_weight=1,
        score=score,
        # "Sum this up" resembles no passage. A chat model can decline for itself.
        confidence=1 if is_new and has_chat_model else None,
    )
    return Passage(
        title=material.title,
        url="",
        content=chunk.content,
        search_text=chunk.search_text,
        headings=chunk.headings,
        page=chunk.page,
        language=question.language,
        ranking=ranking,
        reference=ledger.reference(material.embed_id),
        toon=material.toon,
    )
