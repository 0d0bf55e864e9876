"""The whole path of a question."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from citewell.answer.attachments import Attachments
from citewell.answer.cache import AnswerCache
from citewell.answer.cite import cite
from citewell.answer.compose import Composer, refusal_text
from citewell.answer.gate import gate
from citewell.answer.phrases import small_talk_reply
from citewell.answer.rerank import Reranking
from citewell.answer.retrieve import Retriever
from citewell.answer.rewrite import Rewriter
from citewell.answer.trace import Trace
from citewell.answer.values import Ending, Findings, Question, Verdict
from citewell.store.tables import Outcome
from citewell.threads import on_thread_of


@dataclass(frozen=True)
class Pipeline:
    cache: AnswerCache
    rewriter: Rewriter
    retriever: Retriever
    attachments: Attachments
    reranking: Reranking
    composer: Composer

    async def search(self, question: Question, trace: Trace) -> tuple[Findings | None, Verdict]:
        question = await self.rewriter.rewrite(question, trace)
        project_id = question.project_id
        findings = await on_thread_of(project_id, self.retriever.retrieve, question, trace)
        if findings and question.materials:
            findings = await on_thread_of(
                project_id, self.attachments.join, question, findings, trace
            )
        if findings:
            findings = await on_thread_of(
                project_id, self.reranking.rerank, question, findings, trace
            )
        return findings, gate(question, findings, trace)

    async def answer(self, question: Question, trace: Trace) -> AsyncGenerator[str | Ending, None]:
        """Yields the reply's text in pieces, then how it ended."""
        if pleasantry := small_talk_reply(question.text):
            yield pleasantry
            yield Ending(Outcome.SMALL_TALK)
            return
        if cached := await on_thread_of(question.project_id, self.cache.recall, question, trace):
            for part in cached:
                yield part
            return

        findings, verdict = await self.search(question, trace)
        if verdict.refusal or not findings:
            yield refusal_text(question)
            yield Ending(Outcome.REFUSED, refusal=verdict.refusal)
            return

        async with aclosing(self.composer.compose(question, findings, trace)) as reply:
            async for piece in reply:
                if isinstance(piece, str):
                    yield piece
                else:
                    ending = await on_thread_of(
                        question.project_id, cite, question, piece, findings, trace
                    )
                    await on_thread_of(
                        question.project_id, self.cache.keep, question, piece.text, ending, trace
                    )
                    yield ending
