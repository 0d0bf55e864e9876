"""Records signs that a reply did not help, for `review` to group.

Nothing is recorded of a test, or of a private conversation, whose questions cannot be read.
"""

from collections.abc import Sequence

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, delete, select, update

from citewell.conversations import unanswered
from citewell.conversations.activity import JUDGED, Count
from citewell.store.tables import (
    Conversation,
    FollowUp,
    Message,
    Outcome,
    Rating,
    ReviewItem,
    ReviewReason,
    ReviewSignal,
)


def note_rating(session: Session, conversation: Conversation, reply: Message) -> None:
    if reply.rating is Rating.DOWN:
        add(session, conversation, reply, ReviewReason.RATED_DOWN)
        return
    withdrawn = col(ReviewSignal.message_id) == reply.id
    if reply.rating is not Rating.UP:  # A rating up outweighs the other signs too.
        withdrawn &= col(ReviewSignal.reason) == ReviewReason.RATED_DOWN
    mark_stale(session, withdrawn)
    session.exec(delete(ReviewSignal).where(withdrawn))


def note_reply(session: Session, conversation: Conversation, reply: Message) -> None:
    """Notes what a reply's question says of the earlier ones. Comparing them is left to a job."""
    if conversation.question_count == 1 or not _is_reviewed(conversation):
        return
    if reply.outcome is Outcome.HANDOFF:
        note_handoff(session, conversation)
    elif reply.outcome in JUDGED:
        session.add(FollowUp(message_id=reply.id, project_id=conversation.project_id))


def note_handoff(session: Session, conversation: Conversation) -> None:
    for reply in answers_among_latest(session, conversation.id, 1):
        add(session, conversation, reply, ReviewReason.HANDOFF)


def answers_among_latest(
    session: Session, conversation_id: str, count: int, before_id: str = ""
) -> list[Message]:
    """Returns the answers that are not rated up, among the latest replies to real questions."""
    judged = select(Message).filter_by(conversation_id=conversation_id)
    judged = judged.where(col(Message.outcome).in_(JUDGED))
    if before_id:
        judged = judged.where(Message.id < before_id)
    return [
        reply
        for reply in session.exec(judged.order_by(col(Message.id).desc()).limit(count))
        if reply.outcome and JUDGED[reply.outcome] is Count.ANSWERS
        if reply.rating is not Rating.UP
    ]


def add(session: Session, conversation: Conversation, reply: Message, reason: ReviewReason) -> None:
    """Records a signal. A repeat does nothing."""
    same = select(ReviewSignal.key).filter_by(message_id=reply.id, reason=reason)
    if _is_reviewed(conversation) and session.exec(same).first() is None:
        project_id = conversation.project_id
        session.add(ReviewSignal(project_id=project_id, message_id=reply.id, reason=reason))


def note_deletion(session: Session, messages: Sequence[Message]) -> None:
    """Has the items recounted whose signals are about to go with these messages."""
    mark_stale(session, col(ReviewSignal.message_id).in_([message.id for message in messages]))


def reword(session: Session, reply: Message, text: str) -> None:
    """Replaces a question's rewriting with what was typed, and has it grouped again."""
    rewritten = (col(ReviewSignal.message_id) == reply.id) & (col(ReviewSignal.text) != text)
    mark_stale(session, rewritten)
    fresh = {"item_id": None, "is_anchor": False, "vector": b"", "vector_model": ""}
    reworded = update(ReviewSignal).where(rewritten)
    session.exec(reworded.values(text=text, digest=unanswered.digest(text), **fresh))


def mark_stale(session: Session, signals: ColumnElement[bool]) -> None:
    its_items = col(ReviewItem.id).in_(select(ReviewSignal.item_id).where(signals))
    session.exec(update(ReviewItem).where(its_items).values(is_stale=True))


def _is_reviewed(conversation: Conversation) -> bool:
    return not (conversation.test or conversation.private)
