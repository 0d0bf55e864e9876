"""Prints the Alembic operations that the tables still need, as the body of the next migration."""

import tempfile
from pathlib import Path

from alembic.autogenerate import produce_migrations, render_python_code
from alembic.migration import MigrationContext
from sqlmodel import SQLModel

import citewell.store.tables  # noqa: F401
from citewell.store.schema import migrate
from citewell.store.sqlite import SqliteDatabase

with tempfile.TemporaryDirectory() as folder:
    database = SqliteDatabase(Path(folder, "draft.sqlite"))
    migrate(database)
    with database.read() as session:
        script = produce_migrations(
            MigrationContext.configure(session.connection()), SQLModel.metadata
        )
    assert script.upgrade_ops is not None
    print(render_python_code(script.upgrade_ops, render_as_batch=True))
