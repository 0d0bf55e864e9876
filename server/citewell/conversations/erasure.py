"""Erases a visitor: their conversations, and their words in whatever the owner made of those."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, select

from citewell.accounts import audit
from citewell.conversations.removal import ConversationRemover
from citewell.crypto import formats
from citewell.errors import InvalidArgumentError, NotFoundError
from citewell.store.database import Database
from citewell.store.tables import (
    Check,
    Conversation,
    Handoff,
    PreviewSession,
    Project,
    PublishedWording,
    WordingOrigin,
)

_BATCH_SIZE = 10
_PAUSE_SECONDS = 0.01


@dataclass(frozen=True)
class ErasureTarget:
    """Identifies the visitor to erase. Exactly one field must be set."""

    subject: str
    visitor_token: str
    conversation_id: str


@dataclass(frozen=True)
class ErasureCounts:
    conversation_count: int
    handoff_count: int

    def __str__(self) -> str:
        handoffs = f", handoffs: {self.handoff_count:,}" if self.handoff_count else ""
        return f"Conversations: {self.conversation_count:,}{handoffs}"


@dataclass(frozen=True)
class _Visitor:
    project_id: str
    subject: str | None  # None stands for anyone who has the token.
    visitor_hash: str

    def owns(
        self, table: type[Conversation | Handoff | Check | PublishedWording | WordingOrigin]
    ) -> ColumnElement[bool]:
        found = col(table.project_id) == self.project_id
        if not self.subject:
            found &= col(table.visitor_hash) == self.visitor_hash
        return found if self.subject is None else found & (col(table.subject) == self.subject)


@dataclass(frozen=True)
class VisitorEraser:
    database: Database
    remover: ConversationRemover
    # Takes the matching wordings out of the approved answers that publish them.
    retract_wordings: Callable[[Session, ColumnElement[bool]], None]
    # Takes the wordings with the matching origins out of the curated answers.
    erase_origins: Callable[[Session, ColumnElement[bool]], None]

    def erase(self, project: Project, target: ErasureTarget, actor: str) -> ErasureCounts:
        """Erases in batches. A named conversation goes last, so a failed call can be retried."""
        with self.database.read() as session:
            visitor = _find(session, project, target)
        theirs = select(Conversation).where(visitor.owns(Conversation))
        theirs = theirs.order_by(col(Conversation.id) == target.conversation_id)
        count, erased = 0, None
        while erased is None:
            with self.database.write(project.id, use_reserve=True) as session:
                some = session.exec(theirs.limit(_BATCH_SIZE + 1)).all()
                step, count = some[:_BATCH_SIZE], count + len(some[:_BATCH_SIZE])
                viewers = {visitor.visitor_hash, *(one.visitor_hash for one in step)}
                viewed = col(PreviewSession.hashed_user_id).in_(viewers)
                session.exec(delete(PreviewSession).filter_by(project_id=project.id).where(viewed))
                for conversation in step:
                    self.remover.conversation(session, conversation)
                if len(some) == len(step):
                    erased = ErasureCounts(count, self._erase_the_rest(session, visitor))
                    audit.record(session, project, actor, "visitor.erased", str(erased))
            time.sleep(_PAUSE_SECONDS)  # The write lock is not fair, so let other writers in.
        self.database.scrub()
        return erased

    def _erase_the_rest(self, session: Session, visitor: _Visitor) -> int:
        """Deletes checks, answers' wordings and handoffs. Returns the handoffs' count."""
        session.exec(delete(Check).where(visitor.owns(Check)))
        self.retract_wordings(session, visitor.owns(PublishedWording))
        self.erase_origins(session, visitor.owns(WordingOrigin))
        return session.exec(delete(Handoff).where(visitor.owns(Handoff))).rowcount


def _find(session: Session, project: Project, target: ErasureTarget) -> _Visitor:
    if sum(map(bool, (target.subject, target.visitor_token, target.conversation_id))) != 1:
        raise InvalidArgumentError(
            "Give exactly one of subject, visitor_token and conversation_id."
        )
    if target.visitor_token:
        return _Visitor(project.id, None, formats.hashed(target.visitor_token))
    if target.subject:
        return _Visitor(project.id, target.subject, "")
    named = session.get(Conversation, target.conversation_id)
    if named is None or named.project_id != project.id:
        raise NotFoundError("This project has no such conversation.")
    # People who share a browser share its token, and only their identities tell them apart.
    return _Visitor(project.id, named.subject, "" if named.subject else named.visitor_hash)
