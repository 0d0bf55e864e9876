"""Lists, searches and bulk-loads a project's conversations."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import pairwise
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from citewell.conversations import search
from citewell.conversations.activity import JUDGED
from citewell.ids import first_id_at
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import (
    Chunk,
    Conversation,
    Document,
    Message,
    MessageTrace,
    Outcome,
    Rating,
    Role,
)
from citewell.text.markdown.plain import plain_text
from citewell.validation import checked_text

MAX_QUERY_LENGTH = 200
RECENT_QUESTIONS = 200
PREVIEW_LENGTH = 200

_PREVIEWED_MARKDOWN = 1_000
_MAX_ID_LENGTH = 100
_MARKER = re.compile(r"\s(?:\[\d+\])+(?!\()")  # Of a citation.
_UNPUNCTUATED_BREAK = re.compile(r"(?<=\w)\n")  # As after a heading.

Transcript = tuple[Conversation, Sequence[Message]]


@dataclass(frozen=True)
class ConversationFilter:
    """The conditions on a list of conversations. An empty field matches all."""

    query: str = ""
    test: bool | None = None
    refused: bool | None = None
    not_sure: bool | None = None
    rating: Rating | None = None
    start: datetime | None = None
    end: datetime | None = None
    match_prefixes: bool = False
    oldest_first: bool = False
    start_after: str = ""  # A conversation's id.


@dataclass
class Overview:
    """What a list shows of a conversation's replies. It is read, so that no copy needs erasing."""

    reply_preview: str = ""
    outcomes: list[Outcome] = field(default_factory=list)


def list_page(
    session: Session, project_id: str, wanted: ConversationFilter, request: PageRequest
) -> ListPage[Conversation]:
    """Ids sort by time, so each filter reads one index from its end."""
    conditions = _conditions(project_id, wanted)
    if query := checked_text("query", wanted.query, max_length=MAX_QUERY_LENGTH):
        prefixes = wanted.match_prefixes
        conditions += search.conditions(session, project_id, query, match_prefixes=prefixes)
    found = select(Conversation).where(*conditions)
    return paginate(session, found, request, Conversation.id, descending=not wanted.oldest_first)


def _conditions(project_id: str, wanted: ConversationFilter) -> list[ColumnElement[bool]]:
    values = {
        "project_id": project_id,
        "test": wanted.test,
        "refused": wanted.refused,
        "not_sure": wanted.not_sure,
        "rated_up": wanted.rating is Rating.UP or None,
        "rated_down": wanted.rating is Rating.DOWN or None,
    }
    conditions = [col(Conversation.question_count) != 0]
    conditions += [getattr(Conversation, k) == one for k, one in values.items() if one is not None]
    if wanted.start:
        conditions.append(col(Conversation.id) >= first_id_at("conv", wanted.start))
    if wanted.end:
        conditions.append(col(Conversation.id) < first_id_at("conv", wanted.end))
    if last := checked_text("start_after", wanted.start_after, max_length=_MAX_ID_LENGTH):
        position = col(Conversation.id)
        conditions.append(position > last if wanted.oldest_first else position < last)
    return conditions


def overviews(session: Session, conversations: Sequence[Conversation]) -> dict[str, Overview]:
    """Reads the outcomes of these conversations' replies, and the start of each one's first."""
    found = {one.id: Overview() for one in conversations}
    theirs = col(Message.conversation_id).in_(found), col(Message.role) == Role.ASSISTANT
    outcomes = select(Message.conversation_id, Message.outcome).where(*theirs)
    for conversation_id, outcome in session.exec(outcomes.order_by(Message.id)):
        found[conversation_id].outcomes.append(Outcome(outcome or Outcome.INTERRUPTED))
    first = select(func.min(Message.id)).where(*theirs).group_by(Message.conversation_id)
    starts = select(Message.conversation_id, func.substr(Message.text, 1, _PREVIEWED_MARKDOWN))
    for conversation_id, start in session.exec(starts.where(col(Message.id).in_(first))):
        found[conversation_id].reply_preview = _preview(start)
    return found


def _preview(markdown: str) -> str:
    text = _UNPUNCTUATED_BREAK.sub(" · ", plain_text(_MARKER.sub("", markdown)))
    return " ".join(text.split())[:PREVIEW_LENGTH]


def transcripts(session: Session, conversations: Sequence[Conversation]) -> list[Transcript]:
    theirs = col(Message.conversation_id).in_([one.id for one in conversations])
    messages = defaultdict(list)
    for message in session.exec(select(Message).where(theirs).order_by(Message.id)):
        messages[message.conversation_id].append(message)
    return [(conversation, messages[conversation.id]) for conversation in conversations]


def exchanges(messages: Sequence[Message]) -> list[tuple[Message, Message]]:
    return [(question, reply) for question, reply in pairwise(messages) if reply.outcome]


def recent_questions(session: Session, project_id: str) -> list[tuple[Message, Message]]:
    """Returns the latest conversations' questions that the gate judged, newest first."""
    real = select(Conversation).where(Conversation.project_id == project_id)
    real = real.where(Conversation.question_count != 0)
    latest = real.where(col(Conversation.test).is_(False)).order_by(col(Conversation.id).desc())
    conversations = session.exec(latest.limit(RECENT_QUESTIONS)).all()
    judged = [
        (question, reply)
        for conversation, messages in transcripts(session, conversations)
        if not conversation.private
        for question, reply in exchanges(messages)
        if reply.outcome in JUDGED
    ]
    return sorted(judged, key=lambda pair: pair[1].id, reverse=True)[:RECENT_QUESTIONS]


def trace_of(session: Session, reply: Message) -> dict[str, Any]:
    """Returns the trace with current titles and texts. None are stored, so deletion is final."""
    stored = session.get(MessageTrace, reply.id)
    trace = stored.trace if stored else {}
    passages = trace.get("passages", [])
    document_ids = {passage["document_id"] for passage in passages}
    titles = select(Document.id, Document.title).where(col(Document.id).in_(document_ids))
    texts = select(Chunk.id, Chunk.content).where(
        col(Chunk.document_id).in_(document_ids),
        col(Chunk.id).in_([passage["chunk_id"] for passage in passages]),
    )
    known = dict([*session.exec(titles), *session.exec(texts)])
    shown = [
        {**one, "title": known.get(one["document_id"], ""), "text": known.get(one["chunk_id"], "")}
        for one in passages
    ]
    return {**trace, "passages": shown}
