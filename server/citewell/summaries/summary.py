"""What a weekly summary reports: the week's figures, the last week's, and what to fix next."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from zoneinfo import ZoneInfo

from sqlmodel import Session, func, select

from citewell.analytics import reports
from citewell.conversations.activity import Count
from citewell.handoffs import inbox
from citewell.review import catalog, details
from citewell.store.tables import Check, CheckStatus, Project, ReviewStatus

MAX_FIXES = 5
_TROUBLES_READ = 50  # As many as the queue's list reads, so that both show the same wording.


@dataclass(frozen=True)
class Fix:
    """An item of the review queue. Its question is in a visitor's words, and is never stored."""

    item_id: str
    question: str
    visitor_count: int
    reason_counts: Mapping[str, int]


@dataclass(frozen=True)
class Summary:
    project: Project
    first_day: date
    counts: Counter[str]
    previous_counts: Counter[str]
    fixes: Sequence[Fix]
    open_review_count: int
    open_handoff_count: int
    failing_check_count: int

    @property
    def last_day(self) -> date:
        return self.first_day + timedelta(days=6)

    @property
    def is_empty(self) -> bool:
        return not self.counts[Count.QUESTIONS]


def of_week(session: Session, project: Project, monday: date) -> Summary:
    """Reports on the week that begins on `monday` in UTC. What waits is as it stands now."""
    activity = reports.report(session, project.id, reports.Window(monday, 7, ZoneInfo("UTC")))
    failing = Check.project_id == project.id, Check.status == CheckStatus.FAILING
    return Summary(
        project=project,
        first_day=monday,
        counts=activity.total.counts,
        previous_counts=activity.previous.counts,
        fixes=_fixes(session, project.id),
        open_review_count=catalog.open_count(session, project.id),
        open_handoff_count=inbox.count_open(session, project.id),
        failing_check_count=session.exec(select(func.count()).where(*failing)).one(),
    )


@dataclass
class _FirstPage:
    page_size: int = MAX_FIXES
    page_token: str = ""


def _fixes(session: Session, project_id: str) -> list[Fix]:
    items = catalog.list_page(session, project_id, ReviewStatus.OPEN, _FirstPage()).items
    return [
        Fix(item.id, wordings[0].text, item.visitor_count, item.reason_counts)
        for item in items
        if (wordings := details.of(session, item, _TROUBLES_READ, 0).wordings)
    ]
