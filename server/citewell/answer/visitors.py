"""What belongs to a visitor: the conversations that their token, and their identity, began."""

import secrets
from dataclasses import dataclass

from sqlmodel import Session, select
from sqlmodel.sql.expression import SelectOfScalar

from citewell.accounts.callers import Caller, is_manager, is_sandbox
from citewell.accounts.identities import Identities
from citewell.accounts.keys import digest
from citewell.answer import conversations, feedback
from citewell.errors import InvalidArgumentError, NotFoundError
from citewell.store.paging import Page, PageRequest, paginate
from citewell.store.tables import (
    Conversation,
    Message,
    Project,
    Rating,
)

_TITLE_LENGTH = 100


def new_token() -> str:
    return f"vis_{secrets.token_urlsafe(24)}"


@dataclass(frozen=True)
class Visitor:
    caller: Caller
    token: str
    identity: str  # A JWT that has yet to be verified, or empty.
    identities: Identities

    def begin(self, session: Session, project: Project, question: str) -> Conversation:
        conversation = Conversation(
            project_id=project.id,
            visitor_hash=self._hash(),
            subject=self.identities.subject_of(session, project.id, self.identity),
            title=question[:_TITLE_LENGTH],
            test=is_sandbox(self.caller),
        )
        session.add(conversation)
        session.flush()
        return conversation

    def find(self, session: Session, conversation_id: str, project_id: str = "") -> Conversation:
        named = self._with_token().where(Conversation.id == conversation_id)
        found = session.exec(named).first()
        if (
            found is None
            or project_id not in ("", found.project_id)
            or found.subject != self.identities.subject_of(session, found.project_id, self.identity)
        ):
            raise NotFoundError(
                "There is no such conversation for this visitor. Send the x-visitor-token, and any "
                "x-visitor-identity, that began it."
            )
        return found

    def list_page(
        self, session: Session, project: Project, page: PageRequest
    ) -> Page[Conversation]:
        subject = self.identities.subject_of(session, project.id, self.identity)
        own = Conversation.project_id == project.id, Conversation.subject == subject
        return paginate(
            session, self._with_token().where(*own), page, Conversation.id, descending=True
        )

    def rate(
        self, session: Session, message_id: str, rating: Rating | None, comment: str
    ) -> Message:
        """An owner's own server needs no token to pass a rating on."""
        reply = conversations.find_reply(session, self.caller, message_id)
        if not is_manager(self.caller):
            self.find(session, reply.conversation_id)
        feedback.give(session, reply, rating, comment)
        return reply

    def _with_token(self) -> SelectOfScalar[Conversation]:
        own = (
            Conversation.visitor_hash == self._hash(),
            Conversation.test == is_sandbox(self.caller),
        )
        return select(Conversation).join(Project).where(self.caller.reach(), *own)

    def _hash(self) -> str:
        """No token owns nothing."""
        if self.token and not 16 <= len(self.token) <= 256:
            raise InvalidArgumentError("x-visitor-token must be 16 to 256 random characters.")
        return self.token and digest(self.token)
