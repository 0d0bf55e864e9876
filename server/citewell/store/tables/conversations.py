"""What was asked, and what was answered."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import Index, column, true
from sqlmodel import Field, SQLModel

from citewell.store.tables.columns import (
    LONG,
    choice_column,
    id_column,
    json_column,
    key_column,
    now,
    owner_column,
    packed_column,
)


class CachedAnswer(SQLModel, table=True):
    __tablename__ = "cached_answer"

    project_id: str = Field(foreign_key="project.id", ondelete="CASCADE", primary_key=True)
    digest: str = Field(primary_key=True)
    question: str
    answer: dict[str, Any] = json_column(dict)
    created_at: datetime = Field(default_factory=now, index=True)


def _flag_index(flag: str) -> Index:
    """Indexes only the conversations that have a rare flag. The others are quickly found anyway."""
    is_set = column(flag) == true()
    return Index(None, "project_id", flag, "id", sqlite_where=is_set, postgresql_where=is_set)


class Conversation(SQLModel, table=True):
    __table_args__ = (
        Index(None, "project_id", "id"),
        Index(None, "project_id", "test", "id"),
        Index(None, "project_id", "refused", "id"),
        _flag_index("not_sure"),
        _flag_index("rated_up"),
        _flag_index("rated_down"),
        Index(None, "question_count", "id"),
    )

    id: str = id_column("conv")
    project_id: str = owner_column("project.id", index=False)
    visitor_hash: str = Field(index=True)
    subject: str = ""
    hashed_id: str = Field(unique=True)
    title: str = ""
    test: bool
    private: bool = False
    public_key: bytes = b""
    encrypted_chat_keys: bytes = b""
    title_ciphertext: bytes = b""
    title_seal: bytes = b""
    embed_changes: int = 0
    # These summarise its messages, so that lists need not read them.
    question_count: int = 0
    refused: bool = False
    not_sure: bool = False
    rated_up: bool = False
    rated_down: bool = False
    created_at: datetime = Field(default_factory=now)


class ConversationKey(SQLModel, table=True):
    """A compact, time-ordered key for a conversation, since each of its terms' rows repeats it."""

    __tablename__ = "conversation_key"

    key: int = key_column()
    conversation_id: str = Field(foreign_key="conversation.id", ondelete="CASCADE", unique=True)


class ConversationTerm(SQLModel, table=True):
    """A word that occurs in a conversation, for searching conversations."""

    __tablename__ = "conversation_term"
    __table_args__ = ({"sqlite_with_rowid": False},)

    digest: int = Field(primary_key=True, sa_type=LONG)  # Of the project and the word.
    conversation_key: int = Field(
        foreign_key="conversation_key.key",
        ondelete="CASCADE",
        primary_key=True,
        index=True,
        sa_type=LONG,
    )


class Role(StrEnum):
    USER = "user"
    ASSISTANT = "assistant"


class Outcome(StrEnum):
    QUOTED = "quoted"
    GENERATED = "generated"
    NOT_SURE = "not_sure"
    REFUSED = "refused"
    SMALL_TALK = "small_talk"
    HANDOFF = "handoff"  # The visitor asked for a person.
    INTERRUPTED = "interrupted"


class RefusalReason(StrEnum):
    NO_CONTENT = "no_content"
    LOW_CONFIDENCE = "low_confidence"
    NOT_IN_PASSAGES = "not_in_passages"
    CURATED = "curated"  # The owner says that the site has no answer.


class Rating(StrEnum):
    UP = "up"
    DOWN = "down"


class Message(SQLModel, table=True):
    id: str = id_column("msg")
    conversation_id: str = owner_column("conversation.id")
    role: Role = choice_column(Role)
    text: str = ""
    outcome: Outcome | None = choice_column(Outcome, default=None)
    refusal_reason: RefusalReason | None = choice_column(RefusalReason, default=None)
    citations: list[dict[str, Any]] = packed_column(list)
    suggestions: list[dict[str, Any]] = packed_column(list)
    document_ids: str = ""  # Of the citations and suggestions, separated by spaces.
    chosen_suggestions: list[int] = json_column(list)  # Their numbers.
    curated_answer_id: str = ""
    confidence: float | None = None
    unsupported_sentences: list[str] = json_column(list)
    input_tokens: int | None = None
    output_tokens: int | None = None
    rating: Rating | None = choice_column(Rating, default=None)
    comment: str = ""
    embed_ids: list[str] = json_column(list)
    ciphertext: bytes = b""
    data_key: bytes = b""  # In standard mode, in place of a ciphertext of what is readable here.
    seal: bytes = b""
    sent_to_owner: bool = False
    created_at: datetime = Field(default_factory=now)


class MessageTrace(SQLModel, table=True):
    """A reply's trace. It has its own table, being many times larger and seldom read."""

    __tablename__ = "message_trace"

    message_id: str = Field(foreign_key="message.id", ondelete="CASCADE", primary_key=True)
    trace: dict[str, Any] = packed_column(dict)
