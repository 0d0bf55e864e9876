"""Runs the indexing jobs on background threads, taking projects in turn."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlmodel import col, select, update

from citewell.ingest import documents
from citewell.ingest.calibration import Calibrator
from citewell.ingest.documents import Documents
from citewell.ingest.rebuild import RebuildJob
from citewell.ingest.waiting import WaitingJob
from citewell.search.catalog import Catalog, is_outdated
from citewell.store import events
from citewell.store.database import Database
from citewell.store.events import Events
from citewell.store.tables import Document, DocumentStatus, Project, SearchIndex, now

log = logging.getLogger(__name__)

# One reads and writes while the other keeps the embedder busy, and a long file blocks only one.
WORKERS = 2
# Nothing signals that a retry has become due.
_POLL_SECONDS = 1.0
_HOUSEKEEPING_SECONDS = 30.0
# A worker that is waiting for a parser or a vendor is left behind; its batch is redone at start.
_STOP_SECONDS = 2.0


class Indexer:
    def __init__(
        self,
        database: Database,
        events: Events,
        catalog: Catalog,
        documents: Documents,
        waiting: WaitingJob,
        rebuild: RebuildJob,
        calibrator: Calibrator,
    ) -> None:
        self._database = database
        self._events = events
        self._catalog = catalog
        self._documents = documents
        self._waiting_job = waiting
        self._rebuild_job = rebuild
        self._calibrator = calibrator
        self._stopping = waiting.preparation.stopping
        self._wake = threading.Event()
        self._rebuilding = threading.Lock()
        self._last_project_id = ""

    @contextmanager
    def running(self) -> Iterator[None]:
        with self._database.write() as session:
            interrupted = update(Document).where(col(Document.status) == DocumentStatus.PROCESSING)
            session.exec(interrupted.values(status=DocumentStatus.PENDING))
        threads = [threading.Thread(target=self._work, daemon=True) for _ in range(WORKERS)]
        threads.append(threading.Thread(target=self._keep_house, args=[now()], daemon=True))
        with self._events.listening(self._wake.set):
            for thread in threads:
                thread.start()
            try:
                yield
            finally:
                self._stopping.set()
                self._wake.set()
                deadline = time.monotonic() + _STOP_SECONDS
                for thread in threads:
                    thread.join(max(0, deadline - time.monotonic()))
                self._catalog.checkpoint()

    def _work(self) -> None:
        while not self._stopping.is_set():
            self._wake.clear()
            try:
                if not self._step():
                    self._wake.wait(_POLL_SECONDS)
            except Exception:
                log.exception("Indexing is paused for a moment.")
                self._stopping.wait(_POLL_SECONDS)

    def _step(self) -> bool:
        with self._database.read() as session:
            waiting = select(Document.project_id).where(Document.status == DocumentStatus.PENDING)
            stale = set(
                session.exec(select(SearchIndex.project_id).join(Project).where(is_outdated()))
            )
            busy = stale.union(session.exec(waiting.distinct()))
        for project_id in sorted(busy, key=lambda id: (id <= self._last_project_id, id)):
            self._last_project_id = project_id
            jobs = [self._waiting_job.step]
            if project_id in stale:
                jobs.insert(0 if self._mostly_waiting(project_id) else 1, self._rebuild)
            if any(job(project_id) for job in jobs):
                return True
        self._calibrator.step()
        return False

    def _mostly_waiting(self, project_id: str) -> bool:
        """Then finishing the new index first is less work than embedding the queue for both."""
        with self._database.read() as session:
            counts = documents.count_by_status(session, project_id)
        return counts[DocumentStatus.PENDING] >= counts[DocumentStatus.READY]

    def _rebuild(self, project_id: str) -> bool:
        if not self._rebuilding.acquire(blocking=False):
            return False
        try:
            return self._rebuild_job.step(project_id)
        finally:
            self._rebuilding.release()

    def _keep_house(self, started_at: datetime) -> None:
        swept = False
        while not self._stopping.wait(_HOUSEKEEPING_SECONDS):
            try:
                if not swept:
                    self._documents.sweep_files(written_before=started_at)
                    swept = True
                self._catalog.checkpoint()
                with self._database.write() as session:
                    events.prune(session)
            except Exception:
                log.exception("Housekeeping failed, and will be tried again.")
