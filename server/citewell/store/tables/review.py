"""The review queue: signs that a reply did not help, and the items that group them by question."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from citewell.store.tables.columns import (
    KEYS_ARE_NEVER_REUSED,
    choice_column,
    id_column,
    json_column,
    key_column,
    now,
    owner_column,
)


class ReviewReason(StrEnum):
    RATED_DOWN = "rated_down"
    ASKED_AGAIN = "asked_again"
    HANDOFF = "handoff"
    # These two have no signals. They are read from the refused questions of an item's gap.
    NOT_SURE = "not_sure"
    REFUSED = "refused"
    NO_RESULTS = "no_results"


class ReviewStatus(StrEnum):
    OPEN = "open"
    FIXED = "fixed"
    DISMISSED = "dismissed"


class ReviewItem(SQLModel, table=True):
    """A summary of one question's signals and gap. It holds no visitor's words."""

    __tablename__ = "review_item"
    __table_args__ = (
        Index(None, "project_id", "status", "visitor_count", "id"),
        Index(None, "is_stale", "project_id"),
        Index(None, "is_uncompared", "project_id"),
    )

    id: str = id_column("rev")
    project_id: str = owner_column("project.id", index=False)
    gap_id: str | None = Field(
        default=None, foreign_key="knowledge_gap.id", ondelete="CASCADE", unique=True
    )
    status: ReviewStatus = choice_column(ReviewStatus, default=ReviewStatus.OPEN)
    visitor_count: int = 0
    reason_counts: dict[str, int] = json_column(dict)  # Visitors, by the reason's name.
    is_stale: bool = False  # The summary must be computed again.
    # It waits to be compared: with other items if its gap is open, or else with curated answers.
    is_uncompared: bool = False
    is_gap_closed: bool = False
    curated_answer_id: str = ""  # One that takes its question as a paraphrase.
    curated_at: datetime | None = None  # When a curated answer that takes it was last saved.
    dismissed_at: datetime | None = None
    last_trouble_at: datetime = Field(default_factory=now)


class ReviewSignal(SQLModel, table=True):
    """A sign that a reply did not help. It is deleted with that reply."""

    __tablename__ = "review_signal"
    __table_args__ = (
        UniqueConstraint("message_id", "reason"),
        Index(None, "item_id", "key"),
        Index(None, "project_id", "digest"),
        Index(None, "project_id", "is_anchor", "key"),
        KEYS_ARE_NEVER_REUSED,
    )

    key: int = key_column()
    project_id: str = owner_column("project.id", index=False)
    message_id: str = owner_column("message.id", index=False)
    reason: ReviewReason = choice_column(ReviewReason)
    # The job fills in the item, and the question's text and vector.
    item_id: str | None = Field(default=None, foreign_key="review_item.id", ondelete="SET NULL")
    text: str = ""
    digest: str = ""
    is_anchor: bool = False
    vector: bytes = b""
    vector_model: str = ""
    # These are kept here, since a signal outlasts its item when that item's gap is merged.
    is_dismissed: bool = False
    is_closed: bool = False  # Its item's gap closed after it.
    created_at: datetime = Field(default_factory=now)


class FollowUp(SQLModel, table=True):
    """A reply whose question is yet to be compared with the earlier ones of its conversation."""

    __tablename__ = "follow_up"

    message_id: str = Field(foreign_key="message.id", ondelete="CASCADE", primary_key=True)
    project_id: str = owner_column("project.id")
