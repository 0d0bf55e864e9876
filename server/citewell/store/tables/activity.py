"""What conversations add up to: counts, use of the caps, and gaps."""

from datetime import date, datetime
from enum import StrEnum

from sqlalchemy import Index
from sqlmodel import Field, SQLModel

from citewell.store.tables.columns import (
    KEYS_ARE_NEVER_REUSED,
    LONG,
    choice_column,
    id_column,
    json_column,
    key_column,
    now,
    owner_column,
)


class Tally(SQLModel, table=True):
    """The counts for the `span` seconds that begin at the Unix time `start`."""

    project_id: str = Field(foreign_key="project.id", ondelete="CASCADE", primary_key=True)
    span: int = Field(primary_key=True)
    start: int = Field(primary_key=True, sa_type=LONG)
    counts: dict[str, int] = json_column(dict)


class DailyUsage(SQLModel, table=True):
    __tablename__ = "daily_usage"

    project_id: str = Field(foreign_key="project.id", ondelete="CASCADE", primary_key=True)
    day: date = Field(primary_key=True)
    questions: int = 0
    tokens: int = Field(default=0, sa_type=LONG)
    skill_calls: int = 0


class GapStatus(StrEnum):
    OPEN = "open"
    ANSWERED = "answered"
    RESOLVED = "resolved"
    DISMISSED = "dismissed"


class KnowledgeGap(SQLModel, table=True):
    __tablename__ = "knowledge_gap"
    __table_args__ = (
        Index(None, "project_id", "status", "conversation_count", "id"),
        Index(None, "project_id", "status", "checked_version"),
        Index(None, "is_review_due", "project_id"),
    )

    id: str = id_column("gap")
    project_id: str = owner_column("project.id", index=False)
    question: str
    status: GapStatus = choice_column(GapStatus, default=GapStatus.OPEN)
    conversation_count: int = 0
    occurrence_count: int = 0
    checked_version: int  # The project's content version that was last found not to answer it.
    answer: str = ""
    published_question: str = ""
    answer_document_id: str | None = Field(
        default=None, foreign_key="document.id", ondelete="SET NULL", index=True
    )
    curated_answer_id: str = ""  # The one that closed it, or was approved for it.
    resolving_document_id: str | None = Field(
        default=None, foreign_key="document.id", ondelete="SET NULL", index=True
    )
    created_at: datetime = Field(default_factory=now)
    last_asked_at: datetime = Field(default_factory=now)
    # Any change to the row sets this, and the review queue clears it once it has caught up.
    is_review_due: bool = Field(default=True, sa_column_kwargs={"onupdate": True})


class MergedGap(SQLModel, table=True):
    """What undoing a merge needs of the gap that ceased to be. It holds no visitor's words."""

    __tablename__ = "merged_gap"

    id: str = Field(primary_key=True)
    gap_id: str = owner_column("knowledge_gap.id")  # Where its questions are now.
    merged_into: str  # This differs from `gap_id` once that gap has been merged in its turn.
    status: GapStatus = choice_column(GapStatus)
    had_answer: bool
    created_at: datetime
    merged_at: datetime = Field(default_factory=now)


class RefusedQuestion(SQLModel, table=True):
    __tablename__ = "refused_question"
    __table_args__ = (
        Index(None, "gap_id", "key"),
        Index(None, "gap_id", "conversation_id"),
        Index(None, "project_id", "digest"),
        Index(None, "project_id", "is_anchor", "key"),
        Index(None, "project_id", "similar_key"),
        KEYS_ARE_NEVER_REUSED,
    )

    key: int = key_column()
    project_id: str = owner_column("project.id", index=False)
    conversation_id: str = owner_column("conversation.id")
    message_id: str
    gap_id: str | None = Field(default=None, foreign_key="knowledge_gap.id", ondelete="CASCADE")
    text: str
    digest: str
    declined_by_model: bool
    content_version: int
    # New questions are compared with anchors alone, or a gap would drift from wording to wording.
    is_anchor: bool = False
    vector: bytes = b""
    vector_model: str = ""
    merged_from: str | None = None  # The `MergedGap` that it goes back to.
    # Another gap's question that nearly matched, and the chance that the two ask the same thing.
    similar_key: int | None = Field(default=None, sa_type=LONG)
    similar_percent: int = 0
    created_at: datetime = Field(default_factory=now)


class PublishedWording(SQLModel, table=True):
    """A visitor's question in an approved answer. It outlasts the document, as citations do."""

    __tablename__ = "published_wording"

    key: int = key_column()
    project_id: str = owner_column("project.id")
    document_id: str = Field(index=True)
    text: str
    visitor_hash: str
    subject: str
