"""Follows a project's indexing through the events table."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncGenerator
from dataclasses import dataclass

from sqlmodel import col, select

from citewell.errors import NotFoundError
from citewell.ingest.documents import count_by_status
from citewell.search.catalog import is_reindexing
from citewell.store import events
from citewell.store.database import Database
from citewell.store.events import Events
from citewell.store.tables import Document, DocumentStatus, EventKind, Project

HEARTBEAT_SECONDS = 15
# During a bulk upload, changes are gathered rather than sent one commit at a time.
_GATHER_SECONDS = 0.1
_UNFINISHED = DocumentStatus.PENDING, DocumentStatus.PROCESSING


@dataclass(frozen=True)
class Update:
    changed: dict[str, Document | None]  # None for a document that was deleted.
    counts: Counter[DocumentStatus]
    reindexing: bool

    @property
    def idle(self) -> bool:
        return not self.reindexing and not any(self.counts[status] for status in _UNFINISHED)


async def watch(
    database: Database, signal: Events, project_id: str
) -> AsyncGenerator[Update, None]:
    loop = asyncio.get_running_loop()
    something_happened = asyncio.Event()
    seen: int | None = None
    previous: Update | None = None
    with signal.listening(lambda: loop.call_soon_threadsafe(something_happened.set)):
        heartbeat = loop.time()
        while True:
            something_happened.clear()
            update, seen = await asyncio.to_thread(_read, database, project_id, seen)
            # The signal is shared by all projects, and another's activity is not this one's news.
            if update != previous or loop.time() >= heartbeat:
                yield update
                previous = Update({}, update.counts, update.reindexing)
                heartbeat = loop.time() + HEARTBEAT_SECONDS
            await asyncio.sleep(_GATHER_SECONDS)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(heartbeat):
                    await something_happened.wait()


async def until_settled(
    database: Database, signal: Events, document: Document, seconds: float
) -> None:
    """Returns when the document is ready, has failed or is gone, or when the time is up."""

    def is_unfinished() -> bool:
        with database.read() as session:
            current = session.get(Document, document.id)
        return bool(current and current.status in _UNFINISHED)

    with contextlib.suppress(TimeoutError):
        async with (
            asyncio.timeout(seconds),
            contextlib.aclosing(watch(database, signal, document.project_id)) as updates,
        ):
            async for _ in updates:
                if not await asyncio.to_thread(is_unfinished):
                    return


def _read(database: Database, project_id: str, seen: int | None) -> tuple[Update, int]:
    with database.read() as session:
        if session.get(Project, project_id) is None:
            raise NotFoundError("The project was deleted.")
        news = [] if seen is None else events.since(session, project_id, seen)
        changed: dict[str, Document | None] = dict.fromkeys(
            event.subject_id for event in news if event.kind is EventKind.DOCUMENT_CHANGED
        )
        for document in session.exec(select(Document).where(col(Document.id).in_(changed))):
            changed[document.id] = document
        counts = count_by_status(session, project_id)
        update = Update(changed, counts, is_reindexing(session, project_id))
        return update, events.latest_key(session)
