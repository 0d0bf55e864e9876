"""Conversations and their messages as protobuf messages."""

from collections.abc import Mapping, Sequence

from citewell.conversations.browsing import Overview
from citewell.rpc.messages import enum, timestamp
from citewell.store.tables import Conversation, Embed, Message
from citewell.v1 import conversation_pb2 as pb
from citewell.v1 import encryption_pb2
from citewell.v1.embed_reference_pb2 import EmbedReference, EmbedStatus
from citewell.v1.encryption_pb2 import SealedRecord
from citewell.v1.trace_pb2 import TokenUsage

Embeds = Mapping[str, Embed]


def summary(row: Conversation) -> pb.Conversation:
    return pb.Conversation(
        id=row.id,
        project_id=row.project_id,
        title=row.title,
        test=row.test,
        subject=row.subject,
        question_count=row.question_count,
        refused=row.refused,
        not_sure=row.not_sure,
        rated_up=row.rated_up,
        rated_down=row.rated_down,
        privacy_mode=privacy_mode(is_private=row.private),
        visitor_public_key=row.public_key,
        create_time=timestamp(row.created_at),
    )


def listed(row: Conversation, overview: Overview) -> pb.Conversation:
    item = summary(row)
    item.reply_preview = overview.reply_preview
    item.outcomes.extend(enum(pb.Outcome, outcome) for outcome in overview.outcomes)
    return item


def for_manager(row: Conversation, messages: Sequence[Message], embeds: Embeds) -> pb.Conversation:
    transcript = summary(row)
    transcript.messages.extend(message_for_manager(one, embeds) for one in messages)
    return transcript


def message_for_manager(row: Message, embeds: Embeds) -> pb.Message:
    message = _readable(row, embeds)
    message.curated_answer_id = row.curated_answer_id
    if row.input_tokens is not None:
        usage = TokenUsage(input_tokens=row.input_tokens, output_tokens=row.output_tokens or 0)
        message.usage.CopyFrom(usage)
    return message


def for_visitor(row: Conversation) -> pb.Conversation:
    transcript = summary(row)
    transcript.encrypted_chat_keys = row.encrypted_chat_keys
    if row.title_seal:
        title = SealedRecord(ciphertext=row.title_ciphertext, seal=row.title_seal)
        transcript.title_record.CopyFrom(title)
    return transcript


def for_author(row: Message, ciphertext: bytes, embeds: Embeds) -> pb.Message:
    message = _readable(row, embeds)
    if row.seal:
        message.record.CopyFrom(SealedRecord(ciphertext=ciphertext, seal=row.seal))
    return message


def for_recipient(row: Message, ciphertext: bytes, shared: Embeds) -> pb.Message:
    return pb.Message(
        id=row.id,
        role=enum(pb.Role, row.role),
        outcome=enum(pb.Outcome, row.outcome),
        embeds=[reference(one, shared[one]) for one in row.embed_ids if one in shared],
        record=SealedRecord(ciphertext=ciphertext),
        create_time=timestamp(row.created_at),
    )


def reference(embed_id: str, row: Embed | None) -> EmbedReference:
    if row is None:
        return EmbedReference(embed_id=embed_id)
    status = enum(EmbedStatus, row.status)
    return EmbedReference(embed_id=embed_id, status=status, card_count=row.card_count)


def feedback(row: Message) -> pb.Feedback:
    return pb.Feedback(rating=enum(pb.Rating, row.rating), comment=row.comment)


def privacy_mode(*, is_private: bool) -> encryption_pb2.PrivacyMode.ValueType:
    return (
        encryption_pb2.PRIVACY_MODE_PRIVATE if is_private else encryption_pb2.PRIVACY_MODE_STANDARD
    )


def _readable(row: Message, embeds: Embeds) -> pb.Message:
    return pb.Message(
        id=row.id,
        role=enum(pb.Role, row.role),
        text=row.text,
        outcome=enum(pb.Outcome, row.outcome),
        refusal_reason=enum(pb.RefusalReason, row.refusal_reason),
        citations=[pb.Citation(**citation) for citation in row.citations],
        suggestions=[pb.Citation(**suggestion) for suggestion in row.suggestions],
        chosen_suggestions=row.chosen_suggestions,
        unsupported_sentences=row.unsupported_sentences,
        feedback=feedback(row) if row.rating else None,
        embeds=[reference(one, embeds.get(one)) for one in row.embed_ids],
        sent_to_owner=row.sent_to_owner,
        create_time=timestamp(row.created_at),
    )
