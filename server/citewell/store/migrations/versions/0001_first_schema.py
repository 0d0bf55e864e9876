"""The first schema."""

import sqlalchemy as sa
from alembic import op

from citewell.ids import new_id

revision = "0001"
down_revision = None

# Compared byte by byte, as SQLite does, so that ids sort by time in any locale.
TEXT = sa.String().with_variant(sa.String(collation="C"), "postgresql")
LONG = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    if op.get_bind().dialect.name == "postgresql":
        op.execute("CREATE EXTENSION IF NOT EXISTS vector")
    instance = op.create_table(
        "instance",
        sa.Column("id", TEXT, nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_instance")),
    )
    op.bulk_insert(instance, [{"id": new_id("inst")}])
    op.create_table(
        "organization",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_organization")),
    )
    op.create_table(
        "receipt",
        sa.Column("caller_id", TEXT, nullable=False),
        sa.Column("request_id", TEXT, nullable=False),
        sa.Column("request_digest", TEXT, nullable=False),
        sa.Column("sealed_reply", TEXT, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.PrimaryKeyConstraint("caller_id", "request_id", name=op.f("pk_receipt")),
    )
    op.create_index("ix_receipt_created_at", "receipt", ["created_at"])
    op.create_table(
        "provider_config",
        sa.Column("provider", sa.String(40), nullable=False),
        sa.Column("base_url", TEXT, nullable=False),
        sa.Column("sealed_api_key", TEXT, nullable=False),
        sa.Column("models", sa.JSON(), nullable=False),
        sa.PrimaryKeyConstraint("provider", name=op.f("pk_provider_config")),
    )
    op.create_table(
        "audit_entry",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("organization_id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("actor", TEXT, nullable=False),
        sa.Column("action", TEXT, nullable=False),
        sa.Column("target", TEXT, nullable=False),
        sa.Column("changes", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["organization_id"],
            ["organization.id"],
            name=op.f("fk_audit_entry_organization_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_audit_entry")),
    )
    op.create_index("ix_audit_entry_organization_id_id", "audit_entry", ["organization_id", "id"])
    op.create_index("ix_audit_entry_project_id_id", "audit_entry", ["project_id", "id"])
    op.create_table(
        "member",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("organization_id", TEXT, nullable=False),
        sa.Column("email", TEXT, nullable=False),
        sa.Column("password_hash", TEXT, nullable=False),
        sa.Column("role", sa.String(40), nullable=False),
        sa.Column("instance_owner", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["organization_id"],
            ["organization.id"],
            name=op.f("fk_member_organization_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_member")),
        sa.UniqueConstraint("email", name=op.f("uq_member_email")),
    )
    op.create_index("ix_member_organization_id", "member", ["organization_id"])
    op.create_table(
        "project",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("organization_id", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("embedding_provider", sa.String(40), nullable=False),
        sa.Column("embedding_model", TEXT, nullable=False),
        sa.Column("embedding_dimensions", sa.Integer(), nullable=False),
        sa.Column("contextual", sa.Boolean(), nullable=False),
        sa.Column("embedder_follows_content", sa.Boolean(), nullable=False),
        sa.Column("multilingual", sa.Boolean(), nullable=False),
        sa.Column("content_version", sa.Integer(), nullable=False),
        sa.Column("overrides", sa.JSON(), nullable=False),
        sa.Column("appearance", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["organization_id"],
            ["organization.id"],
            name=op.f("fk_project_organization_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_project")),
    )
    op.create_index("ix_project_organization_id", "project", ["organization_id"])
    op.create_table(
        "api_key",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("type", sa.String(40), nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("key_prefix", TEXT, nullable=False),
        sa.Column("key_hash", TEXT, nullable=False),
        sa.Column("allowed_origins", sa.JSON(), nullable=False),
        sa.Column("rate_limit_per_minute", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revoked_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("member_id", TEXT, nullable=True),
        sa.ForeignKeyConstraint(
            ["member_id"], ["member.id"], name=op.f("fk_api_key_member_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_api_key_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_api_key")),
        sa.UniqueConstraint("key_hash", name=op.f("uq_api_key_key_hash")),
    )
    op.create_index("ix_api_key_project_id", "api_key", ["project_id"])
    op.create_table(
        "avatar",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("content_type", TEXT, nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_avatar_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_avatar")),
    )
    op.create_index("ix_avatar_project_id", "avatar", ["project_id"])
    op.create_table(
        "cached_answer",
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("digest", TEXT, nullable=False),
        sa.Column("question", TEXT, nullable=False),
        sa.Column("answer", sa.JSON(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["project.id"],
            name=op.f("fk_cached_answer_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("project_id", "digest", name=op.f("pk_cached_answer")),
    )
    op.create_index("ix_cached_answer_created_at", "cached_answer", ["created_at"])
    op.create_table(
        "conversation",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("visitor_hash", TEXT, nullable=False),
        sa.Column("subject", TEXT, nullable=False),
        sa.Column("hashed_id", TEXT, nullable=False),
        sa.Column("title", TEXT, nullable=False),
        sa.Column("test", sa.Boolean(), nullable=False),
        sa.Column("private", sa.Boolean(), nullable=False),
        sa.Column("public_key", sa.LargeBinary(), nullable=False),
        sa.Column("encrypted_chat_keys", sa.LargeBinary(), nullable=False),
        sa.Column("title_ciphertext", sa.LargeBinary(), nullable=False),
        sa.Column("title_seal", sa.LargeBinary(), nullable=False),
        sa.Column("embed_changes", sa.Integer(), nullable=False),
        sa.Column("question_count", sa.Integer(), nullable=False),
        sa.Column("refused", sa.Boolean(), nullable=False),
        sa.Column("rated_up", sa.Boolean(), nullable=False),
        sa.Column("rated_down", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["project.id"],
            name=op.f("fk_conversation_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_conversation")),
        sa.UniqueConstraint("hashed_id", name=op.f("uq_conversation_hashed_id")),
    )
    op.create_index("ix_conversation_project_id_id", "conversation", ["project_id", "id"])
    op.create_index(
        "ix_conversation_project_id_rated_down_id",
        "conversation",
        ["project_id", "rated_down", "id"],
    )
    op.create_index(
        "ix_conversation_project_id_rated_up_id", "conversation", ["project_id", "rated_up", "id"]
    )
    op.create_index(
        "ix_conversation_project_id_refused_id", "conversation", ["project_id", "refused", "id"]
    )
    op.create_index(
        "ix_conversation_project_id_test_id", "conversation", ["project_id", "test", "id"]
    )
    op.create_index("ix_conversation_question_count_id", "conversation", ["question_count", "id"])
    op.create_index("ix_conversation_visitor_hash", "conversation", ["visitor_hash"])
    op.create_table(
        "daily_usage",
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("day", sa.Date(), nullable=False),
        sa.Column("questions", sa.Integer(), nullable=False),
        sa.Column("tokens", LONG, nullable=False),
        sa.Column("skill_calls", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["project.id"],
            name=op.f("fk_daily_usage_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("project_id", "day", name=op.f("pk_daily_usage")),
    )
    op.create_table(
        "event",
        sa.Column("key", LONG, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("kind", sa.String(40), nullable=False),
        sa.Column("subject_id", TEXT, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_event_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_event")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_event_created_at", "event", ["created_at"])
    op.create_index("ix_event_project_id_key", "event", ["project_id", "key"])
    op.create_table(
        "identity_secret",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("sealed_secret", TEXT, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["project.id"],
            name=op.f("fk_identity_secret_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_identity_secret")),
    )
    op.create_index("ix_identity_secret_project_id", "identity_secret", ["project_id"])
    op.create_table(
        "invitation",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("organization_id", TEXT, nullable=False),
        sa.Column("inviter_id", TEXT, nullable=False),
        sa.Column("email", TEXT, nullable=False),
        sa.Column("role", sa.String(40), nullable=False),
        sa.Column("token_hash", TEXT, nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["inviter_id"], ["member.id"], name=op.f("fk_invitation_inviter_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["organization_id"],
            ["organization.id"],
            name=op.f("fk_invitation_organization_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_invitation")),
        sa.UniqueConstraint("token_hash", name=op.f("uq_invitation_token_hash")),
    )
    op.create_index("ix_invitation_inviter_id", "invitation", ["inviter_id"])
    op.create_index("ix_invitation_organization_id", "invitation", ["organization_id"])
    op.create_table(
        "linked_account",
        sa.Column("member_id", TEXT, nullable=False),
        sa.Column("provider_id", TEXT, nullable=False),
        sa.Column("issuer", TEXT, nullable=False),
        sa.Column("subject", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["member_id"],
            ["member.id"],
            name=op.f("fk_linked_account_member_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("member_id", "provider_id", name=op.f("pk_linked_account")),
        sa.UniqueConstraint("issuer", "subject", name=op.f("uq_linked_account_issuer_subject")),
    )
    op.create_table(
        "login_session",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("member_id", TEXT, nullable=False),
        sa.Column("generation", sa.Integer(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["member_id"],
            ["member.id"],
            name=op.f("fk_login_session_member_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_login_session")),
    )
    op.create_index("ix_login_session_member_id", "login_session", ["member_id"])
    op.create_table(
        "search_index",
        sa.Column("key", LONG, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("provider", sa.String(40), nullable=False),
        sa.Column("model", TEXT, nullable=False),
        sa.Column("active", sa.Boolean(), nullable=False),
        sa.Column("wanted_dimensions", sa.Integer(), nullable=False),
        sa.Column("contextual", sa.Boolean(), nullable=False),
        sa.Column("dimensions", sa.Integer(), nullable=False),
        sa.Column("languages", sa.JSON(), nullable=False),
        sa.Column("document_count", sa.Integer(), nullable=False),
        sa.Column("chunk_count", sa.Integer(), nullable=False),
        sa.Column("term_count", LONG, nullable=False),
        sa.Column("error", TEXT, nullable=False),
        sa.Column("not_before", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["project.id"],
            name=op.f("fk_search_index_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_search_index")),
        sa.UniqueConstraint("project_id", "active", name=op.f("uq_search_index_project_id_active")),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "source",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("options", sa.JSON(), nullable=False),
        sa.Column("sealed_secrets", TEXT, nullable=False),
        sa.Column("trust_score", sa.Float(), nullable=False),
        sa.Column("tag_ids", sa.JSON(), nullable=False),
        sa.Column("sync_interval_seconds", sa.Integer(), nullable=False),
        sa.Column("next_sync_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_source_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_source")),
    )
    op.create_index("ix_source_next_sync_at", "source", ["next_sync_at"])
    op.create_index("ix_source_project_id", "source", ["project_id"])
    op.create_table(
        "tag",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("folded_name", TEXT, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_tag_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_tag")),
        sa.UniqueConstraint(
            "project_id", "folded_name", name=op.f("uq_tag_project_id_folded_name")
        ),
    )
    op.create_table(
        "tally",
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("span", sa.Integer(), nullable=False),
        sa.Column("start", LONG, nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_tally_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("project_id", "span", "start", name=op.f("pk_tally")),
    )
    op.create_table(
        "webhook",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("url", TEXT, nullable=False),
        sa.Column("event_types", sa.JSON(), nullable=False),
        sa.Column("description", TEXT, nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("sealed_secret", TEXT, nullable=False),
        sa.Column("previous_sealed_secret", TEXT, nullable=False),
        sa.Column("previous_expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_webhook_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook")),
    )
    op.create_index("ix_webhook_project_id", "webhook", ["project_id"])
    op.create_table(
        "answer_check",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("conversation_id", TEXT, nullable=True),
        sa.Column("visitor_hash", TEXT, nullable=True),
        sa.Column("subject", TEXT, nullable=True),
        sa.Column("question", TEXT, nullable=False),
        sa.Column("earlier_questions", sa.JSON(), nullable=False),
        sa.Column("question_digest", TEXT, nullable=False),
        sa.Column("expected_document", TEXT, nullable=False),
        sa.Column("expected_phrases", sa.JSON(), nullable=False),
        sa.Column("expect_refusal", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("basis", TEXT, nullable=False),
        sa.Column("ran_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("error", TEXT, nullable=False),
        sa.Column("problems", sa.JSON(), nullable=False),
        sa.Column("confidence", sa.Float(), nullable=True),
        sa.ForeignKeyConstraint(
            ["conversation_id"],
            ["conversation.id"],
            name=op.f("fk_answer_check_conversation_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["project.id"],
            name=op.f("fk_answer_check_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_answer_check")),
        sa.UniqueConstraint(
            "project_id", "question_digest", name=op.f("uq_answer_check_project_id_question_digest")
        ),
    )
    op.create_index("ix_answer_check_conversation_id", "answer_check", ["conversation_id"])
    op.create_index(
        "ix_answer_check_project_id_basis_status", "answer_check", ["project_id", "basis", "status"]
    )
    op.create_table(
        "check_evidence",
        sa.Column("check_id", TEXT, nullable=False),
        sa.Column("answer", sa.JSON(), nullable=False),
        sa.Column("passing_answer", sa.JSON(), nullable=False),
        sa.Column("content_changes", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["check_id"],
            ["answer_check.id"],
            name=op.f("fk_check_evidence_check_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("check_id", name=op.f("pk_check_evidence")),
    )
    op.create_table(
        "conversation_term",
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("term", TEXT, nullable=False),
        sa.Column("conversation_id", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["conversation_id"],
            ["conversation.id"],
            name=op.f("fk_conversation_term_conversation_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint(
            "project_id", "term", "conversation_id", name=op.f("pk_conversation_term")
        ),
        sqlite_with_rowid=False,
    )
    op.create_index(
        "ix_conversation_term_conversation_id", "conversation_term", ["conversation_id"]
    )
    op.create_table(
        "document",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("source_id", TEXT, nullable=True),
        sa.Column("given_title", TEXT, nullable=False),
        sa.Column("title", TEXT, nullable=False),
        sa.Column("folded_title", TEXT, nullable=False),
        sa.Column("url", TEXT, nullable=False),
        sa.Column("file_name", TEXT, nullable=False),
        sa.Column("content_type", TEXT, nullable=False),
        sa.Column("size_bytes", sa.Integer(), nullable=False),
        sa.Column("content_digest", TEXT, nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("error", TEXT, nullable=False),
        sa.Column("error_reason", TEXT, nullable=False),
        sa.Column("warnings", sa.JSON(), nullable=False),
        sa.Column("page_facts", sa.JSON(), nullable=False),
        sa.Column("source_warnings", sa.JSON(), nullable=False),
        sa.Column("chunk_count", sa.Integer(), nullable=False),
        sa.Column("token_count", sa.Integer(), nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("downloadable", sa.Boolean(), nullable=False),
        sa.Column("citation_count", sa.Integer(), nullable=False),
        sa.Column("trust_score", sa.Float(), nullable=False),
        sa.Column("inherits_trust", sa.Boolean(), nullable=False),
        sa.Column("chunk_trust_scores", sa.JSON(), nullable=False),
        sa.Column("written_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("verified_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("failed_attempts", sa.Integer(), nullable=False),
        sa.Column("lane", sa.Integer(), nullable=False),
        sa.Column("interruptions", sa.Integer(), nullable=False),
        sa.Column("not_before", sa.DateTime(timezone=True), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_document_project_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["source_id"], ["source.id"], name=op.f("fk_document_source_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_document")),
    )
    op.create_index(
        "ix_document_project_id_id_folded_title", "document", ["project_id", "id", "folded_title"]
    )
    op.create_index(
        "ix_document_project_id_status_citation_count_id",
        "document",
        ["project_id", "status", "citation_count", "id"],
    )
    op.create_index("ix_document_project_id_verified_at", "document", ["project_id", "verified_at"])
    op.create_index("ix_document_source_id_status", "document", ["source_id", "status"])
    op.create_index("ix_document_status_project_id_id", "document", ["status", "project_id", "id"])
    op.create_table(
        "message",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("conversation_id", TEXT, nullable=False),
        sa.Column("role", sa.String(40), nullable=False),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("outcome", sa.String(40), nullable=True),
        sa.Column("refusal_reason", sa.String(40), nullable=True),
        sa.Column("citations", sa.JSON(), nullable=False),
        sa.Column("confidence", sa.Float(), nullable=True),
        sa.Column("unsupported_sentences", sa.JSON(), nullable=False),
        sa.Column("input_tokens", sa.Integer(), nullable=True),
        sa.Column("output_tokens", sa.Integer(), nullable=True),
        sa.Column("rating", sa.String(40), nullable=True),
        sa.Column("comment", TEXT, nullable=False),
        sa.Column("embed_ids", sa.JSON(), nullable=False),
        sa.Column("ciphertext", sa.LargeBinary(), nullable=False),
        sa.Column("seal", sa.LargeBinary(), nullable=False),
        sa.Column("sent_to_owner", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["conversation_id"],
            ["conversation.id"],
            name=op.f("fk_message_conversation_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_message")),
    )
    op.create_index("ix_message_conversation_id", "message", ["conversation_id"])
    op.create_table(
        "preview_session",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("hashed_user_id", TEXT, nullable=False),
        sa.Column("token_hash", TEXT, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["project.id"],
            name=op.f("fk_preview_session_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_preview_session")),
    )
    op.create_index(
        "ix_preview_session_created_at_project_id", "preview_session", ["created_at", "project_id"]
    )
    op.create_index(
        "ix_preview_session_project_id_hashed_user_id",
        "preview_session",
        ["project_id", "hashed_user_id"],
    )
    op.create_table(
        "skill",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("kind", TEXT, nullable=False),
        sa.Column("name", TEXT, nullable=False),
        sa.Column("title", TEXT, nullable=False),
        sa.Column("description", TEXT, nullable=False),
        sa.Column("enabled", sa.Boolean(), nullable=False),
        sa.Column("settings", sa.JSON(), nullable=False),
        sa.Column("sealed_secret", TEXT, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_skill_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_skill")),
        sa.UniqueConstraint("project_id", "name", name=op.f("uq_skill_project_id_name")),
    )
    op.create_table(
        "embed",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("hashed_chat_id", TEXT, nullable=False),
        sa.Column("hashed_message_id", TEXT, nullable=False),
        sa.Column("hashed_task_id", TEXT, nullable=False),
        sa.Column("hashed_user_id", TEXT, nullable=False),
        sa.Column("parent_id", TEXT, nullable=True),
        sa.Column("root_id", TEXT, nullable=True),
        sa.Column("embed_ids", sa.JSON(), nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("card_count", sa.Integer(), nullable=False),
        sa.Column("latest_version", sa.Integer(), nullable=False),
        sa.Column("change_number", sa.Integer(), nullable=False),
        sa.Column("deadline_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("may_resume", sa.Boolean(), nullable=False),
        sa.Column("confirmed", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["hashed_chat_id"],
            ["conversation.hashed_id"],
            name=op.f("fk_embed_hashed_chat_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["parent_id"], ["embed.id"], name=op.f("fk_embed_parent_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_embed")),
    )
    op.create_index("ix_embed_deadline_at", "embed", ["deadline_at"])
    op.create_index(
        "ix_embed_hashed_chat_id_change_number", "embed", ["hashed_chat_id", "change_number"]
    )
    op.create_index("ix_embed_parent_id", "embed", ["parent_id"])
    op.create_table(
        "embed_version",
        sa.Column("embed_id", TEXT, nullable=False),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("author", sa.String(40), nullable=False),
        sa.Column("encrypted_type", sa.LargeBinary(), nullable=False),
        sa.Column("encrypted_content", sa.LargeBinary(), nullable=False),
        sa.Column("encrypted_text_preview", sa.LargeBinary(), nullable=False),
        sa.Column("content_hash", TEXT, nullable=False),
        sa.Column("text_length_chars", sa.Integer(), nullable=False),
        sa.Column("file_size_bytes", sa.Integer(), nullable=False),
        sa.Column("seal", sa.LargeBinary(), nullable=False),
        sa.Column("encrypted_data_key", sa.LargeBinary(), nullable=False),
        sa.Column("project_wrapper", sa.LargeBinary(), nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["embed_id"], ["embed.id"], name=op.f("fk_embed_version_embed_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("embed_id", "version", name=op.f("pk_embed_version")),
    )
    op.create_table(
        "embed_file",
        sa.Column("embed_id", TEXT, nullable=False),
        sa.Column("ciphertext", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["embed_id"], ["embed.id"], name=op.f("fk_embed_file_embed_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("embed_id", name=op.f("pk_embed_file")),
    )
    op.create_table(
        "embed_key",
        sa.Column("embed_id", TEXT, nullable=False),
        sa.Column("key_type", sa.String(40), nullable=False),
        sa.Column("encrypted_embed_key", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["embed_id"], ["embed.id"], name=op.f("fk_embed_key_embed_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("embed_id", "key_type", name=op.f("pk_embed_key")),
    )
    op.create_table(
        "ledger_entry",
        sa.Column("key", LONG, nullable=False),
        sa.Column("conversation_id", TEXT, nullable=False),
        sa.Column("message_id", TEXT, nullable=False),
        sa.Column("embed_id", TEXT, nullable=False),
        sa.Column("attached", sa.Boolean(), nullable=False),
        sa.Column("drafted", sa.Boolean(), nullable=False),
        sa.ForeignKeyConstraint(
            ["conversation_id"],
            ["conversation.id"],
            name=op.f("fk_ledger_entry_conversation_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["embed_id"], ["embed.id"], name=op.f("fk_ledger_entry_embed_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["message_id"],
            ["message.id"],
            name=op.f("fk_ledger_entry_message_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_ledger_entry")),
    )
    op.create_index("ix_ledger_entry_conversation_id", "ledger_entry", ["conversation_id"])
    op.create_index("ix_ledger_entry_embed_id", "ledger_entry", ["embed_id"])
    op.create_index("ix_ledger_entry_message_id", "ledger_entry", ["message_id"])
    op.create_table(
        "share",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("conversation_id", TEXT, nullable=False),
        sa.Column("mode", sa.String(40), nullable=False),
        sa.Column("recipient_subject", TEXT, nullable=False),
        sa.Column("has_password", sa.Boolean(), nullable=False),
        sa.Column("message_count", sa.Integer(), nullable=False),
        sa.Column("embed_count", sa.Integer(), nullable=False),
        sa.Column("encrypted_manifest", sa.LargeBinary(), nullable=False),
        sa.Column("expires_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["conversation_id"],
            ["conversation.id"],
            name=op.f("fk_share_conversation_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_share_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_share")),
    )
    op.create_index("ix_share_conversation_id", "share", ["conversation_id"])
    op.create_index("ix_share_expires_at", "share", ["expires_at"])
    op.create_index("ix_share_project_id_id", "share", ["project_id", "id"])
    op.create_table(
        "share_item",
        sa.Column("share_id", TEXT, nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("message_id", TEXT, nullable=True),
        sa.Column("embed_id", TEXT, nullable=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["embed_id"], ["embed.id"], name=op.f("fk_share_item_embed_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["message_id"],
            ["message.id"],
            name=op.f("fk_share_item_message_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["share_id"], ["share.id"], name=op.f("fk_share_item_share_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("share_id", "position", name=op.f("pk_share_item")),
    )
    op.create_index("ix_share_item_embed_id", "share_item", ["embed_id"])
    op.create_index("ix_share_item_message_id", "share_item", ["message_id"])
    op.create_table(
        "storage_use",
        sa.Column("key", LONG, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("embed_id", TEXT, nullable=True),
        sa.Column("share_id", TEXT, nullable=True),
        sa.Column("size_bytes", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["embed_id"], ["embed.id"], name=op.f("fk_storage_use_embed_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["project.id"],
            name=op.f("fk_storage_use_project_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["share_id"], ["share.id"], name=op.f("fk_storage_use_share_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_storage_use")),
    )
    op.create_index("ix_storage_use_embed_id", "storage_use", ["embed_id"])
    op.create_index("ix_storage_use_project_id", "storage_use", ["project_id"])
    op.create_index("ix_storage_use_share_id", "storage_use", ["share_id"])
    op.create_table(
        "model_scale",
        sa.Column("index_key", sa.Integer(), nullable=False),
        sa.Column("model", TEXT, nullable=False),
        sa.Column("unrelated", sa.Float(), nullable=False),
        sa.Column("related", sa.Float(), nullable=False),
        sa.Column("chunk_count", sa.Integer(), nullable=False),
        sa.ForeignKeyConstraint(
            ["index_key"],
            ["search_index.key"],
            name=op.f("fk_model_scale_index_key"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("index_key", "model", name=op.f("pk_model_scale")),
    )
    op.create_table(
        "sync_run",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("source_id", TEXT, nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("force", sa.Boolean(), nullable=False),
        sa.Column("interruptions", sa.Integer(), nullable=False),
        sa.Column("error", TEXT, nullable=False),
        sa.Column("warnings", sa.JSON(), nullable=False),
        sa.Column("budget_reached", sa.Boolean(), nullable=False),
        sa.Column("counts", sa.JSON(), nullable=False),
        sa.Column("started_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("ended_at", sa.DateTime(timezone=True), nullable=True),
        sa.ForeignKeyConstraint(
            ["source_id"], ["source.id"], name=op.f("fk_sync_run_source_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_sync_run")),
    )
    op.create_index("ix_sync_run_source_id", "sync_run", ["source_id"])
    op.create_index("ix_sync_run_status", "sync_run", ["status"])
    op.create_table(
        "handoff",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("visitor_hash", TEXT, nullable=False),
        sa.Column("subject", TEXT, nullable=False),
        sa.Column("test", sa.Boolean(), nullable=False),
        sa.Column("email", TEXT, nullable=False),
        sa.Column("message", TEXT, nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("conversation_id", TEXT, nullable=True),
        sa.Column("transcript", sa.JSON(), nullable=False),
        sa.Column("mail_status", sa.String(40), nullable=True),
        sa.Column("mail_error", TEXT, nullable=False),
        sa.Column("mail_retries", sa.Integer(), nullable=False),
        sa.Column("mailed_to", sa.JSON(), nullable=False),
        sa.Column("next_mail_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["conversation_id"],
            ["conversation.id"],
            name=op.f("fk_handoff_conversation_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["project_id"], ["project.id"], name=op.f("fk_handoff_project_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_handoff")),
    )
    op.create_index("ix_handoff_conversation_id", "handoff", ["conversation_id"])
    op.create_index("ix_handoff_next_mail_at", "handoff", ["next_mail_at"])
    op.create_index("ix_handoff_project_id_id", "handoff", ["project_id", "id"])
    op.create_index("ix_handoff_project_id_status_id", "handoff", ["project_id", "status", "id"])
    op.create_index("ix_handoff_visitor_hash", "handoff", ["visitor_hash"])
    op.create_table(
        "webhook_delivery",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("webhook_id", TEXT, nullable=False),
        sa.Column("conversation_id", TEXT, nullable=True),
        sa.Column("handoff_id", TEXT, nullable=True),
        sa.Column("event_type", TEXT, nullable=False),
        sa.Column("payload", TEXT, nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("attempts", sa.JSON(), nullable=False),
        sa.Column("retries", sa.Integer(), nullable=False),
        sa.Column("next_attempt_at", sa.DateTime(timezone=True), nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["webhook_id"],
            ["webhook.id"],
            name=op.f("fk_webhook_delivery_webhook_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["conversation_id"],
            ["conversation.id"],
            name=op.f("fk_webhook_delivery_conversation_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["handoff_id"],
            ["handoff.id"],
            name=op.f("fk_webhook_delivery_handoff_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_webhook_delivery")),
    )
    op.create_index("ix_webhook_delivery_conversation_id", "webhook_delivery", ["conversation_id"])
    op.create_index("ix_webhook_delivery_created_at", "webhook_delivery", ["created_at"])
    op.create_index("ix_webhook_delivery_handoff_id", "webhook_delivery", ["handoff_id"])
    op.create_index("ix_webhook_delivery_webhook_id_id", "webhook_delivery", ["webhook_id", "id"])
    op.create_index(
        "ix_webhook_delivery_webhook_id_next_attempt_at",
        "webhook_delivery",
        ["webhook_id", "next_attempt_at"],
    )
    op.create_table(
        "chunk",
        sa.Column("key", LONG, nullable=False),
        sa.Column("id", TEXT, nullable=False),
        sa.Column("index_key", sa.Integer(), nullable=False),
        sa.Column("document_id", TEXT, nullable=False),
        sa.Column("content", TEXT, nullable=False),
        sa.Column("headings", sa.JSON(), nullable=False),
        sa.Column("page", sa.Integer(), nullable=False),
        sa.Column("search_text", TEXT, nullable=False),
        sa.Column("term_counts", sa.LargeBinary(), nullable=False),
        sa.Column("phrase_counts", sa.LargeBinary(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("embedded_digest", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"], ["document.id"], name=op.f("fk_chunk_document_id"), ondelete="CASCADE"
        ),
        sa.ForeignKeyConstraint(
            ["index_key"], ["search_index.key"], name=op.f("fk_chunk_index_key"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_chunk")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_chunk_document_id_index_key", "chunk", ["document_id", "index_key"])
    op.create_index("ix_chunk_index_key", "chunk", ["index_key"])
    op.create_table(
        "chunk_context",
        sa.Column("document_id", TEXT, nullable=False),
        sa.Column("chunk_digest", TEXT, nullable=False),
        sa.Column("sentence", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"],
            ["document.id"],
            name=op.f("fk_chunk_context_document_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("document_id", "chunk_digest", name=op.f("pk_chunk_context")),
    )
    op.create_index("ix_chunk_context_chunk_digest", "chunk_context", ["chunk_digest"])
    op.create_table(
        "document_tag",
        sa.Column("document_id", TEXT, nullable=False),
        sa.Column("tag_id", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"],
            ["document.id"],
            name=op.f("fk_document_tag_document_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["tag_id"], ["tag.id"], name=op.f("fk_document_tag_tag_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("document_id", "tag_id", name=op.f("pk_document_tag")),
    )
    op.create_index("ix_document_tag_tag_id", "document_tag", ["tag_id"])
    op.create_table(
        "indexed_document",
        sa.Column("index_key", sa.Integer(), nullable=False),
        sa.Column("document_id", TEXT, nullable=False),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("searchable", sa.Boolean(), nullable=False),
        sa.Column("language", TEXT, nullable=False),
        sa.Column("chunk_count", sa.Integer(), nullable=False),
        sa.Column("token_count", sa.Integer(), nullable=False),
        sa.Column("term_count", sa.Integer(), nullable=False),
        sa.Column("term_counts", sa.LargeBinary(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"],
            ["document.id"],
            name=op.f("fk_indexed_document_document_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["index_key"],
            ["search_index.key"],
            name=op.f("fk_indexed_document_index_key"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("index_key", "document_id", name=op.f("pk_indexed_document")),
    )
    op.create_index("ix_indexed_document_document_id", "indexed_document", ["document_id"])
    op.create_table(
        "knowledge_gap",
        sa.Column("id", TEXT, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("question", TEXT, nullable=False),
        sa.Column("status", sa.String(40), nullable=False),
        sa.Column("conversation_count", sa.Integer(), nullable=False),
        sa.Column("occurrence_count", sa.Integer(), nullable=False),
        sa.Column("checked_version", sa.Integer(), nullable=False),
        sa.Column("answer", TEXT, nullable=False),
        sa.Column("published_question", TEXT, nullable=False),
        sa.Column("answer_document_id", TEXT, nullable=True),
        sa.Column("resolving_document_id", TEXT, nullable=True),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.Column("last_asked_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["answer_document_id"],
            ["document.id"],
            name=op.f("fk_knowledge_gap_answer_document_id"),
            ondelete="SET NULL",
        ),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["project.id"],
            name=op.f("fk_knowledge_gap_project_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["resolving_document_id"],
            ["document.id"],
            name=op.f("fk_knowledge_gap_resolving_document_id"),
            ondelete="SET NULL",
        ),
        sa.PrimaryKeyConstraint("id", name=op.f("pk_knowledge_gap")),
    )
    op.create_index("ix_knowledge_gap_answer_document_id", "knowledge_gap", ["answer_document_id"])
    op.create_index(
        "ix_knowledge_gap_project_id_status_checked_version",
        "knowledge_gap",
        ["project_id", "status", "checked_version"],
    )
    op.create_index(
        "ix_knowledge_gap_project_id_status_conversation_count_id",
        "knowledge_gap",
        ["project_id", "status", "conversation_count", "id"],
    )
    op.create_index(
        "ix_knowledge_gap_resolving_document_id", "knowledge_gap", ["resolving_document_id"]
    )
    op.create_table(
        "message_trace",
        sa.Column("message_id", TEXT, nullable=False),
        sa.Column("trace", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["message_id"],
            ["message.id"],
            name=op.f("fk_message_trace_message_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("message_id", name=op.f("pk_message_trace")),
    )
    op.create_table(
        "sync_entry",
        sa.Column("key", LONG, nullable=False),
        sa.Column("run_id", TEXT, nullable=False),
        sa.Column("url", TEXT, nullable=False),
        sa.Column("outcome", sa.String(40), nullable=False),
        sa.Column("reason", sa.String(40), nullable=True),
        sa.Column("detail", TEXT, nullable=False),
        sa.Column("document_id", TEXT, nullable=False),
        sa.ForeignKeyConstraint(
            ["run_id"], ["sync_run.id"], name=op.f("fk_sync_entry_run_id"), ondelete="CASCADE"
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_sync_entry")),
    )
    op.create_index("ix_sync_entry_run_id", "sync_entry", ["run_id"])
    op.create_table(
        "synced_document",
        sa.Column("source_id", TEXT, nullable=False),
        sa.Column("key", TEXT, nullable=False),
        sa.Column("document_id", TEXT, nullable=False),
        sa.Column("last_run_id", TEXT, nullable=False),
        sa.Column("version", sa.JSON(), nullable=False),
        sa.Column("links", sa.JSON(), nullable=False),
        sa.ForeignKeyConstraint(
            ["document_id"],
            ["document.id"],
            name=op.f("fk_synced_document_document_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["source_id"],
            ["source.id"],
            name=op.f("fk_synced_document_source_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("source_id", "key", name=op.f("pk_synced_document")),
    )
    op.create_index("ix_synced_document_document_id", "synced_document", ["document_id"])
    op.create_table(
        "refused_question",
        sa.Column("key", LONG, nullable=False),
        sa.Column("project_id", TEXT, nullable=False),
        sa.Column("conversation_id", TEXT, nullable=False),
        sa.Column("message_id", TEXT, nullable=False),
        sa.Column("gap_id", TEXT, nullable=True),
        sa.Column("text", TEXT, nullable=False),
        sa.Column("digest", TEXT, nullable=False),
        sa.Column("declined_by_model", sa.Boolean(), nullable=False),
        sa.Column("content_version", sa.Integer(), nullable=False),
        sa.Column("is_anchor", sa.Boolean(), nullable=False),
        sa.Column("vector", sa.LargeBinary(), nullable=False),
        sa.Column("vector_model", TEXT, nullable=False),
        sa.Column("created_at", sa.DateTime(timezone=True), nullable=False),
        sa.ForeignKeyConstraint(
            ["conversation_id"],
            ["conversation.id"],
            name=op.f("fk_refused_question_conversation_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["gap_id"],
            ["knowledge_gap.id"],
            name=op.f("fk_refused_question_gap_id"),
            ondelete="CASCADE",
        ),
        sa.ForeignKeyConstraint(
            ["project_id"],
            ["project.id"],
            name=op.f("fk_refused_question_project_id"),
            ondelete="CASCADE",
        ),
        sa.PrimaryKeyConstraint("key", name=op.f("pk_refused_question")),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_refused_question_conversation_id", "refused_question", ["conversation_id"])
    op.create_index(
        "ix_refused_question_gap_id_conversation_id",
        "refused_question",
        ["gap_id", "conversation_id"],
    )
    op.create_index("ix_refused_question_gap_id_key", "refused_question", ["gap_id", "key"])
    op.create_index(
        "ix_refused_question_project_id_digest", "refused_question", ["project_id", "digest"]
    )
    op.create_index(
        "ix_refused_question_project_id_is_anchor_key",
        "refused_question",
        ["project_id", "is_anchor", "key"],
    )
