"""A visitor's rating of a reply."""

from sqlmodel import Session, select

from citewell.conversations import activity, signals
from citewell.errors import InvalidArgumentError
from citewell.store import outbox, tallies
from citewell.store.tables import Conversation, Message, Rating
from citewell.validation import checked_text

MAX_COMMENT_LENGTH = 2_000


def give(session: Session, reply: Message, rating: Rating | None, comment: str) -> None:
    """Replaces any earlier feedback on the reply. A rating of None withdraws it."""
    comment = checked_text("comment", comment, max_length=MAX_COMMENT_LENGTH)
    if comment and rating is None:
        raise InvalidArgumentError("A comment needs a rating: RATING_UP or RATING_DOWN.")
    if (rating, comment) == (reply.rating, reply.comment):
        return
    counts = activity.of_rating(reply.rating, rating)
    reply.rating, reply.comment = rating, comment

    conversation = session.get_one(Conversation, reply.conversation_id)
    given = set(
        session.exec(select(Message.rating).where(Message.conversation_id == conversation.id))
    )
    conversation.rated_up, conversation.rated_down = Rating.UP in given, Rating.DOWN in given
    if conversation.test:
        return
    signals.note_rating(session, conversation, reply)
    tallies.add(session, conversation.project_id, reply.created_at, counts)
    if rating:
        outbox.publish(
            session,
            conversation.project_id,
            outbox.EventType.FEEDBACK_RECEIVED,
            quoting=conversation.id,
            conversation_id=conversation.id,
            message_id=reply.id,
            rating=rating,
            comment="" if conversation.private else comment,
        )
