"""The search index of conversations, which stores their terms as digests."""

from collections.abc import Iterable

from sqlalchemy import insert
from sqlmodel import Session, col, delete, select

from citewell.store.tables import Conversation, ConversationKey, ConversationTerm, Message, Role
from citewell.text import term_digests, tokenizer
from citewell.text.markdown.plain import plain_text

MAX_CHARACTERS = 8_000  # Of one message.


def terms_of(text: str, role: Role = Role.USER) -> set[str]:
    """Returns the terms that a reader sees, which leaves out the targets of a reply's links.

    All languages are stemmed alike, since a query of a word or two reveals no language.
    """
    start = text[:MAX_CHARACTERS]
    return set(tokenizer.terms(start if role is Role.USER else plain_text(start)))


def digests_of(project_id: str, terms: Iterable[str]) -> set[int]:
    return {digest for term in terms for digest in term_digests.digests_of(project_id, term)}


def add(session: Session, conversation: Conversation, terms: set[str]) -> None:
    key = _key_of(session, conversation)
    held = select(ConversationTerm.digest).where(ConversationTerm.conversation_key == key)
    if new := digests_of(conversation.project_id, terms).difference(session.exec(held)):
        rows = [{"digest": digest, "conversation_key": key} for digest in new]
        session.connection().execute(insert(ConversationTerm), rows)


def renew(session: Session, conversation: Conversation, messages: Iterable[Message]) -> None:
    its_own = col(ConversationTerm.conversation_key) == _key_of(session, conversation)
    session.exec(delete(ConversationTerm).where(its_own))
    add(session, conversation, set().union(*(terms_of(one.text, one.role) for one in messages)))


def _key_of(session: Session, conversation: Conversation) -> int:
    its_own = select(ConversationKey).where(ConversationKey.conversation_id == conversation.id)
    if (row := session.exec(its_own).first()) is None:
        session.add(row := ConversationKey(conversation_id=conversation.id))
        session.flush()
    return row.key
