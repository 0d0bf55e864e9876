"""What the owner is shown of an item: its wordings, a reply, comments and a suggested fix.

All of it is read from the conversations when it is asked for, so nothing outlives them.
"""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Text, cast
from sqlalchemy.orm import aliased
from sqlmodel import Session, col, select

from citewell.ingest.documents import chunks_of
from citewell.review import troubles
from citewell.review.troubles import Trouble
from citewell.store.tables import Chunk, Document, Message, ReviewItem, ReviewReason, Role
from citewell.text.markdown.plain import plain_text

LEAST_CHOOSERS = 2
# Of a suggestion's words, this share must be in a new chunk for that to be the same passage.
_LEAST_OVERLAP = 0.6


@dataclass(frozen=True)
class SuggestedFix:
    document: Document
    chunk: Chunk
    visitor_count: int


@dataclass(frozen=True)
class Details:
    wordings: Sequence[Trouble]
    earlier_questions: Mapping[str, str]  # By the id of each wording's reply.
    reply: Message | None
    commented: Sequence[Message]
    suggested_fix: SuggestedFix | None


def of(session: Session, item: ReviewItem, most_troubles: int, most_comments: int) -> Details:
    latest = troubles.latest(session, item, most_troubles)
    # A wrong answer tells the owner more than a refusal does.
    replied = (one for one in latest if one.message_id)
    shown = min(replied, key=lambda one: one.is_refusal, default=None)
    wordings = _wordings(latest)
    return Details(
        wordings=wordings,
        earlier_questions=_earlier_questions(session, [one.message_id for one in wordings]),
        reply=session.get(Message, shown.message_id) if shown else None,
        commented=_commented(session, latest, most_comments),
        suggested_fix=_suggested_fix(session, latest),
    )


def _wordings(latest: Sequence[Trouble]) -> list[Trouble]:
    """Returns the newest trouble of each wording, with those of most visitors first."""
    newest = {one.digest: one for one in sorted(latest, key=lambda one: one.message_id)}
    askers = Counter(digest for digest, _ in {(one.digest, one.visitor) for one in latest})
    return sorted(newest.values(), key=lambda one: -askers[one.digest])


def _earlier_questions(session: Session, reply_ids: Sequence[str]) -> dict[str, str]:
    """Returns for each reply the question before the one that it answers."""
    asked = aliased(Message)
    earlier = (
        select(asked.text)
        .where(asked.conversation_id == Message.conversation_id)
        .where(asked.role == Role.USER, asked.id < Message.id)
        .order_by(col(asked.id).desc())
        .offset(1)
        .limit(1)
    )
    replies = select(Message.id, earlier.scalar_subquery()).where(col(Message.id).in_(reply_ids))
    return {reply_id: text or "" for reply_id, text in session.exec(replies)}


def _commented(session: Session, latest: Sequence[Trouble], most: int) -> Sequence[Message]:
    rated = [one.message_id for one in latest if one.reason == ReviewReason.RATED_DOWN.name]
    replies = select(Message).where(col(Message.id).in_(rated), Message.comment != "")
    return session.exec(replies.order_by(col(Message.id).desc()).limit(most)).all() if rated else []


def _suggested_fix(session: Session, latest: Sequence[Trouble]) -> SuggestedFix | None:
    visitor_of = {one.message_id: one.visitor for one in latest}
    if len(set(visitor_of.values())) < LEAST_CHOOSERS:
        return None
    replies = select(Message.id, Message.suggestions, Message.chosen_suggestions)
    has_choice = cast(col(Message.chosen_suggestions), Text) != "[]"
    choices = defaultdict(list)
    for reply_id, offered, numbers in session.exec(
        replies.where(col(Message.id).in_(visitor_of), has_choice)
    ):
        for suggestion in offered:
            if suggestion["number"] in numbers:
                choices[suggestion["document_id"]].append((visitor_of[reply_id], suggestion))
    fixes = [_most_chosen(session, *one) for one in choices.items() if len(one[1]) > 1]
    return max(filter(None, fixes), key=lambda fix: fix.visitor_count, default=None)


def _most_chosen(
    session: Session, document_id: str, choices: Sequence[tuple[str, Mapping[str, Any]]]
) -> SuggestedFix | None:
    """Returns the document's chunk that most visitors chose, if enough did."""
    document = session.get(Document, document_id)
    if document is None or not document.may_answer:
        return None
    chunks = {chunk.id: chunk for chunk in chunks_of(session, document)}
    suggestions = {one["chunk_id"]: one for _, one in choices}
    present = {
        old: old if old in chunks else _successor(list(chunks.values()), suggestion)
        for old, suggestion in suggestions.items()
    }
    chosen = {(present[one["chunk_id"]], visitor) for visitor, one in choices}
    for chunk_id, count in Counter(one for one, _ in sorted(chosen) if one).most_common(1):
        if count >= LEAST_CHOOSERS:
            return SuggestedFix(document, chunks[chunk_id], count)
    return None


def _successor(chunks: Sequence[Chunk], suggestion: Mapping[str, Any]) -> str:
    """Returns the id that a suggested passage has now that its page was indexed again, or ""."""
    words = set(plain_text(suggestion["quote"]).split())

    def likeness(chunk: Chunk) -> tuple[float, bool]:
        overlap = len(words.intersection(plain_text(chunk.content).split())) / max(len(words), 1)
        return overlap, chunk.headings == list(suggestion["headings"])

    best = max(chunks, key=likeness, default=None)
    return best.id if best and likeness(best)[0] >= _LEAST_OVERLAP else ""
