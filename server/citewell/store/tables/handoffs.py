"""Messages that visitors left for a person, and those to whom they are mailed."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from citewell.store.tables.columns import choice_column, id_column, json_column, now, owner_column


class HandoffStatus(StrEnum):
    OPEN = "open"
    CLOSED = "closed"


class MailStatus(StrEnum):
    PENDING = "pending"
    SENT = "sent"
    FAILED = "failed"
    HELD = "held"  # For recipients who have yet to confirm their address.


class MailState(SQLModel):
    """The columns of a row that has a mail to send."""

    mail_status: MailStatus | None = choice_column(MailStatus, default=None)
    mail_error: str = ""
    mail_retries: int = 0
    next_mail_at: datetime | None = Field(default=None, index=True)


class Handoff(MailState, table=True):
    __table_args__ = (Index(None, "project_id", "id"), Index(None, "project_id", "status", "id"))

    id: str = id_column("hand")
    project_id: str = owner_column("project.id", index=False)
    visitor_hash: str = Field(index=True)
    subject: str = ""
    test: bool
    email: str
    message: str
    status: HandoffStatus = choice_column(HandoffStatus, default=HandoffStatus.OPEN)
    # A visitor who deletes the conversation still waits for a reply.
    conversation_id: str | None = Field(
        default=None, foreign_key="conversation.id", ondelete="SET NULL", index=True
    )
    transcript: list[dict[str, Any]] = json_column(list)
    mailed_to: list[str] = json_column(list)
    created_at: datetime = Field(default_factory=now)


class HandoffRecipient(MailState, table=True):
    """An address for handoffs or summaries. Its own mail is the request to confirm it."""

    __tablename__ = "handoff_recipient"
    __table_args__ = (UniqueConstraint("project_id", "email"),)

    id: str = id_column("rcp")
    project_id: str = owner_column("project.id", index=False)
    email: str = Field(index=True)
    confirmed: bool = False
