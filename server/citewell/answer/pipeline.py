"""The whole path of a question."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from citewell.answer.cite import cite
from citewell.answer.compose import Composer
from citewell.answer.gate import gate
from citewell.answer.phrases import REFUSAL, small_talk_reply
from citewell.answer.rerank import Reranking
from citewell.answer.retrieve import Retriever
from citewell.answer.trace import Trace
from citewell.answer.values import Ending, Findings, Question, Verdict
from citewell.store.tables import Outcome


@dataclass(frozen=True)
class Pipeline:
    retriever: Retriever
    reranking: Reranking
    composer: Composer

    def search(self, question: Question, trace: Trace) -> tuple[Findings, Verdict]:
        findings = self.retriever.retrieve(question, trace)
        findings = self.reranking.rerank(question, findings, trace)
        return findings, gate(question, findings, trace)

    async def answer(self, question: Question, trace: Trace) -> AsyncGenerator[str | Ending, None]:
        """Yields the reply's text in pieces, then how it ended."""
        if pleasantry := small_talk_reply(question.text):
            yield pleasantry
            yield Ending(Outcome.SMALL_TALK)
            return

        findings, verdict = await asyncio.to_thread(self.search, question, trace)
        if verdict.refusal:
            yield REFUSAL
            yield Ending(Outcome.REFUSED, refusal=verdict.refusal)
            return

        with trace.timing("compose"):
            async with aclosing(self.composer.compose(question, findings, trace)) as reply:
                async for piece in reply:
                    yield piece if isinstance(piece, str) else cite(piece)
