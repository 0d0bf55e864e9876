"""The kinds of column that the tables share."""

from datetime import UTC, datetime, time, timedelta
from enum import StrEnum
from typing import Any

from sqlalchemy import JSON, BigInteger, Dialect, Enum, Integer, LargeBinary, TypeDecorator
from sqlmodel import Field, SQLModel

from citewell.ids import new_id
from citewell.store.packing import pack, unpack

# Constraints need names for SQLite's batch migrations to find them.
SQLModel.metadata.naming_convention = {
    "pk": "pk_%(table_name)s",
    "fk": "fk_%(table_name)s_%(column_0_name)s",
    "uq": "uq_%(table_name)s_%(column_0_N_name)s",
    "ix": "ix_%(table_name)s_%(column_0_N_name)s",
}

# Caches outside SQL refer to integer keys, so a deleted row's key must never come back.
KEYS_ARE_NEVER_REUSED = {"sqlite_autoincrement": True}
# SQLite's own integers have 64 bits, and only a key of that type counts up by itself.
LONG: Any = BigInteger().with_variant(Integer(), "sqlite")


def now() -> datetime:
    return datetime.now(UTC)


def next_monday() -> datetime:
    """Returns the moment at which the next week begins, by UTC."""
    today = now().date()
    return datetime.combine(today + timedelta(days=7 - today.weekday()), time.min, UTC)


def id_column(prefix: str) -> Any:
    return Field(default_factory=lambda: new_id(prefix), primary_key=True)


def key_column() -> Any:
    return Field(default=None, primary_key=True, sa_type=LONG)


def owner_column(column: str, *, index: bool = True) -> Any:
    """Declares a foreign key whose row is deleted together with the row that it refers to."""
    return Field(foreign_key=column, ondelete="CASCADE", index=index)


def choice_column(members: type[StrEnum], **options: Any) -> Any:
    """Declares an enum column. It is stored as text, so that a new member needs no migration."""
    return Field(sa_type=Enum(members, native_enum=False, length=40), **options)


def json_column(factory: type) -> Any:
    return Field(default_factory=factory, sa_type=JSON)


class _PackedJson(TypeDecorator[Any]):
    impl = LargeBinary
    cache_ok = True

    def process_bind_param(self, value: Any, dialect: Dialect) -> bytes:
        return pack(value)

    def process_result_value(self, value: Any, dialect: Dialect) -> Any:
        return None if value is None else unpack(value)


def packed_column(factory: type) -> Any:
    """Declares a column of compressed JSON, which SQL cannot query."""
    return Field(default_factory=factory, sa_type=_PackedJson)
