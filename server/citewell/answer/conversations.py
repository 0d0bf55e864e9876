"""Stored conversations, as their project and the pipeline read them."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from sqlmodel import Session, col, delete, select

from citewell.accounts.callers import Caller
from citewell.answer import gaps
from citewell.errors import NotFoundError, TooLargeError
from citewell.models.base import Turn
from citewell.store.tables import (
    CachedAnswer,
    Chunk,
    Conversation,
    Document,
    Message,
    Outcome,
    Project,
    Role,
)

MAX_QUESTIONS = 500
REMEMBERED_EXCHANGES = 4


def check_room(conversation: Conversation) -> None:
    if conversation.question_count >= MAX_QUESTIONS:
        raise TooLargeError(
            f"A conversation holds at most {MAX_QUESTIONS} questions. Begin a new one."
        )


def history(session: Session, conversation: Conversation) -> list[Turn]:
    """The latest questions that were answered. Refusals and small talk would mislead search."""
    latest = select(Message).where(Message.conversation_id == conversation.id)
    latest = latest.order_by(col(Message.id).desc()).limit(4 * REMEMBERED_EXCHANGES)
    turns: list[Turn] = []
    for question, reply in itertools.pairwise(reversed(session.exec(latest).all())):
        answered = reply.outcome in (Outcome.QUOTED, Outcome.GENERATED)
        if question.role is Role.USER and answered and _still_stands(session, reply):
            turns += [Turn("user", question.text), Turn("assistant", reply.text)]
    return turns[-2 * REMEMBERED_EXCHANGES :]


def _still_stands(session: Session, reply: Message) -> bool:
    """Deleted, disabled or replaced content must not reach a model through an earlier answer."""
    return all(
        (document := session.get(Document, citation["document_id"]))
        and document.enabled
        and document.written_at <= reply.created_at
        and _is_still_indexed(session, citation)
        for citation in reply.citations
    )


def _is_still_indexed(session: Session, citation: Mapping[str, Any]) -> bool:
    """Old text answers until its replacement is ready, so a later reply may still come from it."""
    chunks = select(Chunk.content).where(Chunk.document_id == citation["document_id"])
    if session.exec(chunks.where(Chunk.id == citation["chunk_id"])).first() is not None:
        return True
    # A new index has the same text in new chunks.
    content = "\n".join(session.exec(chunks))
    return all(line.strip() in content for line in citation["quote"].splitlines())


def find(session: Session, caller: Caller, conversation_id: str) -> Conversation:
    reachable = select(Conversation).join(Project).where(caller.reach())
    conversation = session.exec(reachable.where(Conversation.id == conversation_id)).first()
    if conversation is None:
        raise NotFoundError("There is no such conversation, or this credential does not reach it.")
    return conversation


def find_reply(session: Session, caller: Caller, message_id: str) -> Message:
    reachable = select(Message).join(Conversation).join(Project).where(caller.reach())
    replies = reachable.where(Message.id == message_id, Message.role == Role.ASSISTANT)
    reply = session.exec(replies).first()
    if reply is None:
        raise NotFoundError("There is no such reply, or this credential does not reach it.")
    return reply


def messages_of(session: Session, conversation: Conversation) -> Sequence[Message]:
    messages = select(Message).where(Message.conversation_id == conversation.id)
    return session.exec(messages.order_by(Message.id)).all()


def remove(session: Session, conversation: Conversation) -> None:
    """Also takes back what its questions left in the gaps and the cache."""
    asked = select(Message.text).where(
        Message.conversation_id == conversation.id, Message.role == Role.USER
    )
    cached = col(CachedAnswer.project_id) == conversation.project_id
    session.exec(delete(CachedAnswer).where(cached, col(CachedAnswer.question).in_(asked)))
    gaps.withdraw(session, conversation.id)
    session.delete(conversation)
