"""The indexes of rare flags hold only the conversations that have them, to save disk space."""

import sqlalchemy as sa
from alembic import op

revision = "0018"
down_revision = "0017"


def upgrade() -> None:
    for flag in "not_sure", "rated_up", "rated_down":
        name, is_set = f"ix_conversation_project_id_{flag}_id", sa.column(flag) == sa.true()
        op.drop_index(name, "conversation")
        op.create_index(
            name,
            "conversation",
            ["project_id", flag, "id"],
            sqlite_where=is_set,
            postgresql_where=is_set,
        )
