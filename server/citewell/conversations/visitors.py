"""A visitor's access to the conversations that were begun with their token and identity."""

import secrets
from collections.abc import Collection
from dataclasses import dataclass
from typing import Protocol

from sqlmodel import Session, select
from sqlmodel.sql.expression import SelectOfScalar

from citewell.accounts.callers import Caller, is_manager, is_sandbox
from citewell.accounts.fair_share import FairShare
from citewell.accounts.identities import Identities
from citewell.accounts.projects import ProjectSettings
from citewell.conversations import feedback, lookup
from citewell.crypto import formats
from citewell.embeds.owned import OwnedEmbed, find_embeds
from citewell.errors import (
    FailedPreconditionError,
    InvalidArgumentError,
    NotFoundError,
    TooLargeError,
)
from citewell.ids import new_id
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import Conversation, Message, Project, Rating, Role

MAX_CHAT_KEYS_BYTES = 1_024


def new_token() -> str:
    return f"vis_{secrets.token_urlsafe(24)}"


def required_hash(token: str) -> str:
    if not 16 <= len(token) <= 256:
        raise InvalidArgumentError("x-visitor-token must be 16 to 256 random characters.")
    return formats.hashed(token)


class PrivacyTerms(Protocol):
    """The encryption keys and the privacy that a client expects of its conversation."""

    visitor_public_key: bytes
    encrypted_chat_keys: bytes
    require_private: bool


class NoPrivacyTerms:
    visitor_public_key = encrypted_chat_keys = b""
    require_private = False


def check_terms(conversation: Conversation, terms: PrivacyTerms) -> None:
    if terms.require_private and not conversation.private:
        raise FailedPreconditionError(
            "The conversation would not be private, so nothing was stored."
        )
    if terms.visitor_public_key:
        formats.checked_public_key(terms.visitor_public_key)
        if terms.visitor_public_key != conversation.public_key:
            raise InvalidArgumentError(
                "visitor_public_key is not the one that the conversation began with."
            )
    elif conversation.private:
        raise InvalidArgumentError(
            "The conversation is private, so it needs a visitor_public_key to be encrypted to."
        )


@dataclass(frozen=True)
class Visitor:
    caller: Caller
    token: str
    identity: str  # A JWT that has yet to be verified, or empty.
    identities: Identities
    fair_share: FairShare

    @property
    def dedup_key(self) -> bytes:
        """A key derived from the token, so that a copy of the database confirms no guess."""
        return formats.derive(self.token.encode(), "dedup")

    def begin(
        self, session: Session, project: Project, settings: ProjectSettings, terms: PrivacyTerms
    ) -> Conversation:
        if not self.token:
            raise InvalidArgumentError("Send an x-visitor-token: 16 to 256 random characters.")
        if len(terms.encrypted_chat_keys) > MAX_CHAT_KEYS_BYTES:
            raise TooLargeError(
                f"encrypted_chat_keys may have up to {MAX_CHAT_KEYS_BYTES:,} bytes."
            )
        conversation = Conversation(
            id=(conversation_id := new_id("conv")),
            hashed_id=formats.hashed(conversation_id),
            project_id=project.id,
            visitor_hash=self._hash(),
            subject=self.identities.subject_of(session, project.id, self.identity),
            test=is_sandbox(self.caller),
            private=settings.privacy_mode == "private",
            public_key=terms.visitor_public_key,
            encrypted_chat_keys=terms.encrypted_chat_keys,
        )
        check_terms(conversation, terms)
        session.add(conversation)
        session.flush()
        return conversation

    def find(self, session: Session, conversation_id: str, project_id: str = "") -> Conversation:
        named = self._with_token().where(Conversation.id == conversation_id)
        found = session.exec(named).first()
        if not found or project_id not in ("", found.project_id) or not self.owns(session, found):
            raise NotFoundError(
                "There is no such conversation for this visitor. Send the x-visitor-token, and any "
                "x-visitor-identity, that began it."
            )
        return found

    def find_message(self, session: Session, message_id: str) -> tuple[Conversation, Message]:
        holding = self._with_token().join(Message).where(Message.id == message_id)
        conversation = session.exec(holding).first()
        if conversation is None or not self.owns(session, conversation):
            raise NotFoundError("There is no such message for this visitor.")
        return conversation, session.get_one(Message, message_id)

    def find_reply(self, session: Session, message_id: str) -> tuple[Conversation, Message]:
        conversation, message = self.find_message(session, message_id)
        if message.role is not Role.ASSISTANT:
            raise InvalidArgumentError("message_id must name a reply, not a question.")
        return conversation, message

    def embeds(self, session: Session, embed_ids: Collection[str]) -> list[OwnedEmbed]:
        """Returns those of the embeds that belong to this visitor."""
        reached = find_embeds(session, embed_ids, self.caller)
        chats = {owned.conversation.id: owned.conversation for owned in reached}
        own = {chat.id for chat in chats.values() if self.owns(session, chat)}
        return [owned for owned in reached if owned.conversation.id in own]

    def readable_embeds(self, session: Session, embed_ids: Collection[str]) -> list[OwnedEmbed]:
        if is_manager(self.caller):
            return find_embeds(session, embed_ids, self.caller)
        return self.embeds(session, embed_ids)

    def owns(self, session: Session, conversation: Conversation) -> bool:
        """Tells whether it is this visitor's. The caller's project is not checked here."""
        return (
            conversation.visitor_hash == self._hash()
            and conversation.test == is_sandbox(self.caller)
            and conversation.subject
            == self.identities.subject_of(session, conversation.project_id, self.identity)
        )

    def list_page(
        self, session: Session, project: Project, page: PageRequest
    ) -> ListPage[Conversation]:
        subject = self.identities.subject_of(session, project.id, self.identity)
        own = Conversation.project_id == project.id, Conversation.subject == subject
        asked_in = self._with_token().where(*own, Conversation.question_count != 0)
        return paginate(session, asked_in, page, Conversation.id, descending=True)

    def rate(
        self, session: Session, message_id: str, rating: Rating | None, comment: str
    ) -> Message:
        """Rates a reply. The owner's own server may do so without a visitor token."""
        reply = lookup.find_reply(session, self.caller, message_id)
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
        """Returns the token's hash. Without a token it is empty, and matches nothing."""
        return self.token and required_hash(self.token)
