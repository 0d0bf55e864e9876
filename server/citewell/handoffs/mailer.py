"""The job that mails handoffs to their project's recipients, with retries."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from email.message import EmailMessage
from typing import Any

from sqlmodel import Session, col, select

from citewell.accounts.projects import Projects, ProjectSettings
from citewell.errors import FailedPreconditionError
from citewell.handoffs import mail_queue, recipients, smtp
from citewell.handoffs.composing import dashboard_url, new_mail, quoted
from citewell.handoffs.recipients import Recipients
from citewell.jobs.job import Job
from citewell.settings import Settings
from citewell.store.database import Database
from citewell.store.tables import Handoff, MailStatus, Outcome, Project, Role, now

_CONCURRENT_PROJECTS = 4
_REMARKS = {Outcome.REFUSED: " (found no answer)", Outcome.NOT_SURE: " (was not sure)"}


@dataclass(frozen=True)
class HandoffMailer:
    """Sends handoffs. Only one worker handles a project at a time, so no mail is sent twice."""

    settings: Settings
    database: Database
    projects: Projects
    recipients: Recipients

    def job(self) -> Job:
        return Job("mail", _due, self._send_oldest, _CONCURRENT_PROJECTS)

    def _send_oldest(self, project_id: str) -> None:
        next_mail_at = col(Handoff.next_mail_at)
        due = select(Project, Handoff).join(Handoff).where(Project.id == project_id)
        with self.database.read() as session:
            oldest = due.where(next_mail_at <= now()).order_by(next_mail_at).limit(1)
            if (found := session.exec(oldest).first()) is None:
                return
            project, handoff = found
            chosen = self.projects.settings_of(project)
            confirmed = recipients.confirmed(session, project_id, chosen.handoff_recipients)
        waiting = [one for one in confirmed if one not in handoff.mailed_to]
        setup_error, failures = _setup_error(self.settings, chosen), {}
        if waiting and not setup_error:
            mail = _compose(self.settings, project, handoff, confirmed)
            failures = smtp.send(self.settings, mail, waiting)
        with self.database.write(project_id, use_reserve=True) as session:
            if (current := session.get(Handoff, handoff.id)) is None:
                return
            if not setup_error:
                current.mailed_to = sorted({*current.mailed_to, *set(waiting).difference(failures)})
            if current.next_mail_at != handoff.next_mail_at:
                return  # It was queued again meanwhile, perhaps for a new recipient.
            if setup_error:
                mail_queue.end(current, MailStatus.FAILED, setup_error)
            elif failures:
                mail_queue.record_failure(current, failures)
            else:
                self._finish(session, current)

    def _finish(self, session: Session, handoff: Handoff) -> None:
        """Marks the mail sent, or holds it for unconfirmed recipients and asks any new ones."""
        project = session.get_one(Project, handoff.project_id)
        emails = self.projects.settings_of(project).handoff_recipients
        self.recipients.ask_new(session, project, emails)
        owed = [one for one in emails if one not in handoff.mailed_to]
        if recipients.confirmed(session, project.id, owed):
            mail_queue.queue(handoff)
        else:
            mail_queue.end(handoff, MailStatus.HELD if owed else MailStatus.SENT)


def retry(settings: Settings, chosen: ProjectSettings, handoff: Handoff) -> None:
    if setup_error := _setup_error(settings, chosen):
        raise FailedPreconditionError(setup_error)
    mail_queue.queue(handoff)


def _setup_error(settings: Settings, chosen: ProjectSettings) -> str:
    """Returns why sending is impossible however often it is retried, or ""."""
    if not settings.smtp_host:
        return mail_queue.NO_SMTP_SERVER
    return "" if chosen.handoff_recipients else "The project has no recipients for handoffs."


def _due(session: Session) -> Sequence[str]:
    due = select(Handoff.project_id).where(col(Handoff.next_mail_at) <= now())
    return session.exec(due.distinct()).all()


def _compose(
    settings: Settings, project: Project, handoff: Handoff, recipients: Sequence[str]
) -> EmailMessage:
    """Builds the mail. What the visitor typed goes in the plain-text body, never in a header."""
    return new_mail(
        settings,
        to=", ".join(recipients),
        subject=f"{'[Test] ' if handoff.test else ''}A visitor of {project.name} asks for a person",
        body="\n\n".join(_paragraphs(settings, handoff)),
        date=handoff.created_at,
        key=handoff.id,
    )


def _paragraphs(settings: Settings, handoff: Handoff) -> Iterator[str]:
    yield f"Write to: {handoff.email}\nA reply to this mail does not reach the visitor."
    if url := dashboard_url(settings, handoff.project_id, f"inbox/{handoff.id}"):
        yield f"In the inbox: {url}"
    yield f"Their message:\n{quoted(handoff.message)}"
    yield "The conversation:" if handoff.transcript else "No conversation came with it."
    yield from map(_transcript_entry, handoff.transcript)


def _transcript_entry(message: Mapping[str, Any]) -> str:
    speaker = "Visitor" if message["role"] == Role.USER else "Assistant"
    speaker += _REMARKS.get(message["outcome"], "")
    sources = (f"[{one['number']}] {one['title']} {one['url']}" for one in message["citations"])
    offered = (f"Suggested: {one['title']} {one['url']}" for one in message.get("suggestions", ()))
    return f"{speaker}:\n" + quoted("\n".join([message["text"], *sources, *offered]))
