"""A project's recipients, who are mailed no handoff until they have confirmed their address."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from limits import RateLimitItemPerDay
from sqlmodel import Session, col, select

from citewell.accounts import rate_limits
from citewell.accounts.counters import Counters
from citewell.accounts.rate_limits import Rate
from citewell.errors import FailedPreconditionError, NotFoundError, RateLimitedError
from citewell.handoffs import mail_queue
from citewell.settings import Settings
from citewell.store.tables import (
    Handoff,
    HandoffRecipient,
    HandoffStatus,
    MailStatus,
    Member,
    Project,
)

CONFIRMATIONS_PER_MAILBOX = RateLimitItemPerDay(3)
CONFIRMATIONS_PER_ORGANIZATION = RateLimitItemPerDay(30)
CONFIRMATIONS_PER_INSTANCE = RateLimitItemPerDay(300)


def of_project(session: Session, project_id: str) -> dict[str, HandoffRecipient]:
    """Returns the rows by address. A recipient who was never asked to confirm has none."""
    rows = session.exec(select(HandoffRecipient).where(HandoffRecipient.project_id == project_id))
    return {row.email: row for row in rows}


def confirmed(session: Session, project_id: str, emails: Sequence[str]) -> list[str]:
    rows = of_project(session, project_id)
    return [email for email in emails if email in rows and rows[email].confirmed]


def has_confirmed(session: Session, organization_id: str, email: str) -> bool:
    """Tells whether the address was confirmed for any of the organisation's projects."""
    same = HandoffRecipient.email == email, col(HandoffRecipient.confirmed)
    rows = select(HandoffRecipient.id).join(Project).where(*same)
    return bool(session.exec(rows.where(Project.organization_id == organization_id)).first())


def confirm(session: Session, recipient: HandoffRecipient) -> None:
    if not recipient.confirmed:
        recipient.confirmed, recipient.next_mail_at = True, None
        _queue_held_mail(session, recipient.project_id)


@dataclass(frozen=True)
class Recipients:
    settings: Settings
    counters: Counters

    def replace(self, session: Session, project: Project, emails: Collection[str]) -> None:
        """Deletes the recipients that are not in `emails`, and asks new ones to confirm.

        A member's row stays, since their weekly summary needs the same confirmation.
        """
        members = select(Member.email).where(Member.organization_id == project.organization_id)
        kept = {*emails, *session.exec(members)}
        for email, row in of_project(session, project.id).items():
            if email not in kept:
                session.delete(row)
        self.ask_new(session, project, emails)
        _queue_held_mail(session, project.id)

    def ask_new(self, session: Session, project: Project, emails: Collection[str]) -> None:
        """Asks new addresses to confirm. A rate limit error is stored on the row, not raised."""
        if not self.settings.smtp_host:
            return
        for email in sorted(set(emails) - of_project(session, project.id).keys()):
            recipient = HandoffRecipient(project_id=project.id, email=email)
            try:
                self._ask(session, project, recipient)
            except RateLimitedError as error:
                mail_queue.end(recipient, MailStatus.FAILED, str(error))
            session.add(recipient)

    def ask_again(
        self, session: Session, project: Project, emails: Collection[str], email: str
    ) -> HandoffRecipient:
        if email not in emails:
            raise NotFoundError("email is not one of the project's handoff_recipients.")
        if not self.settings.smtp_host:
            raise FailedPreconditionError(mail_queue.NO_SMTP_SERVER)
        recipient = of_project(session, project.id).get(email)
        recipient = recipient or HandoffRecipient(project_id=project.id, email=email)
        if recipient.confirmed:
            raise FailedPreconditionError("This recipient has confirmed their address already.")
        self._ask(session, project, recipient)
        session.add(recipient)
        return recipient

    def _ask(self, session: Session, project: Project, recipient: HandoffRecipient) -> None:
        """Queues the mail, unless the address is confirmed elsewhere in the organisation."""
        if has_confirmed(session, project.organization_id, recipient.email):
            confirm(session, recipient)
            return
        rate_limits.take(self.counters, *_rates(session, project.organization_id, recipient.email))
        mail_queue.queue(recipient)


def _rates(session: Session, organization_id: str, email: str) -> list[Rate]:
    """Returns the limits. The instance owner has a pool that no stranger can use up."""
    owner = select(Member.id).where(
        Member.organization_id == organization_id, Member.instance_owner
    )
    pool = "owner" if session.exec(owner).first() else "others"
    name, _, domain = email.lower().partition("@")
    mailbox = f"{name.partition('+')[0].replace('.', '')}@{domain}"  # Many spellings reach one.
    what = "confirmation mails"
    return [
        Rate(CONFIRMATIONS_PER_ORGANIZATION, f"{what} from this organisation", organization_id),
        Rate(CONFIRMATIONS_PER_MAILBOX, f"{what} to this address", f"{pool}/{mailbox}"),
        Rate(CONFIRMATIONS_PER_INSTANCE, f"{what} from this server", pool),
    ]


def _queue_held_mail(session: Session, project_id: str) -> None:
    """Queues the held mail of open handoffs. A closed one is mailed only on request."""
    waiting = select(Handoff).where(
        Handoff.project_id == project_id,
        Handoff.status == HandoffStatus.OPEN,
        Handoff.mail_status == MailStatus.HELD,
    )
    for handoff in session.exec(waiting).all():
        mail_queue.queue(handoff)
