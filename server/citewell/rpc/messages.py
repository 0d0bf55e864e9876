"""Rows and values as protobuf messages."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import Enum
from typing import Any

from google.protobuf.timestamp_pb2 import Timestamp
from sqlmodel import Session

from citewell.accounts.projects import ProjectSettings
from citewell.rpc.status import reason_name
from citewell.search import catalog, trust
from citewell.search.scales import Calibration, scales_of
from citewell.store import tables
from citewell.v1 import api_key_pb2, conversation_pb2, document_pb2, project_pb2, trace_pb2
from citewell.v1.errors_pb2 import ErrorReason


def enum(api_enum: Any, member: Enum | None) -> Any:
    """The domain's enums have the API's names, without their prefix."""
    prefix = api_enum.Name(0).removesuffix("UNSPECIFIED")
    return None if member is None else api_enum.Value(prefix + member.name)


def timestamp(moment: datetime | None) -> Timestamp | None:
    if moment is None:
        return None
    message = Timestamp()
    message.FromDatetime(moment)
    return message


def project(
    session: Session, row: tables.Project, settings: ProjectSettings
) -> project_pb2.Project:
    index = catalog.active_index(session, row.id)
    reindexing = catalog.is_reindexing(session, row.id)
    next_index = catalog.next_index(session, row.id) if reindexing else None
    return project_pb2.Project(
        id=row.id,
        name=row.name,
        privacy_mode=project_pb2.PRIVACY_MODE_STANDARD,
        reindexing=reindexing,
        reindexing_error=next_index.error if next_index else "",
        create_time=timestamp(row.created_at),
        embedding_provider=row.embedding_provider,
        embedding_model=row.embedding_model,
        calibration=enum(
            trace_pb2.Calibration,
            scales_of(session, index, settings).calibration if index else None,
        ),
        fusion=project_pb2.Fusion.Value(f"FUSION_{settings.fusion.upper()}"),
        **settings.model_dump(exclude={"fusion"}),
    )


def api_key(row: tables.ApiKey, credential: str = "") -> api_key_pb2.ApiKey:
    return api_key_pb2.ApiKey(
        id=row.id,
        project_id=row.project_id,
        type=enum(api_key_pb2.ApiKeyType, row.type),
        name=row.name,
        key=credential,
        key_prefix=row.key_prefix,
        allowed_origins=row.allowed_origins,
        rate_limit_per_minute=row.rate_limit_per_minute,
        create_time=timestamp(row.created_at),
        revoke_time=timestamp(row.revoked_at),
    )


def document(
    row: tables.Document, settings: ProjectSettings, tag_ids: Sequence[str]
) -> document_pb2.Document:
    return document_pb2.Document(
        id=row.id,
        project_id=row.project_id,
        title=row.title,
        url=row.url,
        status=enum(document_pb2.DocumentStatus, row.status),
        error=row.error,
        error_reason=ErrorReason.Value(reason_name(row.error_reason or "UNSPECIFIED")),
        warnings=[*row.source_warnings, *row.warnings],
        file_name=row.file_name,
        content_type=row.content_type,
        size_bytes=row.size_bytes,
        content_digest=row.content_digest,
        chunk_count=row.chunk_count,
        enabled=row.enabled,
        trust_score=row.trust_score,
        verify_time=timestamp(row.verified_at),
        stale=trust.is_stale(row.verified_at, settings.document_staleness_days),
        source_id=row.source_id or "",
        tag_ids=tag_ids,
        downloadable=row.downloadable,
        citation_count=row.citation_count,
        create_time=timestamp(row.created_at),
    )


def chunk(document: tables.Document, row: tables.Chunk) -> document_pb2.Chunk:
    return document_pb2.Chunk(
        id=row.id,
        content=row.content,
        headings=row.headings,
        page=row.page,
        trust_score=trust.own_score(document.chunk_trust_scores, row.content),
    )


def conversation(
    row: tables.Conversation, messages: Sequence[tables.Message] = ()
) -> conversation_pb2.Conversation:
    return conversation_pb2.Conversation(
        id=row.id,
        project_id=row.project_id,
        title=row.title,
        test=row.test,
        subject=row.subject,
        create_time=timestamp(row.created_at),
        messages=map(_message, messages),
    )


def trace(stored: Mapping[str, Any]) -> trace_pb2.Trace:
    """`answer.trace.Trace` has the message's field names, and is stored as a plain dictionary."""
    calibration = stored.get("calibration") and Calibration(stored["calibration"])
    return trace_pb2.Trace(**{**stored, "calibration": enum(trace_pb2.Calibration, calibration)})


def knowledge_gap(row: tables.KnowledgeGap) -> conversation_pb2.KnowledgeGap:
    return conversation_pb2.KnowledgeGap(
        id=row.id,
        question=row.question,
        occurrence_count=row.occurrence_count,
        create_time=timestamp(row.created_at),
        last_asked_time=timestamp(row.last_asked_at),
    )


def feedback(row: tables.Message) -> conversation_pb2.Feedback:
    rating = enum(conversation_pb2.Rating, row.rating)
    return conversation_pb2.Feedback(rating=rating, comment=row.comment)


def _message(row: tables.Message) -> conversation_pb2.Message:
    usage = trace_pb2.TokenUsage(
        input_tokens=row.input_tokens or 0, output_tokens=row.output_tokens or 0
    )
    return conversation_pb2.Message(
        id=row.id,
        role=enum(conversation_pb2.Role, row.role),
        text=row.text,
        outcome=enum(conversation_pb2.Outcome, row.outcome),
        refusal_reason=enum(conversation_pb2.RefusalReason, row.refusal_reason),
        citations=[conversation_pb2.Citation(**citation) for citation in row.citations],
        unsupported_sentences=row.trace.get("unsupported_sentences"),
        usage=None if row.input_tokens is None else usage,
        feedback=feedback(row) if row.rating else None,
        create_time=timestamp(row.created_at),
    )
