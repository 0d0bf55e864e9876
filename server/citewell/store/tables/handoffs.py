"""Messages that visitors left for a person."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from citewell.store.tables.columns import choice_column, id_column, json_column, now, owner_column


class HandoffStatus(StrEnum):
    OPEN = "open"
    CLOSED = "closed"


class MailStatus(StrEnum):
    PENDING = "pending"
    SENT = "sent"
    FAILED = "failed"


class Handoff(SQLModel, table=True):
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
    mail_status: MailStatus | None = choice_column(MailStatus, default=None)
    mail_error: str = ""
    mail_retries: int = 0
    mailed_to: list[str] = json_column(list)
    next_mail_at: datetime | None = Field(default=None, index=True)
    created_at: datetime = Field(default_factory=now)
