"""The owner's own replies, and the questions that get them."""

from datetime import datetime
from enum import StrEnum

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from citewell.store.tables.columns import (
    choice_column,
    id_column,
    json_column,
    key_column,
    now,
    owner_column,
)


class CuratedKind(StrEnum):
    TEXT = "text"
    PASSAGE = "passage"
    NO_ANSWER = "no_answer"


class CuratedAnswer(SQLModel, table=True):
    __tablename__ = "curated_answer"

    id: str = id_column("ans")
    project_id: str = owner_column("project.id")
    kind: CuratedKind = choice_column(CuratedKind, default=CuratedKind.TEXT)
    text: str = ""  # The owner's own, or the passage as it read when it was chosen.
    enabled: bool = True
    # An approved gap's answer is also published as a document. Each follows the other's changes.
    document_id: str | None = Field(
        default=None, foreign_key="document.id", ondelete="CASCADE", index=True
    )
    # These find a passage again. Its document may be deleted, and come back under the same name.
    passage_document_id: str = ""
    passage_document_name: str = ""
    passage_headings: list[str] = json_column(list)
    reply_count: int = 0
    created_at: datetime = Field(default_factory=now)
    updated_at: datetime = Field(default_factory=now)


class CuratedWording(SQLModel, table=True):
    __tablename__ = "curated_wording"
    __table_args__ = (UniqueConstraint("project_id", "digest"),)

    key: int = key_column()
    project_id: str = owner_column("project.id", index=False)
    answer_id: str = owner_column("curated_answer.id")
    text: str
    digest: str
    vector: bytes = b""
    vector_model: str = ""


class WordingOrigin(SQLModel, table=True):
    """A visitor from whom a wording was taken. It outlasts the wording, as its check may."""

    __tablename__ = "wording_origin"

    key: int = key_column()
    project_id: str = owner_column("project.id")
    digest: str
    visitor_hash: str
    subject: str
