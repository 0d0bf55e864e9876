"""The job that posts events to webhooks, as the Standard Webhooks specification has it."""

import random
import threading
import time
from contextlib import closing
from dataclasses import asdict, dataclass
from datetime import timedelta
from http import HTTPStatus
from importlib.metadata import version
from urllib.parse import urlsplit

import standardwebhooks
from sqlmodel import Session, col, delete, exists, func, select

from citewell.accounts import audit
from citewell.errors import CitewellError, FailedPreconditionError, NotFoundError
from citewell.insights.webhooks import Webhooks
from citewell.outbound.fetcher import Fetcher
from citewell.store.database import Database
from citewell.store.tables import DeliveryStatus, Project, Webhook, WebhookDelivery, now

RETRY_SECONDS = (5, 300, 1_800, *(hours * 3_600 for hours in (2, 5, 10, 14, 20, 24)))
TIMEOUT_SECONDS = 15
KEPT_FOR = timedelta(days=30)
KEPT_ATTEMPTS = 20
CONCURRENT_WEBHOOKS = 16

_POLL_SECONDS = 0.5
_PRUNING_SECONDS = 3_600
_USER_AGENT = f"Citewell/{version('citewell')} (webhooks)"


@dataclass(frozen=True)
class Attempt:
    time: str  # In ISO 8601.
    status_code: int
    error: str
    milliseconds: float


class Courier:
    """Each webhook with something due gets a thread, so that a slow one holds up no other."""

    def __init__(self, database: Database, webhooks: Webhooks) -> None:
        self._database = database
        self._webhooks = webhooks
        self._rounds: dict[str, threading.Thread] = {}

    def step(self) -> float:
        self._rounds = {id: thread for id, thread in self._rounds.items() if thread.is_alive()}
        has_due = exists().where(
            col(WebhookDelivery.webhook_id) == Webhook.id,
            col(WebhookDelivery.next_attempt_at) <= now(),
        )
        idle = col(Webhook.id).not_in(self._rounds)
        due = select(Webhook.id).where(Webhook.enabled, idle, has_due).order_by(func.random())
        with self._database.read() as session:
            webhook_ids = session.exec(due.limit(CONCURRENT_WEBHOOKS - len(self._rounds))).all()
        for webhook_id in webhook_ids:
            thread = threading.Thread(target=self._make_round, args=[webhook_id], daemon=True)
            self._rounds[webhook_id] = thread
            thread.start()
        return _POLL_SECONDS

    def prune(self) -> float:
        old = col(WebhookDelivery.created_at) < now() - KEPT_FOR
        with self._database.write() as session:
            session.exec(delete(WebhookDelivery).where(old))
        return _PRUNING_SECONDS

    def send_now(self, webhook: Webhook, delivery: WebhookDelivery) -> WebhookDelivery:
        with closing(self._fetcher()) as fetcher:
            if (sent := self._deliver(fetcher, webhook, delivery, is_due=False)) is None:
                raise NotFoundError("The webhook was deleted meanwhile.")
        return sent

    def _make_round(self, webhook_id: str) -> None:
        """Ends at the first failure, which spares a receiver that is in trouble."""
        due = select(Webhook, WebhookDelivery).join(WebhookDelivery)
        due = due.where(Webhook.id == webhook_id, Webhook.enabled)
        next_attempt_at = col(WebhookDelivery.next_attempt_at)
        with closing(self._fetcher()) as fetcher:
            while True:
                with self._database.read() as session:
                    oldest = due.where(next_attempt_at <= now()).order_by(next_attempt_at).limit(1)
                    pair = session.exec(oldest).first()
                sent = self._deliver(fetcher, *pair, is_due=True) if pair else None
                if sent is None or sent.status is not DeliveryStatus.SUCCEEDED:
                    return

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
        with self._database.write() as session:
            attempt = Attempt(sent_at.isoformat(), status, error, milliseconds)
            return _record(session, delivery.id, attempt, is_due)

    def _headers(self, webhook: Webhook, delivery: WebhookDelivery) -> dict[str, str]:
        moment = now()
        signatures = [
            standardwebhooks.Webhook(secret).sign(delivery.id, moment, delivery.payload)
            for secret in self._webhooks.secrets_of(webhook)
        ]
        if not signatures:
            raise FailedPreconditionError(
                "The secret cannot be opened, because the data folder's have changed. Rotate it."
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


def _record(
    session: Session, delivery_id: str, attempt: Attempt, is_due: bool
) -> WebhookDelivery | None:
    if (delivery := session.get(WebhookDelivery, delivery_id)) is None:
        return None
    delivery.attempts = [*delivery.attempts, asdict(attempt)][-KEPT_ATTEMPTS:]
    if 200 <= attempt.status_code < 300:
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
