"""The default database: one file, which one server owns."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock
from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, create_engine

from citewell.store.database import BUSY, Database

_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # A reply promises that its write survives a power cut.
    "foreign_keys = ON",
    "journal_size_limit = 67108864",
)
_DISK_TROUBLE = "The server's disk is full or failing. Try again when its owner has made room."
_OUTAGES = {
    sqlite3.SQLITE_BUSY: BUSY,
    sqlite3.SQLITE_FULL: _DISK_TROUBLE,
    sqlite3.SQLITE_IOERR: _DISK_TROUBLE,
}


class SqliteDatabase(Database):
    def __init__(self, path: Path) -> None:
        url = URL.create("sqlite", database=str(path))
        # The connection last used comes first: any other may have to read the schema again,
        # which each new index changes.
        engine = create_engine(
            url, pool_size=8, max_overflow=-1, pool_use_lifo=True, hide_parameters=True
        )
        event.listen(engine, "connect", _configure)
        event.listen(engine, "begin", _begin)
        super().__init__(str(path), engine, engine)
        self._schema_lock = FileLock(path.with_name("schema.lock"))

    @contextmanager
    def changing_schema(self) -> Iterator[Connection]:
        with self._schema_lock, self.engine.begin() as connection:
            yield connection

    def _queue_for(self, owner_id: str) -> str:
        return ""  # SQLite has one writer at a time, and would have the others poll.

    def _lock(self, session: Session, owner_id: str) -> None:
        """SQLite locks the whole file by itself."""

    def _outage(self, error: DBAPIError) -> str | None:
        primary_code = getattr(error.orig, "sqlite_errorcode", 0) & 0xFF
        return _OUTAGES.get(primary_code)


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # sqlite3 would begin only at the first write, leaving reads and DDL outside the transaction.
    connection.exec_driver_sql("BEGIN")
