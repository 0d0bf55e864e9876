"""One exchange with a visitor: admits the question, runs the pipeline and records the reply."""

import asyncio
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass

from citewell.accounts import caps
from citewell.accounts.callers import find_project, is_manager
from citewell.accounts.projects import Projects
from citewell.answer import conversations, records
from citewell.answer.pipeline import Pipeline
from citewell.answer.questions import checked_question, question_for
from citewell.answer.values import Ending, Exchange
from citewell.answer.visitors import Visitor
from citewell.store.database import Database
from citewell.store.tables import Message, Outcome, Role
from citewell.telemetry import metrics
from citewell.threads import on_thread_of


@dataclass(frozen=True)
class Chat:
    database: Database
    projects: Projects
    pipeline: Pipeline

    def admit(
        self,
        owner_id: str,
        visitor: Visitor,
        project_id: str,
        conversation_id: str,
        message: str,
        tag_ids: Sequence[str],
    ) -> Exchange:
        """Everything that can turn a question away happens here, before the stream begins."""
        text = checked_question("message", message)
        with self.database.write(owner_id) as session:
            project = find_project(session, visitor.caller, project_id)
            if conversation_id:
                conversation = visitor.find(session, conversation_id, project.id)
                conversations.check_room(conversation)
                history = conversations.history(session, conversation)
            else:
                conversation, history = visitor.begin(session, project, text), []
            question = question_for(session, self.projects, project, text, history, tag_ids)
            if not is_manager(visitor.caller):
                caps.admit_question(session, project.id, question.settings)
            conversation.question_count += 1
            # Interrupted until it is known to be anything else, which is also right after a crash.
            asked = Message(conversation_id=conversation.id, role=Role.USER, text=text)
            reply = Message(
                conversation_id=conversation.id, role=Role.ASSISTANT, outcome=Outcome.INTERRUPTED
            )
            session.add_all([asked, reply])
        return Exchange(question, conversation, reply.id)

    async def reply(self, exchange: Exchange) -> AsyncGenerator[str | Ending, None]:
        """The pipeline's output. The ending comes once the reply is stored."""
        text, ending = "", Ending(Outcome.INTERRUPTED)
        try:
            with exchange.trace.timing("total"):
                async with aclosing(
                    self.pipeline.answer(exchange.question, exchange.trace)
                ) as pieces:
                    async for piece in pieces:
                        if isinstance(piece, Ending):
                            ending = piece
                        else:
                            text += piece
                            yield piece
        finally:
            metrics.REPLIES.labels(ending.outcome).inc()
            project_id = exchange.question.project_id
            await asyncio.shield(on_thread_of(project_id, self._record, exchange, text, ending))
        yield ending

    def _record(self, exchange: Exchange, text: str, ending: Ending) -> None:
        with self.database.write(exchange.question.project_id) as session:
            records.record(session, exchange, text, ending)
