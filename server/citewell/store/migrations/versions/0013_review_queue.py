"""The review queue, which begins with the gaps and the replies that are rated down."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"

TEXT = sa.String().with_variant(sa.String(collation="C"), "postgresql")
LONG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
TIME = sa.DateTime(timezone=True)

_INDEXES = (
    ("follow_up", "project_id"),
    ("knowledge_gap", "is_review_due", "project_id"),
    ("review_item", "is_stale", "project_id"),
    ("review_item", "is_uncompared", "project_id"),
    ("review_item", "project_id", "status", "visitor_count", "id"),
    ("review_signal", "item_id", "key"),
    ("review_signal", "project_id", "digest"),
    ("review_signal", "project_id", "is_anchor", "key"),
)
_ADD_RATINGS = """
    INSERT INTO review_signal (
        project_id, message_id, reason, text, digest, is_anchor, vector, vector_model,
        is_dismissed, is_closed, created_at
    )
    SELECT project_id, message.id, 'RATED_DOWN', '', '', FALSE, :no_vector, '',
        FALSE, FALSE, message.created_at
    FROM conversation JOIN message ON message.conversation_id = conversation.id
    WHERE rated_down AND NOT test AND NOT private AND rating = 'DOWN'
    ORDER BY message.id
"""


def upgrade() -> None:
    op.add_column(
        "knowledge_gap",
        sa.Column("is_review_due", sa.Boolean(), nullable=False, server_default=sa.true()),
    )
    _create_items()
    _create_signals()
    op.create_table(
        "follow_up",
        *_required(TEXT, "message_id", "project_id"),
        _reference("follow_up", "message_id", "message"),
        _reference("follow_up", "project_id", "project"),
        sa.PrimaryKeyConstraint("message_id", name="pk_follow_up"),
    )
    for table, *columns in _INDEXES:
        op.create_index("_".join(["ix", table, *columns]), table, columns)
    op.execute(sa.text(_ADD_RATINGS).bindparams(no_vector=b""))


def _create_items() -> None:
    op.create_table(
        "review_item",
        *_required(TEXT, "id", "project_id", "curated_answer_id"),
        sa.Column("gap_id", TEXT),
        *_required(sa.String(40), "status"),
        *_required(sa.Integer(), "visitor_count"),
        *_required(sa.JSON(), "reason_counts"),
        *_required(sa.Boolean(), "is_stale", "is_uncompared", "is_gap_closed"),
        sa.Column("curated_at", TIME),
        sa.Column("dismissed_at", TIME),
        *_required(TIME, "last_trouble_at"),
        _reference("review_item", "gap_id", "knowledge_gap"),
        _reference("review_item", "project_id", "project"),
        sa.PrimaryKeyConstraint("id", name="pk_review_item"),
        sa.UniqueConstraint("gap_id", name="uq_review_item_gap_id"),
    )


def _create_signals() -> None:
    op.create_table(
        "review_signal",
        *_required(LONG, "key"),
        *_required(TEXT, "project_id", "message_id"),
        *_required(sa.String(40), "reason"),
        sa.Column("item_id", TEXT),
        *_required(TEXT, "text", "digest", "vector_model"),
        *_required(sa.LargeBinary(), "vector"),
        *_required(sa.Boolean(), "is_anchor", "is_dismissed", "is_closed"),
        *_required(TIME, "created_at"),
        _reference("review_signal", "item_id", "review_item", "SET NULL"),
        _reference("review_signal", "message_id", "message"),
        _reference("review_signal", "project_id", "project"),
        sa.PrimaryKeyConstraint("key", name="pk_review_signal"),
        sa.UniqueConstraint("message_id", "reason", name="uq_review_signal_message_id_reason"),
        sqlite_autoincrement=True,
    )


def _required(kind: sa.types.TypeEngine[Any], *names: str) -> list[sa.Column[Any]]:
    return [sa.Column(name, kind, nullable=False) for name in names]


def _reference(
    table: str, column: str, other: str, on_delete: str = "CASCADE"
) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint(
        [column], [f"{other}.id"], name=f"fk_{table}_{column}", ondelete=on_delete
    )
