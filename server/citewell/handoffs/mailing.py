"""The job that mails handoffs to their project's recipients, and tries again while that fails."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session, col, select

from citewell.accounts.projects import Projects, ProjectSettings
from citewell.errors import FailedPreconditionError
from citewell.handoffs import letter, smtp
from citewell.jobs.job import Job
from citewell.settings import Settings
from citewell.store.database import Database
from citewell.store.tables import Handoff, MailStatus, Project, now

RETRY_SECONDS = (2, 5, 15, 60, 300, 900, 1_800, *(3_600 * hours for hours in (1, 2, 4, 8, 24, 36)))

_CONCURRENT_PROJECTS = 4


@dataclass(frozen=True)
class Mailing:
    """A project has one step at a time on all workers together, so each mail has one sender."""

    settings: Settings
    database: Database
    projects: Projects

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
        waiting = [one for one in chosen.handoff_recipients if one not in handoff.mailed_to]
        obstacle, failures = _obstacle(self.settings, chosen), {}
        if waiting and not obstacle:
            mail = letter.compose(self.settings, project, handoff, chosen.handoff_recipients)
            failures = smtp.send(self.settings, mail, waiting)
        with self.database.write(project_id) as session:
            if (current := session.get(Handoff, handoff.id)) is None:
                return
            if not obstacle:
                current.mailed_to = sorted({*current.mailed_to, *set(waiting).difference(failures)})
            if current.next_mail_at != handoff.next_mail_at:
                return  # It was queued again meanwhile, perhaps for a new recipient.
            if obstacle:
                _end(current, MailStatus.FAILED, obstacle)
            else:
                _record(current, failures)


def queue(handoff: Handoff) -> None:
    handoff.mail_status, handoff.mail_retries, handoff.next_mail_at = MailStatus.PENDING, 0, now()


def retry(settings: Settings, chosen: ProjectSettings, handoff: Handoff) -> None:
    if obstacle := _obstacle(settings, chosen):
        raise FailedPreconditionError(obstacle)
    queue(handoff)
    handoff.mail_error = ""


def _obstacle(settings: Settings, chosen: ProjectSettings) -> str:
    """What no further attempt would get past."""
    if not settings.smtp_host:
        return "This instance has no SMTP server. Its owner sets one with CITEWELL_SMTP_HOST."
    return "" if chosen.handoff_recipients else "The project has no handoff_recipients."


def _due(session: Session) -> Sequence[str]:
    due = select(Handoff.project_id).where(col(Handoff.next_mail_at) <= now())
    return session.exec(due.distinct()).all()


def _record(handoff: Handoff, failures: Mapping[str, str]) -> None:
    error = " ".join(dict.fromkeys(failures.values()))
    if not failures:
        _end(handoff, MailStatus.SENT)
    elif handoff.mail_retries < len(RETRY_SECONDS):
        wait = RETRY_SECONDS[handoff.mail_retries] * random.uniform(0.9, 1.1)
        handoff.mail_error, handoff.next_mail_at = error, now() + timedelta(seconds=wait)
        handoff.mail_retries += 1
    else:
        _end(handoff, MailStatus.FAILED, error)


def _end(handoff: Handoff, status: MailStatus, error: str = "") -> None:
    handoff.mail_status, handoff.mail_error, handoff.next_mail_at = status, error, None
