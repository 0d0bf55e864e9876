"""Runs one exchange: streams the pipeline's reply, stores it, and starts building its embeds."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from citewell.answer.generation.skill_calls import SkillCalls
from citewell.answer.pipeline import Pipeline
from citewell.answer.values import Ending, Exchange, Progress
from citewell.chat import records
from citewell.crypto.working_copies import WorkingCopies
from citewell.embeds.vault import Vault
from citewell.jobs.threads import on_thread_of
from citewell.skills.calls import placeholders
from citewell.skills.calls.executor import Running, SkillExecutor
from citewell.skills.knowledge.search import KnowledgeSearch
from citewell.skills.knowledge.values import CitedAnswer
from citewell.store.database import Database
from citewell.store.tables import Outcome
from citewell.telemetry import metrics


@dataclass(frozen=True)
class StoredReply:
    ending: Ending
    embeds: dict[str, Running]  # By the ids of their placeholders.


@dataclass(frozen=True)
class ChatRunner:
    database: Database
    pipeline: Pipeline
    vault: Vault
    copies: WorkingCopies
    knowledge: KnowledgeSearch
    executor: SkillExecutor

    async def reply(self, exchange: Exchange) -> AsyncGenerator[Progress | StoredReply, None]:
        """Yields the reply's pieces, then its ending once the reply is stored."""
        question, trace, calls = exchange.question, exchange.trace, None
        if question.tools:
            calls = SkillCalls(self.database, self.vault, self.executor, exchange)
        text, ending = "", Ending(Outcome.INTERRUPTED)
        try:
            with trace.timing("total"):
                async with aclosing(self.pipeline.answer(question, trace, calls)) as pieces:
                    async for piece in pieces:
                        if isinstance(piece, Ending):
                            ending = piece
                        else:
                            text += piece if isinstance(piece, str) else ""
                            yield piece
        finally:
            metrics.REPLIES.labels(ending.outcome).inc()
            recorded = await asyncio.shield(self._conclude(exchange, text, ending))
        yield recorded

    async def _conclude(self, exchange: Exchange, text: str, ending: Ending) -> StoredReply:
        project_id = exchange.question.project_id
        tasks = await on_thread_of(project_id, self._record, exchange, text, ending)
        return StoredReply(
            ending, {task.call.embed_id: self.executor.start(task) for task in tasks}
        )

    def _record(
        self, exchange: Exchange, text: str, ending: Ending
    ) -> list[placeholders.SkillTask]:
        question = exchange.question
        cited = [citation for citation in ending.citations if citation.document_id]
        with self.database.write(question.project_id) as session:
            reply = records.record(session, self.copies, exchange, text, ending)
            # Having no results would show that a private reply was a curated one.
            needs_blanks = question.is_private and ending.curated_answer_id and not ending.refusal
            if not (reply and (cited or needs_blanks) and exchange.has_embeds):
                return []
            answer = CitedAnswer(
                project_id=question.project_id,
                question=ending.query or question.text,
                answer=text,
                language=question.language,
                citations=cited,
                is_private=question.is_private,
            )
            task = exchange.task(self.knowledge.search(answer))
            placeholders.begin(session, self.vault, reply, task)
            return [task]
