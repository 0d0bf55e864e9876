"""What a project's assistant can do besides answering."""

from datetime import datetime
from typing import Any

from sqlalchemy import UniqueConstraint
from sqlmodel import Field, SQLModel

from citewell.store.tables.columns import id_column, json_column, now, owner_column


class Skill(SQLModel, table=True):
    __table_args__ = (UniqueConstraint("project_id", "name"),)

    id: str = id_column("skl")
    project_id: str = owner_column("project.id", index=False)
    kind: str
    name: str
    title: str
    description: str
    enabled: bool = True
    settings: dict[str, Any] = json_column(dict)
    sealed_secret: str = ""
    created_at: datetime = Field(default_factory=now)
