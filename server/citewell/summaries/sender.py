"""The job that announces each week's summary to webhooks, and mails it."""

from dataclasses import dataclass
from datetime import timedelta

from sqlmodel import Session, col, select

from citewell.accounts.projects import Projects
from citewell.handoffs import mail_queue, smtp
from citewell.jobs.job import Job
from citewell.settings import Settings
from citewell.store import outbox
from citewell.store.database import Database
from citewell.store.tables import MailStatus, Member, Project, SummarySubscription, now
from citewell.store.tables.columns import next_monday
from citewell.summaries import subscriptions, summary, writing

# A summary is in no hurry. A finished step wakes the job, so a week's mails do not wait for this.
_POLL_SECONDS = 900


@dataclass(frozen=True)
class SummarySender:
    settings: Settings
    database: Database
    projects: Projects

    def job(self) -> Job:
        return Job("weekly summary", _due, self._step, poll_seconds=_POLL_SECONDS)

    def _step(self, project_id: str) -> None:
        self._announce(project_id)
        self._mail_one(project_id)

    def _announce(self, project_id: str) -> None:
        """Queues the events and mails, once: the same transaction sets the next date."""
        with self.database.write(project_id) as session:
            project = session.get(Project, project_id)
            if not (project and project.next_summary_at and project.next_summary_at <= now()):
                return
            project.next_summary_at = next_monday()
            if not self._is_enabled(project):
                return
            week = (project.next_summary_at - timedelta(weeks=2)).date()
            report = summary.of_week(session, project, week)
            if report.is_empty:
                return
            data = writing.event_data(self.settings, report)
            outbox.publish(session, project_id, outbox.EventType.SUMMARY_CREATED, **data)
            for one in subscriptions.mailed(session, project) if self.settings.smtp_host else ():
                one.week = week
                mail_queue.queue(one)
                session.add(one)

    def _mail_one(self, project_id: str) -> None:
        """Writes the mail only now, so that it quotes nothing that was erased while it waited."""
        due = select(SummarySubscription, Project, Member).join(Project).join(Member)
        due = due.where(Project.id == project_id, col(SummarySubscription.next_mail_at) <= now())
        with self.database.read() as session:
            if (found := session.exec(due.limit(1)).first()) is None:
                return
            queued, project, member = found
            mail = None
            is_wanted = self._is_enabled(project) and subscriptions.is_mailed(
                session, queued, member
            )
            if is_wanted and queued.week and self.settings.smtp_host:
                report = summary.of_week(session, project, queued.week)
                mail = writing.mail(self.settings, report, member)
        failures = smtp.send(self.settings, mail, [member.email]) if mail else {}
        with self.database.write(project_id, use_reserve=True) as session:
            current = session.get(SummarySubscription, (project_id, member.id))
            if current is None or current.next_mail_at != queued.next_mail_at:
                return
            if failures:
                mail_queue.record_failure(current, failures)
            else:
                mail_queue.end(current, MailStatus.SENT if mail else MailStatus.FAILED)

    def _is_enabled(self, project: Project) -> bool:
        is_enabled = self.projects.settings_of(project).weekly_summary_enabled
        return is_enabled and not project.is_being_deleted


def _due(session: Session) -> list[str]:
    announced = select(Project.id).where(col(Project.next_summary_at) <= now())
    mailed = select(SummarySubscription.project_id).where(
        col(SummarySubscription.next_mail_at) <= now()
    )
    return list({*session.exec(announced), *session.exec(mailed)})
