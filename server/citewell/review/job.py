"""The job that keeps the review queue up to date. Listing the queue hurries it along."""

import asyncio
import time
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from sqlalchemy import CompoundSelect, true, union_all
from sqlmodel import Session, col, func, select

from citewell.accounts.model_preparer import ModelPreparer
from citewell.answer.curated.wordings import WordingIndexes
from citewell.answer.matching.matcher import QuestionMatcher
from citewell.errors import UnavailableError
from citewell.jobs.job import Job
from citewell.jobs.pacing import rest_after
from citewell.models.library import ModelLibrary, UnpreparedModelError
from citewell.review import summaries
from citewell.review.comparisons import Comparisons
from citewell.store.database import Database
from citewell.store.tables import FollowUp, KnowledgeGap, Project, ReviewItem, ReviewSignal

# No visitor waits for the queue, so no question wakes this job, and it seldom polls.
_POLL_SECONDS = 60
_STEP_SECONDS = 0.2
_LONGEST_REST_SECONDS = 1
# A request for the list does at most this many comparisons itself, for at most this long.
AWAITED_COMPARISONS, AWAITED_SECONDS = 5, 2

# Each kind of waiting work: its table, and the condition on its rows.
_Work = tuple[tuple[Any, Any], ...]
_SUMMARIES: _Work = (
    (KnowledgeGap, col(KnowledgeGap.is_review_due) == true()),
    (ReviewItem, col(ReviewItem.is_stale) == true()),
)
_COMPARISONS: _Work = (
    (ReviewSignal, col(ReviewSignal.item_id).is_(None)),
    (ReviewItem, col(ReviewItem.is_uncompared) == true()),
    (FollowUp, true()),
)


@dataclass(frozen=True)
class ReviewUpdater:
    database: Database
    library: ModelLibrary
    preparer: ModelPreparer
    wording_indexes: WordingIndexes

    def job(self) -> Job:
        return Job(
            "review queue", _due, self._step, poll_seconds=_POLL_SECONDS, follows_events=True
        )

    async def catch_up(self, project_id: str) -> None:
        """Does a little waiting work at once, and wakes the job for a backlog."""
        with suppress(TimeoutError, UnavailableError, UnpreparedModelError):
            await asyncio.wait_for(asyncio.to_thread(self._catch_up, project_id), AWAITED_SECONDS)

    def _catch_up(self, project_id: str) -> None:
        with self.database.read() as session:
            has_backlog = _count(session, project_id, _COMPARISONS) > AWAITED_COMPARISONS
            has_backlog |= _count(session, project_id, _SUMMARIES) > summaries.BATCH_SIZE
        if has_backlog or self._work(project_id, AWAITED_SECONDS):
            with self.database.write(project_id) as session:
                summaries.refresh_some(session, project_id)
                self.database.notify(session)

    def _step(self, project_id: str) -> float:
        started = time.monotonic()
        try:
            self._work(project_id, _STEP_SECONDS)
        except UnpreparedModelError:
            return _LONGEST_REST_SECONDS
        return min(_LONGEST_REST_SECONDS, rest_after(started))

    def _work(self, project_id: str, seconds: float) -> bool:
        """Works for about that long at most. Tells whether more may be waiting."""
        deadline = time.monotonic() + seconds
        with self.database.read() as session:
            if (project := session.get(Project, project_id)) is None:
                return False
        matcher = QuestionMatcher(self.library, project.multilingual, for_grouping=True)
        comparisons = Comparisons(
            self.database, self.preparer, self.wording_indexes, matcher, project_id
        )
        while self._refresh_some(project_id) or comparisons.do_next():
            if time.monotonic() > deadline:
                return True
        return False

    def _refresh_some(self, project_id: str) -> bool:
        with self.database.read() as session:
            if not _count(session, project_id, _SUMMARIES):
                return False
        with self.database.write(project_id) as session:
            summaries.refresh_some(session, project_id)
        return True


def waiting_count(session: Session, project_id: str) -> int:
    return _count(session, project_id, _SUMMARIES + _COMPARISONS)


def _count(session: Session, project_id: str, work: _Work) -> int:
    rows = _project_ids(work).subquery()
    # With the project in the WHERE clause, SQLite would read all its grouped signals too.
    return session.exec(select(func.count().filter(rows.c.project_id == project_id))).one()


def _due(session: Session) -> list[str]:
    rows = _project_ids(_SUMMARIES + _COMPARISONS).subquery()
    return list(session.exec(select(rows.c.project_id).distinct()))


def _project_ids(work: _Work) -> CompoundSelect[Any]:
    return union_all(*(select(table.project_id).where(waits) for table, waits in work))
