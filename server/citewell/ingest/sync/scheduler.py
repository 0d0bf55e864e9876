"""Starts syncs when they are due, each on a thread of its own. All their state is in rows."""

import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from sqlmodel import Session, col, select

from citewell.ingest.documents import UNFINISHED
from citewell.ingest.sync import runs
from citewell.ingest.sync.job import SyncJob, conclude
from citewell.ingest.sync.runs import Runs
from citewell.store.database import Database
from citewell.store.tables import Document, Source, SyncRun, SyncStatus, now

log = logging.getLogger(__name__)

CONCURRENT_SYNCS = 8

# Nothing signals that a source has become due.
_POLL_SECONDS = 1.0
# Indexing signals at every batch, and few of those signals are news here.
_GATHER_SECONDS = 0.05


@dataclass(frozen=True)
class _Agenda:
    reading: set[str]
    due: Sequence[Source]
    to_begin: Sequence[SyncRun]
    to_conclude: Sequence[SyncRun]


class Scheduler:
    def __init__(
        self, database: Database, runs: Runs, new_job: Callable[[Source, SyncRun], SyncJob]
    ) -> None:
        self._database = database
        self._runs = runs
        self._new_job = new_job
        self._jobs: dict[str, tuple[SyncJob, threading.Thread]] = {}
        self._wake = threading.Event()
        self._stopping = threading.Event()

    @contextmanager
    def running(self) -> Iterator[None]:
        thread = threading.Thread(target=self._work, daemon=True)
        with self._runs.events.listening(self._wake.set):
            thread.start()
            try:
                yield
            finally:
                self._stopping.set()
                self._wake.set()
                thread.join()
                for job, _ in self._jobs.values():
                    job.stopping.set()

    def _work(self) -> None:
        while not self._stopping.wait(_GATHER_SECONDS):
            self._wake.clear()
            try:
                self._step()
            except Exception:
                log.exception("Syncing is paused for a moment.")
            self._wake.wait(_POLL_SECONDS)

    def _step(self) -> None:
        self._jobs = {id: pair for id, pair in self._jobs.items() if pair[1].is_alive()}
        with self._database.read() as session:
            agenda = _agenda(session)
        for run_id in self._jobs.keys() - agenda.reading:
            self._jobs[run_id][0].stopping.set()
        abandoned = agenda.reading - self._jobs.keys()
        if not (abandoned or agenda.due or agenda.to_begin or agenda.to_conclude):
            return

        with self._database.write() as session:
            for run_id in abandoned:
                self._start_again(session, run_id)
            agenda = _agenda(session)
            for source in agenda.due:
                self._runs.queue(session, source)
            for run in agenda.to_conclude:
                conclude(session, self._runs, run)
            jobs = {run.id: self._begin(session, run) for run in agenda.to_begin}
        for run_id, job in jobs.items():
            self._jobs[run_id] = job, threading.Thread(target=job.run, daemon=True)
            self._jobs[run_id][1].start()

    def _begin(self, session: Session, run: SyncRun) -> SyncJob:
        source = session.get_one(Source, run.source_id)
        run.status, run.started_at = SyncStatus.READING, now()
        self._runs.announce(session, source)
        return self._new_job(source, run)

    def _start_again(self, session: Session, run_id: str) -> None:
        """What the run had read is stored, so the next one passes over it quickly."""
        run = session.get(SyncRun, run_id)
        if run and run.status is SyncStatus.READING:
            run.error = "The server stopped during the sync."
            self._runs.end(session, run, SyncStatus.CANCELLED)
            self._runs.queue(session, session.get_one(Source, run.source_id), force=run.force)


def _agenda(session: Session) -> _Agenda:
    unfinished = select(SyncRun).where(col(SyncRun.status).in_(runs.UNFINISHED))
    open_runs = session.exec(unfinished.order_by(SyncRun.id)).all()
    reading = {run.id for run in open_runs if run.status is SyncStatus.READING}
    busy = {run.source_id for run in open_runs if run.status is not SyncStatus.QUEUED}
    return _Agenda(
        reading,
        due=session.exec(select(Source).where(col(Source.next_sync_at) <= now())).all(),
        to_begin=[run for run in open_runs if run.source_id not in busy][
            : CONCURRENT_SYNCS - len(reading)
        ],
        to_conclude=[
            run
            for run in open_runs
            if run.status is SyncStatus.INDEXING and not _is_indexing(session, run.source_id)
        ],
    )


def _is_indexing(session: Session, source_id: str) -> bool:
    its_documents = select(Document.id).where(Document.source_id == source_id)
    waiting = its_documents.where(col(Document.status).in_(UNFINISHED)).limit(1)
    return session.exec(waiting).first() is not None
