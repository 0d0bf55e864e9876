"""A merge of gaps can be undone, and a question names a similar one whose gap it might join."""

import sqlalchemy as sa
from alembic import op

revision = "0017"
down_revision = "0016"

TEXT = sa.String().with_variant(sa.String(collation="C"), "postgresql")
LONG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    for column in (
        sa.Column("merged_from", TEXT, nullable=True),
        sa.Column("similar_key", LONG, nullable=True),
        sa.Column("similar_percent", sa.Integer(), nullable=False, server_default="0"),
    ):
        op.add_column("refused_question", column)
    op.create_index(
        "ix_refused_question_project_id_similar_key",
        "refused_question",
        ["project_id", "similar_key"],
    )
    op.create_table(
        "merged_gap",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("gap_id", TEXT, nullable=False),
        sa.Column("merged_into", TEXT, nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("had_answer", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("merged_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["gap_id"], ["knowledge_gap.id"], name="fk_merged_gap_gap_id", ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name="pk_merged_gap"),
    )
    op.create_index("ix_merged_gap_gap_id", "merged_gap", ["gap_id"])
