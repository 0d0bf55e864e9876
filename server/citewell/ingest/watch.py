"""Follows a project's indexing through the events table."""

import asyncio
import contextlib
from collections import Counter
from collections.abc import AsyncGenerator, Sequence
from dataclasses import dataclass, replace

from citewell.errors import NotFoundError
from citewell.ingest.documents import UNFINISHED, count_by_status
from citewell.ingest.sync.runs import count_syncing
from citewell.search.catalog import is_reindexing
from citewell.store import events
from citewell.store.database import Database
from citewell.store.events import Events
from citewell.store.tables import Document, DocumentStatus, Event, EventKind, Project

HEARTBEAT_SECONDS = 15
# During a bulk upload, changes are gathered rather than sent one commit at a time.
_GATHER_SECONDS = 0.1
SETTLING_SECONDS = 10


@dataclass(frozen=True)
class Update:
    counts: Counter[DocumentStatus]
    reindexing: bool
    syncing_sources: int
    # What has changed, or has been deleted.
    document_ids: Sequence[str] = ()
    source_ids: Sequence[str] = ()

    @property
    def idle(self) -> bool:
        is_indexing = any(self.counts[status] for status in UNFINISHED)
        return not (is_indexing or self.reindexing or self.syncing_sources)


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
                previous = replace(update, document_ids=(), source_ids=())
                heartbeat = loop.time() + HEARTBEAT_SECONDS
            await asyncio.sleep(_GATHER_SECONDS)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout_at(heartbeat):
                    await something_happened.wait()


async def until_settled(database: Database, signal: Events, document: Document) -> None:
    """Returns when the document is ready, has failed or is gone, or when the time is up."""

    def is_unfinished() -> bool:
        with database.read() as session:
            current = session.get(Document, document.id)
        return bool(current and current.status in UNFINISHED)

    with contextlib.suppress(TimeoutError):
        async with (
            asyncio.timeout(SETTLING_SECONDS),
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
        update = Update(
            count_by_status(session, project_id),
            is_reindexing(session, project_id),
            count_syncing(session, project_id),
            document_ids=_subjects(news, EventKind.DOCUMENT_CHANGED),
            source_ids=_subjects(news, EventKind.SOURCE_CHANGED),
        )
        return update, events.latest_key(session)


def _subjects(news: Sequence[Event], kind: EventKind) -> tuple[str, ...]:
    return tuple(dict.fromkeys(event.subject_id for event in news if event.kind is kind))
