"""Every table, apart from the word index that each search index makes for itself.

A change here needs a migration. A test compares the two.
"""

from datetime import UTC, datetime
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, Enum, Index, UniqueConstraint
from sqlmodel import Field, SQLModel

from citewell.ids import new_id
from citewell.provider import Provider

# Constraints need names for SQLite's batch migrations to find them.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}

# Caches outside SQL refer to integer keys, so a deleted row's key must never come back.
_KEYS_ARE_NEVER_REUSED = {"sqlite_autoincrement": True}


def now() -> datetime:
    return datetime.now(UTC)


def _id(prefix: str) -> Any:
    return Field(default_factory=lambda: new_id(prefix), primary_key=True)


def _key() -> Any:
    return Field(default=None, primary_key=True)


def _owner(column: str, *, index: bool = True) -> Any:
    """A reference whose row takes this one with it when it is deleted."""
    return Field(foreign_key=column, ondelete="CASCADE", index=index)


def _choice(members: type[StrEnum], **options: Any) -> Any:
    """Stored as text, so that a new member needs no migration."""
    return Field(sa_type=Enum(members, native_enum=False, length=40), **options)


def _json(factory: type) -> Any:
    return Field(default_factory=factory, sa_type=JSON)


class Organization(SQLModel, table=True):
    id: str = _id("org")
    name: str
    created_at: datetime = Field(default_factory=now)


class Member(SQLModel, table=True):
    id: str = _id("usr")
    organization_id: str = _owner("organization.id")
    email: str = Field(unique=True)
    password_hash: str
    instance_owner: bool
    created_at: datetime = Field(default_factory=now)


class LoginSession(SQLModel, table=True):
    """A family of refresh tokens. Only the one of the current generation is good."""

    __tablename__ = "login_session"

    id: str = _id("ses")
    member_id: str = _owner("member.id")
    generation: int = 0
    expires_at: datetime


class ProviderConfig(SQLModel, table=True):
    __tablename__ = "provider_config"

    provider: Provider = _choice(Provider, primary_key=True)
    base_url: str = ""
    sealed_api_key: str = ""
    models: list[str] = _json(list)


class Project(SQLModel, table=True):
    id: str = _id("proj")
    organization_id: str = _owner("organization.id")
    name: str
    # What its index is made with. Pinned: a new instance default must not rebuild every index.
    embedding_provider: Provider = _choice(Provider)
    embedding_model: str = ""
    embedding_dimensions: int = 0
    contextual: bool = False
    embedder_follows_content: bool = False
    multilingual: bool = False
    content_version: int = 0
    overrides: dict[str, Any] = _json(dict)
    created_at: datetime = Field(default_factory=now)


class KeyType(StrEnum):
    PUBLISHABLE = "pub"
    SECRET = "sk"
    SANDBOX = "sbx"


class ApiKey(SQLModel, table=True):
    __tablename__ = "api_key"

    id: str = _id("key")
    project_id: str = _owner("project.id")
    type: KeyType = _choice(KeyType)
    name: str = ""
    key_prefix: str
    key_hash: str = Field(unique=True)
    allowed_origins: list[str] = _json(list)
    rate_limit_per_minute: int = 0
    created_at: datetime = Field(default_factory=now)
    revoked_at: datetime | None = None


class DocumentStatus(StrEnum):
    PENDING = "pending"
    PROCESSING = "processing"
    READY = "ready"
    FAILED = "failed"


class Document(SQLModel, table=True):
    __table_args__ = (Index(None, "project_id", "id"), Index(None, "status", "project_id", "id"))

    id: str = _id("doc")
    project_id: str = _owner("project.id", index=False)
    given_title: str = ""
    title: str
    url: str = ""
    file_name: str = ""  # Empty for text that came by JSON, which is stored as UTF-8.
    content_type: str
    size_bytes: int
    content_digest: str
    status: DocumentStatus = _choice(DocumentStatus, default=DocumentStatus.PENDING)
    error: str = ""
    error_reason: str = ""
    warnings: list[str] = _json(list)
    chunk_count: int = 0
    enabled: bool = True
    trust_score: float = 1
    chunk_trust_scores: dict[str, float] = _json(dict)  # By content, so that they outlast an index.
    written_at: datetime = Field(default_factory=now)
    verified_at: datetime = Field(default_factory=now)
    revision: int = 0  # Tells a job that what it has been working on is out of date.
    failed_attempts: int = 0
    not_before: datetime = Field(default_factory=now)
    created_at: datetime = Field(default_factory=now)


