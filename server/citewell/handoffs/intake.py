"""Stores a visitor's handoff, and queues its webhook and its mail in the same transaction."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from sqlalchemy import ColumnElement
from sqlmodel import Session, col, func, select

from citewell.accounts.callers import is_manager, is_sandbox
from citewell.accounts.fair_share import FairShare, SharedQuota
from citewell.accounts.projects import ProjectSettings
from citewell.conversations import sealing, signals
from citewell.conversations.visitors import Visitor, required_hash
from citewell.errors import (
    CapReachedError,
    FailedPreconditionError,
    InvalidArgumentError,
    RateLimitedError,
)
from citewell.handoffs import mail_queue
from citewell.ids import first_id_at
from citewell.store import outbox
from citewell.store.tables import Conversation, Handoff, Message, Project, now
from citewell.validation import MAX_MAIL_ADDRESS_LENGTH, checked_text, is_mail_address

MAX_MESSAGE_LENGTH = 4_000
PER_VISITOR_AND_HOUR = 5

_DAY = timedelta(days=1)
_LEAST_SHARE = 5
MAX_TRANSCRIPT_MESSAGES = 50
MAX_TRANSCRIPT_TEXT_LENGTH = 10_000


@dataclass(frozen=True)
class NewHandoff:
    """What the visitor sent, before validation."""

    email: str
    message: str
    conversation_id: str
    data_keys: Mapping[str, bytes]  # By message.


def create(
    session: Session,
    project: Project,
    settings: ProjectSettings,
    visitor: Visitor,
    note: NewHandoff,
) -> Handoff:
    own = visitor.find(session, note.conversation_id, project.id) if note.conversation_id else None
    if not settings.handoff_enabled:
        raise FailedPreconditionError("This project takes no handoffs: handoff_enabled is off.")
    if len(note.data_keys) > MAX_TRANSCRIPT_MESSAGES:
        raise InvalidArgumentError(f"record_keys may have up to {MAX_TRANSCRIPT_MESSAGES} keys.")
    handoff = Handoff(
        project_id=project.id,
        visitor_hash=required_hash(visitor.token),
        subject=visitor.identities.subject_of(session, project.id, visitor.identity),
        test=is_sandbox(visitor.caller),
        email=_checked_email(note.email),
        message=checked_text("message", note.message, max_length=MAX_MESSAGE_LENGTH, required=True),
    )
    if not is_manager(visitor.caller):
        _check_visitor_limit(session, handoff)
    # Without a transcript, not even the id says which conversation is this person's.
    if own and (transcript := _transcript_of(session, own, note.data_keys)):
        handoff.conversation_id, handoff.transcript = own.id, transcript
        signals.note_handoff(session, own)
    _take_daily_quota(session, project.id, settings.daily_handoff_limit, visitor.fair_share)
    if settings.handoff_recipients:
        mail_queue.queue(handoff)
    session.add(handoff)
    session.flush()
    _publish_event(session, handoff)
    return handoff


def daily_wait(session: Session, project_id: str, daily_limit: int) -> int:
    """Returns the seconds until the project takes another handoff, or 0 if it does now."""
    return _wait(session, col(Handoff.project_id) == project_id, daily_limit, _DAY)


def _checked_email(email: str) -> str:
    email = checked_text("email", email, max_length=MAX_MAIL_ADDRESS_LENGTH, required=True)
    if not is_mail_address(email) or "." not in email.partition("@")[2]:
        raise InvalidArgumentError("email must be an address such as you@example.com.")
    return email


def _check_visitor_limit(session: Session, new: Handoff) -> None:
    in_project = col(Handoff.project_id) == new.project_id
    by_visitor = in_project & (col(Handoff.visitor_hash) == new.visitor_hash)
    if wait := _wait(session, by_visitor, PER_VISITOR_AND_HOUR, timedelta(hours=1)):
        raise RateLimitedError(
            f"Too many handoffs by this visitor: the limit is {PER_VISITOR_AND_HOUR} an hour. "
            f"Try again in {wait:,} s.",
            wait,
        )


def _take_daily_quota(
    session: Session, project_id: str, daily_limit: int, fair_share: FairShare
) -> None:
    """Enforces the daily limit by counting rows, so restarts keep it and deletions free it."""
    in_project = col(Handoff.project_id) == project_id
    if wait := daily_wait(session, project_id, daily_limit):
        raise CapReachedError(
            f"The project has had its daily_handoff_limit of {daily_limit:,} in 24 hours. "
            f"Try again in {wait:,} s.",
            wait,
        )
    used = session.exec(select(func.count()).where(in_project, _within(_DAY))).one()
    name, seconds = "daily_handoff_limit", int(_DAY.total_seconds())
    fair_share.take(SharedQuota(project_id, name, daily_limit, used, _LEAST_SHARE, seconds))


def _within(window: timedelta) -> ColumnElement[bool]:
    return col(Handoff.id) >= first_id_at("hand", now() - window)


def _wait(session: Session, counted: ColumnElement[bool], limit: int, window: timedelta) -> int:
    """Returns the seconds until fewer than `limit` handoffs are within the window."""
    within = select(Handoff.created_at).where(counted, _within(window))
    latest = within.order_by(col(Handoff.id).desc())
    first_to_leave = session.exec(latest.offset(limit - 1).limit(1)).first()
    if first_to_leave is None:
        return 0
    return max(1, math.ceil((first_to_leave + window - now()).total_seconds()))


def _publish_event(session: Session, handoff: Handoff) -> None:
    outbox.publish(
        session,
        handoff.project_id,
        outbox.EventType.HANDOFF_CREATED,
        quoting_handoff=handoff.id,
        handoff_id=handoff.id,
        email=handoff.email,
        message=handoff.message,
        subject=handoff.subject,
        test=handoff.test,
        conversation_id=handoff.conversation_id or "",
        transcript=handoff.transcript,
    )


def _transcript_of(
    session: Session, conversation: Conversation, data_keys: Mapping[str, bytes]
) -> list[dict[str, Any]]:
    """Copies the latest messages. A private one is included only if the visitor gave its key."""
    chosen = select(Message).where(Message.conversation_id == conversation.id)
    if conversation.private:
        chosen = chosen.where(col(Message.id).in_(data_keys))
    latest = session.exec(
        chosen.order_by(col(Message.id).desc()).limit(MAX_TRANSCRIPT_MESSAGES)
    ).all()
    return [_transcript_entry(conversation, message, data_keys) for message in reversed(latest)]


def _transcript_entry(
    conversation: Conversation, message: Message, data_keys: Mapping[str, bytes]
) -> dict[str, Any]:
    said = sealing.readable(message)
    if conversation.private:
        said = sealing.open_message(conversation, message, data_keys[message.id])
    text = said["text"]
    return {
        "id": message.id,
        "role": message.role,
        "text": text
        if len(text) <= MAX_TRANSCRIPT_TEXT_LENGTH
        else f"{text[:MAX_TRANSCRIPT_TEXT_LENGTH]}…",
        "outcome": message.outcome,
        "citations": _links(said.get("citations", [])),
        "suggestions": _links(said.get("suggestions", []), "headings"),
    }


def _links(passages: Sequence[Mapping[str, Any]], *more: str) -> list[dict[str, Any]]:
    return [{key: one[key] for key in ("number", "title", "url", *more)} for one in passages]
