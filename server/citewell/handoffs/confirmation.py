"""Sends the mail that asks a recipient to confirm their address, and verifies its link."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from email.message import EmailMessage

from cryptography.fernet import Fernet, InvalidToken
from sqlmodel import Session, col, select

from citewell.errors import NotFoundError
from citewell.handoffs import mail_queue, smtp
from citewell.handoffs.composing import new_mail
from citewell.ids import new_id
from citewell.jobs.job import Job
from citewell.settings import Settings
from citewell.store.database import Database
from citewell.store.tables import HandoffRecipient, MailStatus, now

LINK_LIFETIME = timedelta(days=7)

_NO_PUBLIC_URL = "The link needs the server's address. Set CITEWELL_PUBLIC_URL for the workers too."
# Anyone who can sign up can have this sent to any address, so it holds no text that they wrote.
_TEXT = """\
Someone asked for this address to be sent mail from a website's Citewell
assistant: the messages that its visitors leave, or its weekly summary.

To see who asked, and to agree, open this link within {days} days:

{link}

If you did not expect this, ignore it. You are sent neither
unless you agree.
"""


@dataclass(frozen=True)
class ConfirmationMailer:
    settings: Settings
    database: Database
    cipher: Fernet

    def job(self) -> Job:
        return Job("confirmation mail", _due, self._send)

    def recipient_of(self, session: Session, token: str) -> HandoffRecipient:
        # The link has no padding, since mail programs leave a closing `=` out of it.
        padded = token + "=" * (-len(token) % 4)
        lifetime = int(LINK_LIFETIME.total_seconds())
        try:
            named = self.cipher.decrypt(padded.encode(), lifetime).decode()
        except InvalidToken:
            named = ""
        if (recipient := session.get(HandoffRecipient, named)) is None:
            raise NotFoundError("This link has expired, or its address is no longer a recipient.")
        return recipient

    def _send(self, recipient_id: str) -> None:
        with self.database.read() as session:
            recipient = session.get(HandoffRecipient, recipient_id)
        if not (recipient and recipient.next_mail_at and recipient.next_mail_at <= now()):
            return
        error, failures = self._setup_error(), {}
        if not error:
            failures = smtp.send(self.settings, self._compose(recipient), [recipient.email])
        with self.database.write(recipient.project_id) as session:
            current = session.get(HandoffRecipient, recipient_id)
            if current is None or current.next_mail_at != recipient.next_mail_at:
                return
            if failures:
                mail_queue.record_failure(current, failures)
            else:
                mail_queue.end(current, MailStatus.FAILED if error else MailStatus.SENT, error)

    def _setup_error(self) -> str:
        if not self.settings.smtp_host:
            return mail_queue.NO_SMTP_SERVER
        return "" if self.settings.public_url else _NO_PUBLIC_URL

    def _compose(self, recipient: HandoffRecipient) -> EmailMessage:
        # A fragment reaches no server's log, and opening the page confirms nothing.
        token = self.cipher.encrypt(recipient.id.encode()).decode().rstrip("=")
        link = f"{self.settings.public_url}/dashboard/confirm-recipient#{token}"
        return new_mail(
            self.settings,
            to=recipient.email,
            subject="Confirm that you want mail from a Citewell assistant",
            body=_TEXT.format(days=LINK_LIFETIME.days, link=link),
            date=now(),
            key=new_id("mail"),
        )


def _due(session: Session) -> Sequence[str]:
    due = col(HandoffRecipient.next_mail_at) <= now()
    return session.exec(select(HandoffRecipient.id).where(due)).all()
