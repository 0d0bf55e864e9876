"""Curated answers. Each gap's approved answer becomes one, with all the gap's wordings."""

import hashlib
import unicodedata
from datetime import UTC, datetime

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

TEXT = sa.String().with_variant(sa.String(collation="C"), "postgresql")
LONG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")

_MOST_WORDINGS = 500
# A gap's answer is empty once its document has been replaced with a file.
_APPROVED = """
    SELECT gap.id, gap.project_id, answer, published_question, answer_document_id, enabled
    FROM knowledge_gap AS gap JOIN document ON document.id = answer_document_id
    WHERE answer != '' ORDER BY gap.id
"""
_ASKED = """
    SELECT text, visitor_hash, subject FROM refused_question
    JOIN conversation ON conversation.id = conversation_id WHERE gap_id = :id ORDER BY key DESC
"""
_PUBLISHED = "SELECT text, visitor_hash, subject FROM published_wording WHERE document_id = :id"


def upgrade() -> None:
    for table in "message", "knowledge_gap":
        column = sa.Column("curated_answer_id", TEXT, nullable=False, server_default="")
        op.add_column(table, column)
    _convert(_create_answers(), _create_wordings(), _create_origins())


def _create_answers() -> sa.Table:
    table = op.create_table(
        "curated_answer",
        *_texts("id", "project_id"),
        sa.Column("kind", sa.String(40), nullable=False),
        *_texts("text"),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("document_id", TEXT),
        *_texts("passage_document_id", "passage_document_name"),
        sa.Column("passage_headings", sa.JSON(), nullable=False),
        sa.Column("reply_count", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("updated_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_curated_answer"),
        _owner("curated_answer", "project_id", "project.id"),
        _owner("curated_answer", "document_id", "document.id"),
    )
    for name in "project_id", "document_id":
        op.create_index(f"ix_curated_answer_{name}", "curated_answer", [name])
    return table


def _create_wordings() -> sa.Table:
    table = op.create_table(
        "curated_wording",
        sa.Column("key", LONG, nullable=False),
        *_texts("project_id", "answer_id", "text", "digest"),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        *_texts("vector_model"),
        sa.PrimaryKeyConstraint("key", name="pk_curated_wording"),
        sa.UniqueConstraint("project_id", "digest", name="uq_curated_wording_project_id_digest"),
        _owner("curated_wording", "project_id", "project.id"),
        _owner("curated_wording", "answer_id", "curated_answer.id"),
    )
    op.create_index("ix_curated_wording_answer_id", "curated_wording", ["answer_id"])
    return table


def _create_origins() -> sa.Table:
    table = op.create_table(
        "wording_origin",
        sa.Column("key", LONG, nullable=False),
        *_texts("project_id", "digest", "visitor_hash", "subject"),
        sa.PrimaryKeyConstraint("key", name="pk_wording_origin"),
        _owner("wording_origin", "project_id", "project.id"),
    )
    op.create_index("ix_wording_origin_project_id", "wording_origin", ["project_id"])
    return table


def _convert(answers: sa.Table, wordings: sa.Table, origins: sa.Table) -> None:
    run, moment = op.get_bind().execute, datetime.now(UTC)
    taken: set[tuple[str, str]] = set()
    for gap in run(sa.text(_APPROVED)).all():
        answer_id, project = f"ans_{gap.id.partition('_')[2]}", {"project_id": gap.project_id}
        answer = answers.insert().values(
            **project,
            id=answer_id,
            kind="TEXT",
            text=gap.answer.removeprefix(f"## {gap.published_question}\n\n"),
            enabled=bool(gap.enabled),
            document_id=gap.answer_document_id,
            passage_document_id="",
            passage_document_name="",
            passage_headings=[],
            reply_count=0,
            created_at=moment,
            updated_at=moment,
        )
        run(answer)
        link = "UPDATE knowledge_gap SET curated_answer_id = :answer WHERE id = :id"
        run(sa.text(link), {"answer": answer_id, "id": gap.id})

        asked = [
            *run(sa.text(_PUBLISHED), {"id": gap.answer_document_id}),
            *run(sa.text(_ASKED), {"id": gap.id}),
        ]
        texts: dict[str, str] = {}
        for text in gap.published_question, *(one.text for one in asked):
            key = _digest(text)
            is_new = key != _digest("") and (gap.project_id, key) not in taken
            if is_new and len(texts) < _MOST_WORDINGS:
                texts[key] = " ".join(text.split())
                taken.add((gap.project_id, key))
        blank = {**project, "answer_id": answer_id, "vector": b"", "vector_model": ""}
        op.bulk_insert(wordings, [{**blank, "digest": k, "text": v} for k, v in texts.items()])
        whose = {(_digest(one.text), one.visitor_hash, one.subject) for one in asked}
        names = "digest", "visitor_hash", "subject"
        op.bulk_insert(origins, [project | dict(zip(names, one, strict=True)) for one in whose])


def _digest(question: str) -> str:
    folded = unicodedata.normalize("NFKC", question).casefold()
    kept = (" " if unicodedata.category(c).startswith("P") and c != "#" else c for c in folded)
    return hashlib.sha256(" ".join("".join(kept).split()).encode()).hexdigest()


def _texts(*names: str) -> list[sa.Column[str]]:
    return [sa.Column(name, TEXT, nullable=False) for name in names]


def _owner(table: str, column: str, target: str) -> sa.ForeignKeyConstraint:
    name = f"fk_{table}_{column}"
    return sa.ForeignKeyConstraint([column], [target], name=name, ondelete="CASCADE")
