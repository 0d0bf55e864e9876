"""What all of Citewell's mails share: their headers, and how they hold other people's text."""

from datetime import datetime
from email.message import EmailMessage
from email.utils import format_datetime

from citewell.settings import Settings


def new_mail(
    settings: Settings, *, to: str, subject: str, body: str, date: datetime, key: str
) -> EmailMessage:
    """Builds a plain-text mail. A mailbox can drop a repeat that has the same `key`."""
    mail = EmailMessage()
    mail["From"], mail["To"] = settings.smtp_from, to
    # `=?` would begin an encoded word, which can hold a line break.
    mail["Subject"] = " ".join(subject.replace("=?", "= ?").split())
    mail["Date"] = format_datetime(date)
    mail["Message-ID"] = f"<{key}@{settings.smtp_from.partition('@')[2]}>"
    mail["Auto-Submitted"] = "auto-generated"
    mail.set_content(body, cte="quoted-printable")
    return mail


def quoted(text: str) -> str:
    """Quotes each line, so that none can pass for Citewell's own text."""
    return "\n".join(f"> {line}".rstrip() for line in text.splitlines())


def dashboard_url(settings: Settings, project_id: str, screen: str) -> str:
    """Returns the address of a project's screen, or "" if the server does not know its own."""
    return settings.public_url and f"{settings.public_url}/dashboard/projects/{project_id}/{screen}"
