"""SQLite sessions. Functions that take a session never commit: the request or job does, once."""

import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.util import CommandError
from sqlalchemy import URL, Connection, event
from sqlalchemy.exc import DatabaseError
from sqlmodel import Session, create_engine

from citewell.errors import StartupError

MIGRATIONS = Path(__file__).parent / "migrations"

_PRAGMAS = (
    "journal_mode = WAL",
    "synchronous = FULL",  # A reply promises that its write survives a power cut.
    "foreign_keys = ON",
    "journal_size_limit = 67108864",
)


class Database:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._engine = create_engine(
            URL.create("sqlite", database=str(path)), pool_size=8, max_overflow=-1
        )
        event.listen(self._engine, "connect", _configure)
        event.listen(self._engine, "begin", _begin)
        # One process owns the file, so writers queue here rather than poll SQLite's own lock.
        self._writing = threading.Lock()

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent snapshot. Rows stay readable after the block."""
        with Session(self._engine, autoflush=False) as session:
            yield session

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Commits at the end of the block, or rolls back if it raises."""
        with self._writing, Session(self._engine, expire_on_commit=False) as session:
            yield session
            session.commit()
        for action in session.info.get("after_commit", {}):
            action()

    def migrate(self) -> None:
        config = Config()
        config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
        try:
            with self._engine.begin() as connection:
                config.attributes["connection"] = connection
                command.upgrade(config, "head")
        except CommandError:
            raise StartupError(
                f"{self._path} was written by a newer Citewell. Upgrade this one."
            ) from None
        except DatabaseError as error:
            raise StartupError(
                f"Cannot open {self._path}: {error.orig}. Fix its permissions or restore it."
            ) from None

    def close(self) -> None:
        self._engine.dispose()


def after_commit(session: Session, action: Callable[[], object]) -> None:
    """Runs an action once, if the session's transaction commits."""
    session.info.setdefault("after_commit", {})[action] = None


def _configure(connection: sqlite3.Connection, _record: object) -> None:
    connection.isolation_level = None
    for pragma in _PRAGMAS:
        connection.execute(f"PRAGMA {pragma}")


def _begin(connection: Connection) -> None:
    # sqlite3 would begin only at the first write, leaving reads and DDL outside the transaction.
    connection.exec_driver_sql("BEGIN")
