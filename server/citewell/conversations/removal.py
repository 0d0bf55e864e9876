"""Deletes conversations and exchanges with all derived data, most of which goes by cascade."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

from sqlmodel import Session, col, delete, select

from citewell.conversations import lookup, sealing, search_terms, signals, unanswered
from citewell.crypto import formats
from citewell.crypto.working_copies import WorkingCopies
from citewell.embeds import shares
from citewell.store import outbox
from citewell.store.database import after_commit
from citewell.store.tables import (
    CachedAnswer,
    Conversation,
    Embed,
    Handoff,
    Message,
    MessageTrace,
    Outcome,
    Rating,
    Role,
    WebhookDelivery,
)


@dataclass(frozen=True)
class ConversationRemover:
    copies: WorkingCopies

    def conversation(self, session: Session, conversation: Conversation) -> None:
        self._forget(session, conversation, lookup.messages_of(session, conversation))
        unanswered.withdraw(session, conversation.id)
        session.delete(conversation)

    def exchange(self, session: Session, conversation: Conversation, message: Message) -> None:
        question, reply = pair = lookup.exchange_of(session, message)
        everything = lookup.messages_of(session, conversation)
        rest = [one for one in everything if one.id not in (question.id, reply.id)]
        self._forget(session, conversation, pair)
        unanswered.withdraw(session, conversation.id, reply.id)
        if not conversation.private:
            _take_out_of_follow_ups(session, [one for one in rest if one.id > reply.id])

        embed_ids = _embeds_of(session, conversation, pair, rest)
        shares.end_those_holding(session, conversation, [question.id, reply.id, *embed_ids])
        session.exec(delete(Embed).where(col(Embed.id).in_(embed_ids)))
        # A delivery does not say which message it quotes.
        quoting = col(WebhookDelivery.conversation_id) == conversation.id
        session.exec(delete(WebhookDelivery).where(quoting))
        session.delete(question)
        session.delete(reply)
        if everything[0].id == question.id:
            conversation.title_ciphertext = conversation.title_seal = b""
            conversation.title = ""
            if rest and not conversation.private:
                sealing.write_title(conversation, rest[0].text)
        _update_summary(session, conversation, rest)

    def _forget(
        self, session: Session, conversation: Conversation, messages: Sequence[Message]
    ) -> None:
        asked = [message.text for message in messages if message.role is Role.USER]
        forget_cached_answers(session, conversation.project_id, asked)
        _take_out_of_handoffs(session, conversation, messages)
        signals.note_deletion(session, messages)
        chat = conversation.project_id, conversation.hashed_id
        after_commit(session, partial(self.copies.forget_chat, *chat))


def _take_out_of_handoffs(
    session: Session, conversation: Conversation, messages: Sequence[Message]
) -> None:
    gone = {message.id for message in messages}
    for handoff in session.exec(select(Handoff).where(Handoff.conversation_id == conversation.id)):
        kept = [said for said in handoff.transcript if said["id"] not in gone]
        amend_transcript(session, handoff, kept)


def amend_transcript(session: Session, handoff: Handoff, transcript: list[dict[str, Any]]) -> None:
    handoff.transcript = transcript
    # Deliveries are edited, not deleted, since a pending one may be the team's only notice.
    quoting = select(WebhookDelivery).where(WebhookDelivery.handoff_id == handoff.id)
    for delivery in session.exec(quoting):
        outbox.amend(delivery, transcript=transcript)


def _take_out_of_follow_ups(session: Session, later: Sequence[Message]) -> None:
    """Clears later queries and skill arguments, which may repeat the deleted words."""
    for question, reply in pairwise(later):
        if stored := session.get(MessageTrace, reply.id):
            calls = [
                call | {"arguments": "", "error": ""}
                for call in stored.trace.get("skill_calls", ())
            ]
            searched = {"query": question.text, "searches": [], "second_query": ""}
            stored.trace = stored.trace | searched | {"skill_calls": calls}
            unanswered.reword(session, reply, question.text)
            signals.reword(session, reply, question.text)


def _embeds_of(
    session: Session, conversation: Conversation, pair: Sequence[Message], rest: Sequence[Message]
) -> list[str]:
    """Returns the ids of an exchange's results, and of uploads that no other question uses."""
    hashes = [formats.hashed(message.id) for message in pair]
    used_here_alone = set(pair[0].embed_ids).difference(*(one.embed_ids for one in rest))
    uploads = col(Embed.id).in_(used_here_alone) & (col(Embed.hashed_task_id) == "")
    its_own = select(Embed.id).where(Embed.hashed_chat_id == conversation.hashed_id)
    return list(session.exec(its_own.where(col(Embed.hashed_message_id).in_(hashes) | uploads)))


def _update_summary(
    session: Session, conversation: Conversation, messages: Sequence[Message]
) -> None:
    ratings = {message.rating for message in messages}
    conversation.rated_up, conversation.rated_down = Rating.UP in ratings, Rating.DOWN in ratings
    outcomes = {message.outcome for message in messages}
    conversation.refused = Outcome.REFUSED in outcomes
    conversation.not_sure = Outcome.NOT_SURE in outcomes
    conversation.question_count = sum(message.role is Role.USER for message in messages)
    search_terms.renew(session, conversation, messages)


def forget_cached_answers(session: Session, project_id: str, questions: Collection[str]) -> None:
    its_own = col(CachedAnswer.project_id) == project_id
    session.exec(delete(CachedAnswer).where(its_own, col(CachedAnswer.question).in_(questions)))
