"""The words by which an owner finds conversations."""

from sqlalchemy import insert
from sqlmodel import Session, select

from citewell.search import tokenizer
from citewell.store.tables import Conversation, ConversationTerm

MAX_CHARACTERS = 8_000  # Of one question with its reply.


def terms_of(text: str) -> set[str]:
    """One stemmer for every language, since a word or two searched for show none."""
    return set(tokenizer.terms(text[:MAX_CHARACTERS]))


def add(session: Session, conversation: Conversation, terms: set[str]) -> None:
    held = select(ConversationTerm.term).where(ConversationTerm.conversation_id == conversation.id)
    owner = {"project_id": conversation.project_id, "conversation_id": conversation.id}
    if new := [{"term": term, **owner} for term in terms.difference(session.exec(held))]:
        session.connection().execute(insert(ConversationTerm), new)
