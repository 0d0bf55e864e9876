"""The job that closes a gap once changed content, or a curated answer, answers it."""

import asyncio
import logging
import time
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass

from sqlmodel import Session, col, exists, select

from citewell.accounts.projects import Projects
from citewell.answer.passages import Passage
from citewell.answer.pipeline import Pipeline
from citewell.answer.questions import question_for
from citewell.answer.trace import Trace
from citewell.answer.values import ComposedReply, Question
from citewell.chat import records
from citewell.errors import AnswerInterruptedError, ModelUnavailableError
from citewell.gaps import catalog
from citewell.ingest.documents import UNFINISHED
from citewell.jobs.job import Job
from citewell.jobs.pacing import rest_after
from citewell.store.database import Database
from citewell.store.tables import (
    CuratedAnswer,
    Document,
    GapStatus,
    KnowledgeGap,
    Outcome,
    Project,
    RefusedQuestion,
)

log = logging.getLogger(__name__)

# A page that only touches on a question can pass the gate, and must not hide its gap. So the
# confidence must go this much of the way from the threshold to 1.
MARGIN = 0.3
CHECKED_WORDINGS = 3
# A new page is worth a call of the chat model only if it ranks among this many.
LEADING_PASSAGES = 6


@dataclass(frozen=True)
class GapCloser:
    database: Database
    projects: Projects
    pipeline: Pipeline

    def job(self) -> Job:
        return Job("close gaps", _projects_with_unchecked_gaps, self._step)

    def _step(self, project_id: str) -> float:
        started = time.monotonic()
        self._check_one(project_id)
        return rest_after(started)

    def _check_one(self, project_id: str) -> None:
        with self.database.read() as session:
            project = session.get(Project, project_id)
            if project is None or (gap := _most_asked_unchecked(session, project)) is None:
                return
            examples = catalog.examples(session, gap, CHECKED_WORDINGS)
            questions = [
                question_for(session, self.projects, project, one.text, [], []) for one in examples
            ]
        found = None
        try:
            for example, question in zip(examples, questions, strict=True):
                if not (found := asyncio.run(self._answer_for(example, question))):
                    break
        except (ModelUnavailableError, AnswerInterruptedError) as error:
            log.warning("The gap %s stays open, since it could not be checked. %s", gap.id, error)
            found = None
        with self.database.write(project_id) as session:
            current = session.get(KnowledgeGap, gap.id)
            # If the content or a curated answer has changed meanwhile, the gap is checked again.
            version = select(Project.content_version).where(Project.id == project_id)
            is_current = session.exec(version).first() == project.content_version
            if is_current and current and current.last_asked_at == gap.last_asked_at:
                current.checked_version = project.content_version
                if found and current.status is GapStatus.OPEN:
                    _close(session, current, found)

    async def _answer_for(self, refused: RefusedQuestion, question: Question) -> str | None:
        """Returns the id of the curated answer or the document that now answers the question."""
        verdict = await self.pipeline.search(question, Trace())
        if verdict.curated:
            return verdict.curated[0].passage.curated_answer_id
        if refused.declined_by_model and question.settings.has_chat_model:
            # The model is asked again, but only about new text.
            passages = await self.pipeline.passages_for_model(question, verdict)
            is_new = col(Document.written_at) > refused.created_at
            leaders = [passage.document_id for passage in passages[:LEADING_PASSAGES]]
            with self.database.read() as session:
                has_new = session.exec(
                    select(exists().where(col(Document.id).in_(leaders), is_new))
                ).one()
            return await self._used_by_model(question, passages) if has_new else None
        bar = verdict.threshold + MARGIN * (1 - verdict.threshold)
        if not verdict.sure or any(one.confidence < bar for one in verdict.judgements):
            return None
        return verdict.sure[0].selections[0].passage.document_id

    async def _used_by_model(self, question: Question, passages: Sequence[Passage]) -> str | None:
        trace = Trace()
        async with aclosing(self.pipeline.composer.compose(question, passages, trace)) as reply:
            (ending,) = [piece async for piece in reply if isinstance(piece, ComposedReply)]
        with self.database.write(question.project_id) as session:
            records.count_tokens(session, question, trace)
        if ending.outcome is Outcome.REFUSED or ending.model_error:
            return None
        return (ending.used or passages)[0].document_id


def _close(session: Session, gap: KnowledgeGap, found_id: str) -> None:
    if session.get(CuratedAnswer, found_id):
        gap.status, gap.curated_answer_id = GapStatus.ANSWERED, found_id
    elif session.get(Document, found_id):
        gap.status, gap.resolving_document_id = GapStatus.RESOLVED, found_id


def _projects_with_unchecked_gaps(session: Session) -> Sequence[str]:
    unchecked = exists().where(
        col(KnowledgeGap.project_id) == Project.id,
        col(KnowledgeGap.status) == GapStatus.OPEN,
        col(KnowledgeGap.checked_version) < Project.content_version,
    )
    indexing = exists().where(
        col(Document.project_id) == Project.id, col(Document.status).in_(UNFINISHED)
    )
    return session.exec(select(Project.id).where(unchecked, ~indexing)).all()


def _most_asked_unchecked(session: Session, project: Project) -> KnowledgeGap | None:
    unchecked = select(KnowledgeGap).where(
        KnowledgeGap.project_id == project.id,
        KnowledgeGap.status == GapStatus.OPEN,
        KnowledgeGap.checked_version < project.content_version,
    )
    ranked = unchecked.order_by(col(KnowledgeGap.conversation_count).desc())
    return session.exec(ranked.limit(1)).first()
