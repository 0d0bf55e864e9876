"""What has just happened."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from citewell.store.tables.columns import (
    KEYS_ARE_NEVER_REUSED,
    choice_column,
    key_column,
    now,
    owner_column,
)


class EventKind(StrEnum):
    DOCUMENT_CHANGED = "document_changed"
    INDEX_CHANGED = "index_changed"
    SOURCE_CHANGED = "source_changed"


class Event(SQLModel, table=True):
    """How a lower layer tells the layers above it that something happened."""

    __table_args__ = (Index(None, "project_id", "key"), KEYS_ARE_NEVER_REUSED)

    key: int = key_column()
    project_id: str = owner_column("project.id", index=False)
    kind: EventKind = choice_column(EventKind)
    subject_id: str
    created_at: datetime = Field(default_factory=now, index=True)
