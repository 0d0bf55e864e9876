"""Hands mail to the SMTP server that the instance's owner has named."""

import logging
import smtplib
import ssl
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from email.message import EmailMessage

from citewell.outbound.failures import plain_cause
from citewell.settings import Settings

log = logging.getLogger(__name__)

TIMEOUT_SECONDS = 20

_PORTS = {"starttls": 587, "tls": 465, "none": 25}
_REASON_LENGTH = 300


def send(settings: Settings, mail: EmailMessage, recipients: Sequence[str]) -> dict[str, str]:
    """Sends the mail, and returns the error for each recipient who was not accepted."""
    try:
        with closing(_connect(settings)) as server:
            if settings.smtp_security == "starttls":
                server.starttls(context=ssl.create_default_context())
            if settings.smtp_username:
                server.login(settings.smtp_username, settings.smtp_password.get_secret_value())
            refused = server.send_message(mail, settings.smtp_from, recipients)
            with suppress(OSError):  # The mail is accepted, and must not be sent again for this.
                server.quit()
        return _refusals(refused)
    except smtplib.SMTPRecipientsRefused as error:
        # After a 421, the others were not tried.
        reasons = _refusals(error.recipients)
        return dict.fromkeys(recipients, next(iter(reasons.values()))) | reasons
    except smtplib.SMTPResponseException as error:
        reply = _reply(error.smtp_code, error.smtp_error)
        return dict.fromkeys(recipients, f"The SMTP server answered: {reply}")
    except OSError as error:
        log.warning("The SMTP server could not be used: %r", error)
        return dict.fromkeys(recipients, f"The SMTP server could not be used: {_cause(error)}.")


def _cause(error: OSError) -> str:
    # smtplib raises these two when the server lacks STARTTLS or a known way to sign in.
    if type(error) in (smtplib.SMTPNotSupportedError, smtplib.SMTPException):
        return "it offers no STARTTLS, or no way to sign in that Citewell knows"
    return plain_cause(error)


def _connect(settings: Settings) -> smtplib.SMTP:
    host, port = settings.smtp_host, settings.smtp_port or _PORTS[settings.smtp_security]
    if settings.smtp_security == "tls":
        context = ssl.create_default_context()  # smtplib's own checks no certificate.
        return smtplib.SMTP_SSL(host, port, timeout=TIMEOUT_SECONDS, context=context)
    return smtplib.SMTP(host, port, timeout=TIMEOUT_SECONDS)


def _refusals(replies: Mapping[str, tuple[int, bytes]]) -> dict[str, str]:
    return {
        recipient: f"The SMTP server refused {recipient}: {_reply(*reply)}"
        for recipient, reply in replies.items()
    }


def _reply(code: int, text: bytes | str) -> str:
    words = text.decode(errors="replace") if isinstance(text, bytes) else text
    return f"{code} {' '.join(words.split())}"[:_REASON_LENGTH]
