"""Queues, ends and lists the runs of a source's syncs."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import takewhile
from typing import Any

from sqlalchemy.orm import aliased
from sqlmodel import Session, col, delete, func, select

from citewell.errors import NotFoundError
from citewell.store import outbox
from citewell.store.events import Events
from citewell.store.paging import ListPage, PageRequest, paginate
from citewell.store.tables import (
    Document,
    EventKind,
    Source,
    SyncEntry,
    SyncOutcome,
    SyncRun,
    SyncStatus,
    now,
)

KEPT_RUNS = 10
RETRY_DELAYS = [timedelta(minutes=minutes) for minutes in (5, 15, 60, 240, 720)]
UNFINISHED = (SyncStatus.QUEUED, SyncStatus.READING, SyncStatus.INDEXING)


@dataclass(frozen=True)
class SyncQueue:
    events: Events

    def queue(self, session: Session, source: Source, *, force: bool = False) -> SyncRun:
        """Queues a run, or returns the one that is already queued."""
        run = latest(session, source.id)
        if run is None or run.status is not SyncStatus.QUEUED:
            run = SyncRun(source_id=source.id)
            session.add(run)
        run.force |= force
        source.next_sync_at = None
        kept = select(SyncRun.id).where(SyncRun.source_id == source.id)
        kept = kept.order_by(col(SyncRun.id).desc()).limit(KEPT_RUNS)
        its_runs = delete(SyncRun).where(col(SyncRun.source_id) == source.id)
        session.exec(its_runs.where(col(SyncRun.id).not_in(kept)))
        self.announce(session, source)
        return run

    def cancel(self, session: Session, source: Source, why: str) -> None:
        for run in unfinished(session, source.id):
            run.error = why
            self.end(session, run, SyncStatus.CANCELLED)

    def end(self, session: Session, run: SyncRun, status: SyncStatus) -> None:
        run.status, run.ended_at = status, now()
        source = session.get_one(Source, run.source_id)
        schedule(session, source)
        self.announce(session, source)
        counts: dict[str, Any] = {outcome: run.counts.get(outcome, 0) for outcome in SyncOutcome}
        outbox.publish(
            session,
            source.project_id,
            outbox.EventType.SOURCE_SYNCED,
            source_id=source.id,
            run_id=run.id,
            status=status,
            error=run.error,
            **counts,
        )

    def announce(self, session: Session, source: Source) -> None:
        self.events.record(session, source.project_id, EventKind.SOURCE_CHANGED, source.id)


def schedule(session: Session, source: Source) -> None:
    """Schedules the next sync. After a failure, a source with documents is retried sooner."""
    its_runs = select(SyncRun).where(SyncRun.source_id == source.id)
    newest_first = session.exec(its_runs.order_by(col(SyncRun.id).desc())).all()
    failures = len(list(takewhile(lambda run: run.status is SyncStatus.FAILED, newest_first)))
    its_documents = select(Document.id).where(Document.source_id == source.id).limit(1)
    delays = (
        [timedelta(seconds=source.sync_interval_seconds)] if source.sync_interval_seconds else []
    )
    if 0 < failures <= len(RETRY_DELAYS) and session.exec(its_documents).first():
        delays.append(RETRY_DELAYS[failures - 1])
    ended_at = newest_first[0].ended_at if newest_first else None
    source.next_sync_at = ended_at + min(delays) if ended_at and delays else None


def latest(session: Session, source_id: str) -> SyncRun | None:
    its_runs = select(SyncRun).where(SyncRun.source_id == source_id)
    return session.exec(its_runs.order_by(col(SyncRun.id).desc()).limit(1)).first()


def failing(session: Session, project_id: str, limit: int) -> Sequence[tuple[Source, str]]:
    """Returns the sources that have failed since they last succeeded, each with its error."""
    run = aliased(SyncRun)
    has_ended = col(run.status).in_((SyncStatus.SUCCEEDED, SyncStatus.FAILED))
    last = select(func.max(run.id)).where(run.source_id == Source.id, has_ended).correlate(Source)
    failed = select(Source, SyncRun.error).join(SyncRun, col(SyncRun.id) == last.scalar_subquery())
    its_own = Source.project_id == project_id, ~col(Source.is_being_deleted)
    failed = failed.where(*its_own, SyncRun.status == SyncStatus.FAILED)
    return session.exec(failed.order_by(Source.id).limit(limit)).all()


def unfinished(session: Session, source_id: str) -> Sequence[SyncRun]:
    its_runs = select(SyncRun).where(SyncRun.source_id == source_id)
    return session.exec(its_runs.where(col(SyncRun.status).in_(UNFINISHED))).all()


def count_syncing(session: Session, project_id: str) -> int:
    sources = select(func.count(col(SyncRun.source_id).distinct())).join(Source)
    syncing = Source.project_id == project_id, col(SyncRun.status).in_(UNFINISHED)
    return session.exec(sources.where(*syncing)).one()


def find(session: Session, source: Source, run_id: str) -> SyncRun:
    run = latest(session, source.id) if run_id == "latest" else session.get(SyncRun, run_id)
    if run is None or run.source_id != source.id:
        raise NotFoundError(f"This source has no such sync. It keeps its last {KEPT_RUNS}.")
    return run


def list_page(session: Session, source: Source, request: PageRequest) -> ListPage[SyncRun]:
    its_runs = select(SyncRun).where(SyncRun.source_id == source.id)
    return paginate(session, its_runs, request, SyncRun.id, descending=True)


def list_entries(
    session: Session, run: SyncRun, outcome: SyncOutcome | None, request: PageRequest
) -> ListPage[SyncEntry]:
    entries = select(SyncEntry).where(SyncEntry.run_id == run.id)
    if outcome is not None:
        entries = entries.where(SyncEntry.outcome == outcome)
    return paginate(session, entries, request, SyncEntry.key)
