"""The record of how a question was answered. Stages write to it. It holds no passage text."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from citewell.models.base import ToolCall, Usage
from citewell.search.scales import Calibration
from citewell.skills.protocol import SkillError
from citewell.store.tables import EmbedStatus
from citewell.telemetry import traces

_TRACED_CHARACTERS = 2_000
_DECIMALS = 2  # As the dashboard shows them.
_CONFIDENCE_DECIMALS = 4


@dataclass(frozen=True)
class StageTiming:
    stage: str
    milliseconds: float
    start_milliseconds: float = 0


@dataclass(frozen=True)
class TracedPassage:
    chunk_id: str
    document_id: str
    vector_rank: int | None
    vector_score: float
    steered_vector_score: float
    word_rank: int | None
    word_score: float
    word_coverage: float
    fused_score: float
    fused_rank: int
    trust_weight: float
    score: float
    rerank_score: float | None
    confidence: float | None


@dataclass(frozen=True)
class TracedJudgement:
    confidence: float
    passage_indexes: list[int]  # Of what would be quoted, in the trace's passages.
    passed: bool


@dataclass
class TracedCall:
    tool: str
    step: int
    arguments: str
    embed_id: str = ""
    status: EmbedStatus | None = None
    error: str = ""
    milliseconds: float = 0

    @classmethod
    def of(cls, call: ToolCall, step: int) -> Self:
        return cls(_storable(call.name), step, _storable(call.arguments))

    def fail(self, error: SkillError) -> None:
        self.error = _storable(f"{error} {error.detail}".strip())


def _storable(text: str) -> str:
    return text[:_TRACED_CHARACTERS].replace("\0", "").encode(errors="replace").decode()


@dataclass
class Trace:
    timings: list[StageTiming] = field(default_factory=list)
    query: str = ""
    passages: list[TracedPassage] = field(default_factory=list)
    confidence: float = 0
    confidence_threshold: float = 0
    embedding_model: str = ""
    rerank_model: str = ""
    chat_model: str = ""
    chat_model_error: str = ""
    usage: Usage | None = None
    rewrite_error: str = ""
    searches: list[str] = field(default_factory=list)
    judgements: list[TracedJudgement] = field(default_factory=list)
    follow_up: bool = False
    second_query: str = ""
    cache_hit: bool = False
    curated_answer_id: str = ""
    calibration: Calibration | None = None
    language: str = ""
    unsupported_sentences: list[str] = field(default_factory=list)
    skill_calls: list[TracedCall] = field(default_factory=list)

    def as_dict(self) -> dict[str, Any]:
        # `asdict` deep-copies each number, and the passages hold hundreds.
        passages = [vars(passage).copy() for passage in self.passages]
        return asdict(replace(self, passages=[])) | {"passages": passages}

    def as_stored(self) -> dict[str, Any]:
        """Returns the trace with rounded scores, whose digits would be most of its size."""
        traced = self.as_dict()
        for passage in traced["passages"]:
            passage |= {k: round(v, _DECIMALS) for k, v in passage.items() if isinstance(v, float)}
        for judgement in traced["judgements"]:
            judgement["confidence"] = round(judgement["confidence"], _CONFIDENCE_DECIMALS)
        if not self.curated_answer_id:  # The name is not in the compressor's dictionary.
            del traced["curated_answer_id"]
        return traced

    def add_usage(self, usage: Usage | None) -> None:
        if usage:
            before = self.usage or Usage(0, 0)
            self.usage = Usage(
                before.input_tokens + usage.input_tokens, before.output_tokens + usage.output_tokens
            )

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        origin, start = self._origin, time.perf_counter()
        try:
            with traces.stage(stage):
                yield
        finally:
            lasted, waited = 1000 * (time.perf_counter() - start), 1000 * (start - origin)
            self.timings.append(StageTiming(stage, round(lasted, 1), round(waited, 1)))

    @cached_property
    def _origin(self) -> float:
        """When the first stage began."""
        return time.perf_counter()
