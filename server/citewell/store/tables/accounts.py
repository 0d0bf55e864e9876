"""The instance, providers, projects and keys."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlmodel import Field, SQLModel

from citewell.settings import Provider
from citewell.store.tables.columns import (
    choice_column,
    id_column,
    json_column,
    next_monday,
    now,
    owner_column,
)

DEFAULT_ADDRESS_SHARE_PERCENT = 20


class Instance(SQLModel, table=True):
    """One row, made with the tables. A backup leaves it out, so a restored copy has its own."""

    id: str = id_column("inst")
    home: str = ""  # Which database of which Postgres cluster it belongs to.
    secret_check: str = ""  # Derived from the secret that seals its keys.


class ProviderConfig(SQLModel, table=True):
    __tablename__ = "provider_config"

    provider: Provider = choice_column(Provider, primary_key=True)
    base_url: str = ""
    sealed_api_key: str = ""
    models: list[str] = json_column(list)


class ModelFailure(SQLModel, table=True):
    """A model whose latest call failed."""

    __tablename__ = "model_failure"

    provider: Provider = choice_column(Provider, primary_key=True)
    model: str = Field(primary_key=True)
    cause: str
    failed_at: datetime = Field(default_factory=now)


class Project(SQLModel, table=True):
    id: str = id_column("proj")
    organization_id: str = owner_column("organization.id")
    name: str
    # The index's settings are pinned, so that a new instance default rebuilds no index.
    embedding_provider: Provider = choice_column(Provider)
    embedding_model: str = ""
    embedding_dimensions: int = 0
    contextual: bool = False
    embedder_follows_content: bool = False
    multilingual: bool = False
    content_version: int = 0
    is_being_deleted: bool = False
    overrides: dict[str, Any] = json_column(dict)
    appearance: dict[str, Any] = json_column(dict)
    next_summary_at: datetime | None = Field(default_factory=next_monday, index=True)
    created_at: datetime = Field(default_factory=now)


class KeyType(StrEnum):
    PUBLISHABLE = "pub"
    SECRET = "sk"
    SANDBOX = "sbx"


class ApiKey(SQLModel, table=True):
    __tablename__ = "api_key"

    id: str = id_column("key")
    project_id: str = owner_column("project.id")
    type: KeyType = choice_column(KeyType)
    name: str = ""
    key_prefix: str
    key_hash: str = Field(unique=True)
    allowed_origins: list[str] = json_column(list)
    rate_limit_per_minute: int = 0
    address_share_percent: int = DEFAULT_ADDRESS_SHARE_PERCENT
    created_at: datetime = Field(default_factory=now)
    revoked_at: datetime | None = None
    # Only preview keys have these. No list shows such a key, so it is deleted with its member.
    expires_at: datetime | None = None
    member_id: str | None = Field(default=None, foreign_key="member.id", ondelete="CASCADE")