class SearchIndex(SQLModel, table=True):
    """One embedding model's view of a project. A second exists only while it is being built."""

    __tablename__ = "search_index"
    __table_args__ = (UniqueConstraint("project_id", "active"), _KEYS_ARE_NEVER_REUSED)

    key: int = _key()
    project_id: str = _owner("project.id", index=False)
    provider: Provider = _choice(Provider)
    model: str
    active: bool
    wanted_dimensions: int = 0
    contextual: bool = False
    dimensions: int = 0  # Zero until the first vector is stored.
    # These count searchable chunks only.
    languages: dict[str, int] = _json(dict)
    document_count: int = 0
    chunk_count: int = 0
    term_count: int = 0
    error: str = ""
    not_before: datetime = Field(default_factory=now)


class IndexedDocument(SQLModel, table=True):
    """Says that a document is in an index, whole."""

    __tablename__ = "indexed_document"

    index_key: int = Field(foreign_key="search_index.key", ondelete="CASCADE", primary_key=True)
    document_id: str = Field(
        foreign_key="document.id", ondelete="CASCADE", primary_key=True, index=True
    )
    searchable: bool
    language: str
    chunk_count: int
    term_count: int
    term_counts: bytes


class Chunk(SQLModel, table=True):
    __table_args__ = (Index(None, "document_id", "index_key"), _KEYS_ARE_NEVER_REUSED)

    key: int = _key()
    id: str = Field(default_factory=lambda: new_id("chk"))
    index_key: int = _owner("search_index.key")
    document_id: str = _owner("document.id", index=False)
    content: str
    headings: list[str] = _json(list)
    page: int
    search_text: str
    term_counts: bytes
    phrase_counts: bytes
    vector: bytes


class ChunkContext(SQLModel, table=True):
    """A chat model's sentence that places a chunk in its document."""

    __tablename__ = "chunk_context"

    document_id: str = Field(foreign_key="document.id", ondelete="CASCADE", primary_key=True)
    chunk_digest: str = Field(primary_key=True, index=True)
    sentence: str


class ModelScale(SQLModel, table=True):
    """How a model that Citewell has no figures for scores this index's content."""

    __tablename__ = "model_scale"

    index_key: int = Field(foreign_key="search_index.key", ondelete="CASCADE", primary_key=True)
    model: str = Field(primary_key=True)
    unrelated: float
    related: float
    chunk_count: int  # The index's size at the time.


class CachedAnswer(SQLModel, table=True):
    __tablename__ = "cached_answer"

    project_id: str = Field(foreign_key="project.id", ondelete="CASCADE", primary_key=True)
    digest: str = Field(primary_key=True)
    question: str
    answer: dict[str, Any] = _json(dict)
    created_at: datetime = Field(default_factory=now, index=True)


class Conversation(SQLModel, table=True):
    __table_args__ = (Index(None, "project_id", "id"),)

    id: str = _id("conv")
    project_id: str = _owner("project.id", index=False)
    visitor_hash: str
    title: str
    test: bool
    created_at: datetime = Field(default_factory=now)


class Role(StrEnum):
    USER = "user"
    ASSISTANT = "assistant"


class Outcome(StrEnum):
    QUOTED = "quoted"
    GENERATED = "generated"
    REFUSED = "refused"
    SMALL_TALK = "small_talk"
    INTERRUPTED = "interrupted"


class RefusalReason(StrEnum):
    NO_CONTENT = "no_content"
    LOW_CONFIDENCE = "low_confidence"
    NOT_IN_PASSAGES = "not_in_passages"


class Message(SQLModel, table=True):
    id: str = _id("msg")
    conversation_id: str = _owner("conversation.id")
    role: Role = _choice(Role)
    text: str = ""
    outcome: Outcome | None = _choice(Outcome, default=None)
    refusal_reason: RefusalReason | None = _choice(RefusalReason, default=None)
    citations: list[dict[str, Any]] = _json(list)
    trace: dict[str, Any] = _json(dict)
    input_tokens: int | None = None
    output_tokens: int | None = None
    created_at: datetime = Field(default_factory=now)


class KnowledgeGap(SQLModel, table=True):
    __tablename__ = "knowledge_gap"
    __table_args__ = (UniqueConstraint("project_id", "question_digest"),)

    id: str = _id("gap")
    project_id: str = _owner("project.id", index=False)
    question: str
    question_digest: str
    occurrence_count: int = 0
    created_at: datetime = Field(default_factory=now)
    last_asked_at: datetime = Field(default_factory=now)


class EventKind(StrEnum):
    DOCUMENT_CHANGED = "document_changed"
    INDEX_CHANGED = "index_changed"


class Event(SQLModel, table=True):
    """How a lower layer tells the layers above it that something happened."""

    __table_args__ = (Index(None, "project_id", "key"), _KEYS_ARE_NEVER_REUSED)

    key: int = _key()
    project_id: str = _owner("project.id", index=False)
    kind: EventKind = _choice(EventKind)
    subject_id: str
    created_at: datetime = Field(default_factory=now, index=True)
