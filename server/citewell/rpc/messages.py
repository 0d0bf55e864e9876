"""Rows and values as protobuf messages."""

from collections.abc import Mapping, Sequence
from enum import Enum
from typing import Any

from sqlmodel import Session

from citewell.accounts.projects import ProjectSettings
from citewell.rpc.status import reason_name
from citewell.search import catalog
from citewell.store import tables
from citewell.v1 import api_key_pb2, conversation_pb2, document_pb2, project_pb2, trace_pb2


def enum_name(prefix: str, member: Enum | None) -> str | None:
    """The domain's enums and the API's share their members' names."""
    return None if member is None else f"{prefix}_{member.name}"


def project(
    session: Session, row: tables.Project, settings: ProjectSettings
) -> project_pb2.Project:
    reindexing = catalog.is_reindexing(session, row.id)
    next_index = catalog.next_index(session, row.id) if reindexing else None
    return project_pb2.Project(
        id=row.id,
        name=row.name,
        privacy_mode=project_pb2.PRIVACY_MODE_STANDARD,
        reindexing=reindexing,
        reindexing_error=next_index.error if next_index else "",
        create_time=row.created_at,  # type: ignore[arg-type]
        embedding_provider=row.embedding_provider,
        embedding_model=row.embedding_model,
        **settings.model_dump(),
    )


def api_key(row: tables.ApiKey, credential: str = "") -> api_key_pb2.ApiKey:
    return api_key_pb2.ApiKey(
        id=row.id,
        project_id=row.project_id,
        type=enum_name("API_KEY_TYPE", row.type),
        name=row.name,
        key=credential,
        key_prefix=row.key_prefix,
        allowed_origins=row.allowed_origins,
        rate_limit_per_minute=row.rate_limit_per_minute,
        create_time=row.created_at,  # type: ignore[arg-type]
        revoke_time=row.revoked_at,  # type: ignore[arg-type]
    )


def document(row: tables.Document, chunks: Sequence[tables.Chunk] = ()) -> document_pb2.Document:
    return document_pb2.Document(
        id=row.id,
        project_id=row.project_id,
        title=row.title,
        url=row.url,
        status=enum_name("DOCUMENT_STATUS", row.status),
        error=row.error,
        error_reason=reason_name(row.error_reason or "UNSPECIFIED"),
        warnings=row.warnings,
        file_name=row.file_name,
        content_type=row.content_type,
        size_bytes=row.size_bytes,
        content_digest=row.content_digest,
        chunk_count=row.chunk_count,
        chunks=[
            document_pb2.Chunk(
                id=chunk.id, content=chunk.content, headings=chunk.headings, page=chunk.page
            )
            for chunk in chunks
        ],
        create_time=row.created_at,  # type: ignore[arg-type]
    )


def conversation(
    row: tables.Conversation, messages: Sequence[tables.Message] = ()
) -> conversation_pb2.Conversation:
    return conversation_pb2.Conversation(
        id=row.id,
        project_id=row.project_id,
        title=row.title,
        test=row.test,
        create_time=row.created_at,  # type: ignore[arg-type]
        messages=map(_message, messages),
    )


def trace(stored: Mapping[str, Any]) -> trace_pb2.Trace:
    """`answer.trace.Trace` has the message's field names, and is stored as a plain dictionary."""
    return trace_pb2.Trace(**stored)


def knowledge_gap(row: tables.KnowledgeGap) -> conversation_pb2.KnowledgeGap:
    return conversation_pb2.KnowledgeGap(
        id=row.id,
        question=row.question,
        occurrence_count=row.occurrence_count,
        create_time=row.created_at,  # type: ignore[arg-type]
        last_asked_time=row.last_asked_at,  # type: ignore[arg-type]
    )


def _message(row: tables.Message) -> conversation_pb2.Message:
    usage = trace_pb2.TokenUsage(input_tokens=row.input_tokens, output_tokens=row.output_tokens)  # type: ignore[arg-type]
    return conversation_pb2.Message(
        id=row.id,
        role=enum_name("ROLE", row.role),
        text=row.text,
        outcome=enum_name("OUTCOME", row.outcome),
        refusal_reason=enum_name("REFUSAL_REASON", row.refusal_reason),
        citations=[conversation_pb2.Citation(**citation) for citation in row.citations],
        usage=None if row.input_tokens is None else usage,
        create_time=row.created_at,  # type: ignore[arg-type]
    )
