"""IngestService's stream of progress."""

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing

from sqlmodel import col, select

from citewell.ingest import watch
from citewell.rpc.calls import Call, Context, StreamingServicer, reads
from citewell.rpc.ingest import documents, sources
from citewell.store.tables import Document, Project, Source
from citewell.v1 import ingest_service_pb2 as pb

_DOCUMENTS_AT_ONCE = 500


class WatchMethods(StreamingServicer):
    async def WatchIngestion(
        self, request: pb.WatchIngestionRequest, context: Context
    ) -> AsyncIterator[pb.IngestionEvent]:
        project = await self.reachable_project(request.project_id)
        updates = self._events(project, context, until_idle=request.until_idle)
        guarded = self.streams.guarded(updates, lambda error: pb.IngestionEvent(error=error))
        async with aclosing(guarded):
            async for event in guarded:
                yield event

    async def _events(
        self, project: Project, context: Context, *, until_idle: bool
    ) -> AsyncGenerator[pb.IngestionEvent, None]:
        database, signal = self.services.database, self.services.events
        async with aclosing(watch.watch(database, signal, project.id)) as updates:
            async for update in updates:
                for event in await self._changes((project, update), context):
                    yield event
                progress = pb.IngestionProgress(
                    **{status.value: count for status, count in update.counts.items()},
                    reindexing=update.reindexing,
                    syncing_sources=update.syncing_sources,
                )
                yield pb.IngestionEvent(progress=progress)
                if until_idle and update.idle:
                    yield pb.IngestionEvent(done=progress)
                    return

    @reads
    def _changes(self, news: tuple[Project, watch.Update], call: Call) -> list[pb.IngestionEvent]:
        (project, update), session = news, call.session
        events = []
        for start in range(0, len(update.document_ids), _DOCUMENTS_AT_ONCE):
            ids = update.document_ids[start : start + _DOCUMENTS_AT_ONCE]
            rows = session.exec(select(Document).where(col(Document.id).in_(ids))).all()
            present = documents.as_messages(self.services, session, project, rows)
            deleted = sorted(set(ids).difference(row.id for row in rows))
            events += [pb.IngestionEvent(document=document) for document in present]
            events += [pb.IngestionEvent(deleted_document_id=id) for id in deleted]
        for source_id in update.source_ids:
            if source := session.get(Source, source_id):
                events.append(pb.IngestionEvent(source=sources.as_message(session, source)))
            else:
                events.append(pb.IngestionEvent(deleted_source_id=source_id))
        return events
