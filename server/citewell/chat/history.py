"""Builds the pipeline's history: the latest exchanges in full, and older questions shortened."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlmodel import Session, col, select

from citewell.answer.parts import parts_of
from citewell.models.base import ChatTurn
from citewell.search.hidden import is_current
from citewell.store.tables import (
    Chunk,
    Conversation,
    CuratedAnswer,
    Document,
    Message,
    Outcome,
    Role,
)
from citewell.text.markdown.plain import inline_text

WHOLE_EXCHANGES = 4
RECALLED_EXCHANGES = 12
COMPRESSED_CHARACTERS = 200

Said = Mapping[str, Any]

_ON_SUBJECT = Outcome.QUOTED, Outcome.GENERATED, Outcome.NOT_SURE


@dataclass(frozen=True)
class History:
    turns: Sequence[ChatTurn] = ()
    earlier_questions: Sequence[str] = ()


def answered(session: Session, conversation: Conversation) -> list[tuple[Message, Message]]:
    """Returns the latest on-subject exchanges. Refusals and small talk would mislead search."""
    latest = select(Message).where(Message.conversation_id == conversation.id)
    latest = latest.order_by(col(Message.id).desc()).limit(2 * RECALLED_EXCHANGES)
    return [
        (question, reply)
        for question, reply in itertools.pairwise(reversed(session.exec(latest).all()))
        if question.role is Role.USER and reply.outcome in _ON_SUBJECT
    ]


def compressed(
    session: Session, exchanges: Sequence[tuple[Message, Message]], said: Mapping[str, Said]
) -> History:
    turns: list[ChatTurn] = []
    earlier: list[str] = []
    for question, reply in reversed(exchanges):
        asked, answer = said[question.id]["text"], _as_answer(reply, said[reply.id])
        if len(turns) == 2 * WHOLE_EXCHANGES:
            earlier.insert(0, " ".join(asked[:COMPRESSED_CHARACTERS].split()))
        elif _is_still_valid(session, reply, answer["citations"]):
            turns[:0] = ChatTurn("user", asked), ChatTurn("assistant", answer["text"])
    return History(turns, earlier)


def _as_answer(reply: Message, said: Said) -> Said:
    """Replaces a "not sure" reply, which names no subject, with its best suggestion."""
    if reply.outcome is Outcome.NOT_SURE and (best := said["suggestions"][:1]):
        return {"text": best[0]["quote"], "citations": best}
    return said


def _is_still_valid(session: Session, reply: Message, citations: Sequence[Said]) -> bool:
    """Tells whether all the cited content is still current."""
    # Deleted, disabled or replaced content must not reach a model through an earlier answer.
    if reply.curated_answer_id:
        answer = session.get(CuratedAnswer, reply.curated_answer_id)
        if answer is None or answer.updated_at > reply.created_at:
            return False
    return all(
        (document := session.get(Document, citation["document_id"]))
        and document.may_answer
        and document.written_at <= reply.created_at
        and _is_still_indexed(session, citation)
        for citation in citations
        if citation["document_id"]
    )


def _is_still_indexed(session: Session, citation: Mapping[str, Any]) -> bool:
    """Tells whether the quoted text is still in the index."""
    # Dates are not enough, since old text keeps answering until its replacement is indexed.
    chunks = select(Chunk.content).where(Chunk.document_id == citation["document_id"], is_current())
    if session.exec(chunks.where(Chunk.id == citation["chunk_id"])).first() is not None:
        return True
    # A new index has the same text in new chunks.
    content = "\n".join(session.exec(chunks))
    stated = (part for part in parts_of(citation["quote"]) if not part.announces and part.size)
    lines = (line.strip() for part in stated for line in part.markdown.splitlines())
    words = inline_text(content)  # A quotation's links differ from those of its chunk.
    return all(line in content or inline_text(line) in words for line in lines)
