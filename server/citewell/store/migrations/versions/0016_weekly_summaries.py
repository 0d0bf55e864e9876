"""Projects know when their weekly summary is due, and members choose whether to be mailed it."""

import sqlalchemy as sa
from alembic import op

from citewell.store.tables.columns import next_monday

revision = "0016"
down_revision = "0015"


def upgrade() -> None:
    moment = sa.DateTime(timezone=True)
    op.add_column("project", sa.Column("next_summary_at", moment, nullable=True))
    op.create_index("ix_project_next_summary_at", "project", ["next_summary_at"])
    project = sa.table("project", sa.column("next_summary_at", moment))
    op.execute(project.update().values(next_summary_at=next_monday()))
    table = "summary_subscription"
    op.create_table(
        table,
        sa.Column("project_id", sa.String(), nullable=False),
        sa.Column("member_id", sa.String(), nullable=False, index=True),
        sa.Column("wanted", sa.Boolean(), nullable=True),
        sa.Column("week", sa.Date(), nullable=True),
        sa.Column("mail_status", sa.String(40), nullable=True),
        sa.Column("mail_error", sa.String(), nullable=False),
        sa.Column("mail_retries", sa.Integer(), nullable=False),
        sa.Column("next_mail_at", moment, nullable=True, index=True),
        sa.PrimaryKeyConstraint("project_id", "member_id", name=f"pk_{table}"),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=f"fk_{table}_project_id", ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["member_id"], ["member.id"], name=f"fk_{table}_member_id", ondelete="CASCADE"
        ),
    )
