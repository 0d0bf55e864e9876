"""What happened to one question. Stages write to it as they go; it holds no passage text."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from citewell.models.base import Usage


@dataclass(frozen=True)
class StageTiming:
    stage: str
    milliseconds: float


@dataclass
class Ranking:
    """One passage's way through the stages."""

    chunk_id: str
    document_id: str
    vector_rank: int | None
    vector_score: float
    word_rank: int | None
    word_score: float
    fused_score: float
    score: float
    rerank_score: float | None = None


@dataclass
class Trace:
    timings: list[StageTiming] = field(default_factory=list)
    query: str = ""
    passages: list[Ranking] = field(default_factory=list)
    confidence: float = 0
    confidence_threshold: float = 0
    embedding_model: str = ""
    rerank_model: str = ""
    chat_model: str = ""
    chat_model_error: str = ""
    usage: Usage | None = None

    @contextmanager
    def timing(self, stage: str) -> Iterator[None]:
        start = time.perf_counter()
        try:
            yield
        finally:
            self.timings.append(StageTiming(stage, round(1000 * (time.perf_counter() - start), 2)))
