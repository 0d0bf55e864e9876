"""Rows and values as protobuf messages."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from enum import Enum
from typing import Any

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from google.protobuf.timestamp_pb2 import Timestamp
from sqlmodel import Session

from citewell.accounts import members
from citewell.accounts.appearance import Appearance
from citewell.accounts.projects import ProjectSettings
from citewell.ingest.names import lasting_name
from citewell.rpc import etags
from citewell.rpc.status import reason_name
from citewell.search import trust
from citewell.search.scales import Calibration
from citewell.store import tables
from citewell.v1 import access_pb2, document_pb2, member_pb2, trace_pb2, widget_pb2
from citewell.v1.embed_reference_pb2 import EmbedStatus
from citewell.v1.errors_pb2 import ErrorReason


def enum(api_enum: Any, member: Enum | None) -> Any:
    """Converts a domain enum to the API's, whose values have the same names plus a prefix."""
    prefix = api_enum.Name(0).removesuffix("UNSPECIFIED")
    return None if member is None else api_enum.Value(prefix + member.name)


def timestamp(moment: datetime | None) -> Timestamp | None:
    if moment is None:
        return None
    message = Timestamp()
    message.FromDatetime(moment)
    return message


def as_json(message: Message) -> dict[str, Any]:
    """Converts a message to JSON values, in the same form as Envoy does."""
    return MessageToDict(
        message, preserving_proto_field_name=True, always_print_fields_with_no_presence=True
    )


def member(session: Session, row: tables.Member) -> member_pb2.Member:
    return member_pb2.Member(
        id=row.id,
        email=row.email,
        organization_id=row.organization_id,
        organization_name=session.get_one(tables.Organization, row.organization_id).name,
        instance_owner=row.instance_owner,
        create_time=timestamp(row.created_at),
        role=enum(access_pb2.MemberRole, row.role),
        has_password=bool(row.password_hash),
        sign_in_provider_ids=[one.provider_id for one in members.linked_accounts(session, row)],
    )


def invitation(session: Session, row: tables.Invitation) -> member_pb2.Invitation:
    return member_pb2.Invitation(
        id=row.id,
        email=row.email,
        role=enum(access_pb2.MemberRole, row.role),
        organization_name=session.get_one(tables.Organization, row.organization_id).name,
        expire_time=timestamp(row.expires_at),
    )


def widget_config(look: Appearance) -> widget_pb2.WidgetConfig:
    return widget_pb2.WidgetConfig(
        position=widget_pb2.WidgetPosition.Value(f"WIDGET_POSITION_{look.position.upper()}"),
        theme=widget_pb2.WidgetTheme.Value(f"WIDGET_THEME_{look.theme.upper()}"),
        **look.model_dump(exclude={"position", "theme"}),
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
        lasting_name=lasting_name(row),
        content_type=row.content_type,
        size_bytes=row.size_bytes,
        content_digest=row.content_digest,
        chunk_count=row.chunk_count,
        token_count=row.token_count,
        chunks_to_index=row.chunks_to_index,
        chunks_indexed=row.chunks_indexed,
        enabled=row.enabled,
        trust_score=row.trust_score,
        verify_time=timestamp(row.verified_at),
        stale=trust.is_stale(row.verified_at, settings.document_staleness_days),
        source_id=row.source_id or "",
        tag_ids=tag_ids,
        downloadable=row.downloadable,
        citation_count=row.citation_count,
        etag=etags.of(row, tag_ids),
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


def trace(stored: Mapping[str, Any]) -> trace_pb2.Trace:
    """Converts a stored trace, whose keys are the message's field names."""
    calibration = stored.get("calibration") and Calibration(stored["calibration"])
    calls = [
        {**call, "status": enum(EmbedStatus, call["status"] and tables.EmbedStatus(call["status"]))}
        for call in stored.get("skill_calls", ())
    ]
    enums = {"calibration": enum(trace_pb2.Calibration, calibration), "skill_calls": calls}
    return trace_pb2.Trace(**{**stored, **enums})
