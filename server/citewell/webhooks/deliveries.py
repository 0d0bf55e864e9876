"""The job that posts events to webhooks, following the Standard Webhooks specification."""

import random
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import timedelta
from http import HTTPStatus
from importlib.metadata import version
from urllib.parse import urlsplit

import standardwebhooks
from sqlmodel import Session, col, delete, exists, select

from citewell.accounts import audit
from citewell.errors import CitewellError, FailedPreconditionError, NotFoundError
from citewell.jobs.job import Job
from citewell.outbound.fetcher import Fetcher
from citewell.store.database import Database
from citewell.store.tables import DeliveryStatus, Project, Webhook, WebhookDelivery, now
from citewell.webhooks.endpoints import Webhooks

RETRY_SECONDS = (5, 300, 1_800, *(hours * 3_600 for hours in (2, 5, 10, 14, 20, 24)))
TIMEOUT_SECONDS = 15
KEPT_FOR = timedelta(days=30)
KEPT_ATTEMPTS = 20
CONCURRENT_WEBHOOKS = 16

_POLL_SECONDS = 0.5
_ROUND_SECONDS = 5
_RECENT_DELIVERIES = 20
_USER_AGENT = f"Citewell/{version('citewell')} (webhooks)"


@dataclass(frozen=True)
class DeliveryAttempt:
    time: str  # In ISO 8601.
    status_code: int
    error: str
    milliseconds: float

    @property
    def succeeded(self) -> bool:
        return 200 <= self.status_code < 300


class WebhookSender:
    """Delivers to each webhook in a job step of its own, so a slow one holds up no other."""

    def __init__(self, database: Database, webhooks: Webhooks) -> None:
        self._database = database
        self._webhooks = webhooks

    def job(self) -> Job:
        return Job("deliver", _due, self._send_due, CONCURRENT_WEBHOOKS, _POLL_SECONDS)

    def send_now(self, webhook: Webhook, delivery: WebhookDelivery) -> WebhookDelivery:
        with closing(self._fetcher()) as fetcher:
            if (sent := self._deliver(fetcher, webhook, delivery, is_due=False)) is None:
                raise NotFoundError("The webhook was deleted meanwhile.")
        return sent

    def _send_due(self, webhook_id: str) -> float:
        """Sends the due deliveries. It stops at a failure, to spare a struggling receiver."""
        due = select(Webhook, WebhookDelivery).join(WebhookDelivery)
        due = due.where(Webhook.id == webhook_id, Webhook.enabled)
        next_attempt_at = col(WebhookDelivery.next_attempt_at)
        end = time.monotonic() + _ROUND_SECONDS
        with closing(self._fetcher()) as fetcher:
            while time.monotonic() < end:
                with self._database.read() as session:
                    oldest = due.where(next_attempt_at <= now()).order_by(next_attempt_at).limit(1)
                    pair = session.exec(oldest).first()
                sent = self._deliver(fetcher, *pair, is_due=True) if pair else None
                if sent is None or sent.status is not DeliveryStatus.SUCCEEDED:
                    return _POLL_SECONDS
        return 0

    def _deliver(
        self, fetcher: Fetcher, webhook: Webhook, delivery: WebhookDelivery, *, is_due: bool
    ) -> WebhookDelivery | None:
        sent_at, started = now(), time.perf_counter()
        status, error = 0, ""
        try:
            headers = self._headers(webhook, delivery)
            status = fetcher.post(webhook.url, delivery.payload.encode(), headers, TIMEOUT_SECONDS)
        except CitewellError as failure:
            error = str(failure)
        milliseconds = round(1_000 * (time.perf_counter() - started), 1)
        with self._database.write(webhook.project_id, use_reserve=True) as session:
            attempt = DeliveryAttempt(sent_at.isoformat(), status, error, milliseconds)
            return _record(session, delivery.id, attempt, is_due)

    def _headers(self, webhook: Webhook, delivery: WebhookDelivery) -> dict[str, str]:
        moment = now()
        signatures = [
            standardwebhooks.Webhook(secret).sign(delivery.id, moment, delivery.payload)
            for secret in self._webhooks.secrets_of(webhook)
        ]
        if not signatures:
            raise FailedPreconditionError(
                "The secret cannot be opened, because the instance's own has changed. Rotate it."
            )
        return {
            "content-type": "application/json",
            "user-agent": _USER_AGENT,
            "webhook-id": delivery.id,
            "webhook-timestamp": str(int(moment.timestamp())),
            "webhook-signature": " ".join(signatures),
        }

    def _fetcher(self) -> Fetcher:
        return Fetcher(self._webhooks.guard, time.sleep)


def latest_attempt(session: Session, webhook_id: str) -> DeliveryAttempt | None:
    """Returns the last attempt among the webhook's newest deliveries that have had one."""
    status, retries = col(WebhookDelivery.status), col(WebhookDelivery.retries)
    was_tried = (status != DeliveryStatus.PENDING) | (retries > 0)
    tried = select(WebhookDelivery.attempts).where(
        WebhookDelivery.webhook_id == webhook_id, was_tried
    )
    newest = session.exec(tried.order_by(col(WebhookDelivery.id).desc()).limit(_RECENT_DELIVERIES))
    last_of_each = (DeliveryAttempt(**attempts[-1]) for attempts in newest if attempts)
    return max(last_of_each, key=lambda attempt: attempt.time, default=None)


def prune(session: Session) -> None:
    session.exec(delete(WebhookDelivery).where(col(WebhookDelivery.created_at) < now() - KEPT_FOR))


def _due(session: Session) -> Sequence[str]:
    has_due = exists().where(
        col(WebhookDelivery.webhook_id) == Webhook.id, col(WebhookDelivery.next_attempt_at) <= now()
    )
    return session.exec(select(Webhook.id).where(Webhook.enabled, has_due)).all()


def _record(
    session: Session, delivery_id: str, attempt: DeliveryAttempt, is_due: bool
) -> WebhookDelivery | None:
    if (delivery := session.get(WebhookDelivery, delivery_id)) is None:
        return None
    delivery.attempts = [*delivery.attempts, asdict(attempt)][-KEPT_ATTEMPTS:]
    if attempt.succeeded:
        delivery.status, delivery.next_attempt_at = DeliveryStatus.SUCCEEDED, None
    elif attempt.status_code == HTTPStatus.GONE:
        delivery.status, delivery.next_attempt_at = DeliveryStatus.FAILED, None
        _turn_off(session, session.get_one(Webhook, delivery.webhook_id))
    elif is_due and delivery.retries < len(RETRY_SECONDS):
        wait = RETRY_SECONDS[delivery.retries] * random.uniform(0.9, 1.1)
        delivery.next_attempt_at = now() + timedelta(seconds=wait)
        delivery.retries += 1
    elif is_due or (delivery.status is DeliveryStatus.PENDING and not delivery.next_attempt_at):
        delivery.status, delivery.next_attempt_at = DeliveryStatus.FAILED, None
    return delivery


def _turn_off(session: Session, webhook: Webhook) -> None:
    if webhook.enabled:
        webhook.enabled = False
        project, host = session.get_one(Project, webhook.project_id), urlsplit(webhook.url).hostname
        audit.record(session, project, audit.COMMAND, "webhook.disabled", host or "")
