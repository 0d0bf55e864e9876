"""Events for webhooks, written in the transaction that causes them so that none is lost."""

import json
from enum import StrEnum
from typing import Any

from sqlmodel import Session, select

from citewell.store.tables import Webhook, WebhookDelivery, now


class EventType(StrEnum):
    CAP_REACHED = "cap.reached"
    CHECK_FAILED = "check.failed"
    CHECK_RECOVERED = "check.recovered"
    DOCUMENT_FAILED = "document.failed"
    DOCUMENT_INDEXED = "document.indexed"
    FEEDBACK_RECEIVED = "feedback.received"
    GAP_CREATED = "knowledge_gap.created"
    HANDOFF_CREATED = "handoff.created"
    SOURCE_SYNCED = "source.synced"
    SUMMARY_CREATED = "weekly_summary.created"


DESCRIPTIONS = {
    EventType.CAP_REACHED: "A daily or monthly limit on questions or tokens was reached.",
    EventType.CHECK_FAILED: "A check failed that was not failing before.",
    EventType.CHECK_RECOVERED: "A check that was failing passes again.",
    EventType.DOCUMENT_FAILED: "A document could not be indexed.",
    EventType.DOCUMENT_INDEXED: "A new or changed document is ready to answer.",
    EventType.FEEDBACK_RECEIVED: "A visitor rated a reply, or added a comment.",
    EventType.GAP_CREATED: "A question was refused that is like no earlier one.",
    EventType.HANDOFF_CREATED: "A visitor left a message for a person.",
    EventType.SOURCE_SYNCED: "A sync succeeded, failed, held documents back or was cancelled.",
    EventType.SUMMARY_CREATED: "A week with questions has ended: its figures, and what to fix.",
}


def publish(
    session: Session,
    project_id: str,
    event_type: EventType,
    *,
    quoting: str | None = None,
    quoting_handoff: str | None = None,
    quoting_check: str | None = None,
    **data: Any,
) -> None:
    """Queues an event for the project's webhooks. It is deleted with any row that it is quoting."""
    listening = select(Webhook).where(Webhook.project_id == project_id, Webhook.enabled)
    for webhook in session.exec(listening).all():
        if event_type in webhook.event_types or not webhook.event_types:
            delivery = new_delivery(webhook, event_type, **data)
            delivery.next_attempt_at, delivery.conversation_id = now(), quoting
            delivery.handoff_id, delivery.check_id = quoting_handoff, quoting_check
            session.add(delivery)


def new_delivery(webhook: Webhook, event_type: str, **data: Any) -> WebhookDelivery:
    payload = {
        "type": event_type,
        "timestamp": now().isoformat(),
        "data": {"project_id": webhook.project_id, **data},
    }
    return WebhookDelivery(
        webhook_id=webhook.id, event_type=event_type, payload=json.dumps(payload)
    )


def amend(delivery: WebhookDelivery, **data: Any) -> None:
    payload = json.loads(delivery.payload)
    payload["data"] |= data
    delivery.payload = json.dumps(payload)
