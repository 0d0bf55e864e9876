"""Every background job, joined to the services that it uses and to a queue."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from citewell.app.housekeeping import Housekeeping
from citewell.app.services import Services
from citewell.conversations.retention import RetentionEnforcer
from citewell.gaps.closer import GapCloser
from citewell.handoffs.mailer import HandoffMailer
from citewell.ingest.calibration import Calibrator
from citewell.ingest.contexts import ContextWriter
from citewell.ingest.indexer import Indexer
from citewell.ingest.model_choice import ModelSelector
from citewell.ingest.originals import FileDeletionJob
from citewell.ingest.pending import IndexPendingDocuments
from citewell.ingest.preparation import DocumentPreparer
from citewell.ingest.rebuild import RebuildJob
from citewell.ingest.rereading import RereadJob
from citewell.ingest.staging import ChunkStager
from citewell.ingest.sweeping import ChunkSweeper
from citewell.ingest.sync.job import SyncJob
from citewell.ingest.sync.recorder import RecorderServices
from citewell.ingest.sync.scheduler import SyncScheduler
from citewell.jobs.dispatch import dispatching
from citewell.jobs.job import Job, Queue
from citewell.jobs.local_queue import LocalQueue
from citewell.jobs.runner import JobRunner
from citewell.summaries.sender import SummarySender


@contextmanager
def running_jobs(services: Services) -> Iterator[None]:
    stopping = threading.Event()
    runners = [JobRunner(job, stopping) for job in _jobs(services, stopping)]
    try:
        with dispatching(services.database, _queue(services, runners, stopping), runners, stopping):
            yield
    finally:
        if not services.settings.database_url:
            services.catalog.tidy()


def _jobs(services: Services, stopping: threading.Event) -> list[Job]:
    database, projects, runs = services.database, services.projects, services.sync_runs
    recording = RecorderServices(database, services.editor, runs)
    new_sync = partial(SyncJob, services.settings, services.sources, recording, stopping)
    return [
        *_indexing_jobs(services, stopping),
        Calibrator(database, services.catalog, projects, services.models).job(),
        *SyncScheduler(database, runs, new_sync).jobs(),
        services.deleter.job(),
        ChunkSweeper(database, services.catalog, stopping).job(),
        services.gap_grouper.job(),
        GapCloser(database, projects, services.pipeline).job(),
        services.check_runner.job(),
        services.review_updater.job(),
        services.webhook_sender.job(),
        HandoffMailer(services.settings, database, projects, services.recipients).job(),
        services.confirmation_mailer.job(),
        SummarySender(services.settings, database, projects).job(),
        RetentionEnforcer(database, projects, services.remover).job(),
        *services.call_resumer.jobs(),
        FileDeletionJob(database, services.stores.blobs).job(),
        Housekeeping(database, services.catalog, services.documents).job(),
    ]


def _indexing_jobs(services: Services, stopping: threading.Event) -> list[Job]:
    database, catalog, documents = services.database, services.catalog, services.documents
    projects, models = services.projects, services.models
    contexts = ContextWriter(database, projects, models)
    staging = ChunkStager(database, catalog, documents, stopping)
    preparation = DocumentPreparer(database, services.stores.blobs, contexts, staging, stopping)
    choice = ModelSelector(database, projects, models)
    indexer = Indexer(
        IndexPendingDocuments(
            database, catalog, documents, services.editor, models, preparation, choice
        ),
        RebuildJob(database, services.events, catalog, documents, models, preparation),
    )
    return [*indexer.jobs(), RereadJob(database, catalog, documents, models, preparation).job()]


def _queue(services: Services, runners: Sequence[JobRunner], stopping: threading.Event) -> Queue:
    if not services.settings.database_url:
        return LocalQueue(runners, stopping)
    from citewell.jobs.shared_queue import SharedQueue
    from citewell.store.postgres import PostgresDatabase

    assert isinstance(services.database, PostgresDatabase)
    return SharedQueue(services.database, runners)
