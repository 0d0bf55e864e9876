"""What a backup is: a zip file with every row in a SQLite database, and documents' originals."""

from collections.abc import Iterable
from dataclasses import dataclass

from cryptography.fernet import Fernet, InvalidToken
from sqlalchemy import Table, insert, select
from sqlmodel import Session, SQLModel, func

from citewell.store.tables import Conversation, Document, Project

ROWS = "rows.sqlite"  # Its migrations' version is the backup's.
FILES = "files/"

# These belong to one running instance, and not to its data.
_LEFT_OUT = ("instance", "event", "receipt")
_COPIED_AT_ONCE = 500
_LARGE_ROWS_AT_ONCE = {"embed_file": 5, "embed_version": 100}


@dataclass(frozen=True)
class Contents:
    projects: int
    documents: int
    conversations: int
    missing_files: list[str]

    @classmethod
    def of(cls, session: Session, missing_files: Iterable[str]) -> "Contents":
        projects, documents, conversations = (
            session.scalar(select(func.count()).select_from(table)) or 0
            for table in (Project, Document, Conversation)
        )
        return cls(projects, documents, conversations, sorted(missing_files))


def tables() -> list[Table]:
    """Each after those that it refers to."""
    return [table for table in SQLModel.metadata.sorted_tables if table.name not in _LEFT_OUT]


def copy_rows(source: Session, target: Session) -> None:
    for table in tables():
        own = [key.parent for key in table.foreign_keys if key.column.table is table]
        parents_first = select(table).order_by(*(column.is_not(None) for column in own))
        at_once = _LARGE_ROWS_AT_ONCE.get(table.name, _COPIED_AT_ONCE)
        rows = source.connection().execute(parents_first.execution_options(yield_per=at_once))
        for batch in rows.mappings().partitions():
            target.connection().execute(insert(table), [dict(row) for row in batch])


def count_unopenable(session: Session, cipher: Fernet) -> int:
    """How many stored keys and secrets were sealed with another secret."""
    columns = [column for table in tables() for column in table.columns if "sealed" in column.name]
    sealed = [one for column in columns for one in session.scalars(select(column)) if one]
    return sum(not _opens(cipher, one) for one in sealed)


def _opens(cipher: Fernet, sealed: str) -> bool:
    try:
        cipher.decrypt(sealed)
    except InvalidToken:
        return False
    return True
