"""The job that deletes conversations, previews and handoffs after the retention period."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, exists, select

from citewell.accounts.projects import Projects
from citewell.conversations.removal import ConversationRemover
from citewell.ids import first_id_at
from citewell.jobs.job import Job
from citewell.store.database import Database
from citewell.store.tables import (
    Conversation,
    Embed,
    Handoff,
    LedgerEntry,
    PreviewSession,
    Project,
    RefusedQuestion,
    now,
)

_BATCH_SIZE = 50
_PREVIEW_BATCH_SIZE = 1_000
_KEPT_WITHOUT_A_QUESTION = timedelta(days=1)


@dataclass(frozen=True)
class RetentionEnforcer:
    database: Database
    projects: Projects
    remover: ConversationRemover

    def job(self) -> Job:
        return Job("retention", self._due, self._step, poll_seconds=10)

    def _due(self, session: Session) -> list[str]:
        due = set(session.exec(select(Conversation.project_id).where(*_unused())))
        finders = _expired_conversations, _expired_previews, _expired_handoffs
        for project in session.exec(select(Project)).all():
            cutoff = self._cutoff(project)
            if cutoff and any(find(session, project.id, cutoff, 1) for find in finders):
                due.add(project.id)
        return sorted(due)

    def _step(self, project_id: str) -> None:
        unused = select(Conversation).where(Conversation.project_id == project_id, *_unused())
        with self.database.write(project_id, use_reserve=True) as session:
            project = session.get(Project, project_id)
            cutoff = self._cutoff(project) if project else None
            expired = cutoff and _expired_conversations(session, project_id, cutoff, _BATCH_SIZE)
            for conversation in expired or session.exec(unused.limit(_BATCH_SIZE)).all():
                self.remover.conversation(session, conversation)
            if cutoff:
                old = _expired_previews(session, project_id, cutoff, _PREVIEW_BATCH_SIZE)
                session.exec(delete(PreviewSession).where(col(PreviewSession.id).in_(old)))
                old = _expired_handoffs(session, project_id, cutoff, _BATCH_SIZE)
                session.exec(delete(Handoff).where(col(Handoff.id).in_(old)))

    def _cutoff(self, project: Project) -> datetime | None:
        days = self.projects.settings_of(project).conversation_retention_days
        return now() - timedelta(days=days) if days else None


def _expired_conversations(
    session: Session, project_id: str, cutoff: datetime, most: int
) -> list[Conversation]:
    its_own = select(Conversation).where(Conversation.project_id == project_id)
    oldest = session.exec(its_own.order_by(Conversation.id).limit(most))
    return [one for one in oldest if one.created_at < cutoff]


def _expired_handoffs(session: Session, project_id: str, cutoff: datetime, most: int) -> list[str]:
    its_own = select(Handoff.id, Handoff.created_at).where(Handoff.project_id == project_id)
    oldest = session.exec(its_own.order_by(Handoff.id).limit(most))
    return [one for one, created_at in oldest if created_at < cutoff]


def _expired_previews(session: Session, project_id: str, cutoff: datetime, most: int) -> list[str]:
    its_own = select(PreviewSession.id).where(PreviewSession.project_id == project_id)
    return list(session.exec(its_own.where(col(PreviewSession.created_at) < cutoff).limit(most)))


def _unused() -> list[ColumnElement[bool]]:
    before = first_id_at("conv", now() - _KEPT_WITHOUT_A_QUESTION)
    its_files = col(Embed.hashed_chat_id) == Conversation.hashed_id
    used_elsewhere = exists().where(its_files, col(LedgerEntry.embed_id) == Embed.id)
    holds_search = exists().where(col(RefusedQuestion.conversation_id) == Conversation.id)
    is_empty = col(Conversation.question_count) == 0
    return [is_empty, col(Conversation.id) < before, ~holds_search, ~used_elsewhere]
