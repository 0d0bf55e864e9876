"""Who may do what: organisations, members, providers, projects and keys."""

from datetime import datetime
from enum import StrEnum
from typing import Any

from sqlmodel import Field, SQLModel

from citewell.provider import Provider
from citewell.store.tables.columns import choice_column, id_column, json_column, now, owner_column


class Organization(SQLModel, table=True):
    id: str = id_column("org")
    name: str
    created_at: datetime = Field(default_factory=now)


class Member(SQLModel, table=True):
    id: str = id_column("usr")
    organization_id: str = owner_column("organization.id")
    email: str = Field(unique=True)
    password_hash: str
    instance_owner: bool
    created_at: datetime = Field(default_factory=now)


class LoginSession(SQLModel, table=True):
    """A family of refresh tokens. Only the one of the current generation is good."""

    __tablename__ = "login_session"

    id: str = id_column("ses")
    member_id: str = owner_column("member.id")
    generation: int = 0
    expires_at: datetime


class ProviderConfig(SQLModel, table=True):
    __tablename__ = "provider_config"

    provider: Provider = choice_column(Provider, primary_key=True)
    base_url: str = ""
    sealed_api_key: str = ""
    models: list[str] = json_column(list)


class Project(SQLModel, table=True):
    id: str = id_column("proj")
    organization_id: str = owner_column("organization.id")
    name: str
    # What its index is made with. Pinned: a new instance default must not rebuild every index.
    embedding_provider: Provider = choice_column(Provider)
    embedding_model: str = ""
    embedding_dimensions: int = 0
    contextual: bool = False
    embedder_follows_content: bool = False
    multilingual: bool = False
    content_version: int = 0
    overrides: dict[str, Any] = json_column(dict)
    appearance: dict[str, Any] = json_column(dict)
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
    created_at: datetime = Field(default_factory=now)
    revoked_at: datetime | None = None
