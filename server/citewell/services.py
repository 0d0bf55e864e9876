"""The composition root: the only place where Citewell's parts are made and joined."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial

from citewell.accounts.identities import Identities
from citewell.accounts.project_models import ProjectModels
from citewell.accounts.projects import Projects
from citewell.accounts.providers import Providers
from citewell.accounts.rate_limits import RateLimits
from citewell.accounts.receipts import Receipts
from citewell.accounts.sessions import Sessions
from citewell.accounts.signups import Signups
from citewell.accounts.single_sign_on import Client, SignInProvider, SingleSignOn
from citewell.answer.cache import AnswerCache
from citewell.answer.chat import Chat
from citewell.answer.compose import Composer
from citewell.answer.pipeline import Pipeline
from citewell.answer.rerank import Reranking
from citewell.answer.retrieve import Retriever
from citewell.answer.rewrite import Rewriter
from citewell.background import repeating
from citewell.errors import InvalidArgumentError, ModelUnavailableError, StartupError
from citewell.ingest.calibration import Calibrator
from citewell.ingest.contexts import Contexts
from citewell.ingest.documents import Documents
from citewell.ingest.editing import Editor
from citewell.ingest.indexer import Indexer
from citewell.ingest.model_choice import ModelChoice
from citewell.ingest.preparation import Preparation
from citewell.ingest.rebuild import RebuildJob
from citewell.ingest.sync.job import SyncJob
from citewell.ingest.sync.ledger import Books
from citewell.ingest.sync.runs import Runs
from citewell.ingest.sync.scheduler import Scheduler
from citewell.ingest.sync.sources import Sources
from citewell.ingest.waiting import WaitingJob
from citewell.insights.answering import Answering
from citewell.insights.closing import Closing
from citewell.insights.deliveries import Courier
from citewell.insights.grouping import Grouping
from citewell.insights.webhooks import Webhooks
from citewell.models.defaults import ENGLISH
from citewell.models.library import ModelLibrary
from citewell.outbound.addresses import AddressGuard
from citewell.provider import Provider
from citewell.search.catalog import Catalog
from citewell.search.sqlite_index import SqliteBackend
from citewell.settings import NO_CHAT_MODEL, Settings
from citewell.store.blobs import Blobs
from citewell.store.data_folder import DataFolder
from citewell.store.database import Database
from citewell.store.events import Events

Reporter = Callable[[str], AbstractContextManager[None]]


@dataclass(frozen=True)
class Services:
    settings: Settings
    database: Database
    events: Events
    signups: Signups
    single_sign_on: SingleSignOn
    sessions: Sessions
    identities: Identities
    receipts: Receipts
    rate_limits: RateLimits
    providers: Providers
    models: ProjectModels
    projects: Projects
    documents: Documents
    editor: Editor
    sources: Sources
    pipeline: Pipeline
    chat: Chat
    grouping: Grouping
    answering: Answering
    webhooks: Webhooks
    courier: Courier


@contextmanager
def open_services(settings: Settings, folder: DataFolder, report: Reporter) -> Iterator[Services]:
    """Inside the block the default models are loaded, and the background jobs run."""
    database = Database(folder.database)
    library = ModelLibrary(settings.model_cache_dir, settings.model_runtime, report)
    with closing(database), closing(library):
        database.migrate()
        providers = Providers(settings, folder.cipher())
        _load_default_models(settings, database, providers, library)
        services, indexer = _joined(settings, folder, ProjectModels(database, providers, library))
        with indexer.running(), _scheduler(services).running(), _insight_jobs(services):
            yield services


def _joined(
    settings: Settings, folder: DataFolder, models: ProjectModels
) -> tuple[Services, Indexer]:
    database, events, blobs = models.database, Events(), Blobs(folder.files)
    projects = Projects(settings, models.providers, events)
    catalog = Catalog(SqliteBackend(database, folder.vectors))
    documents = Documents(database, blobs, catalog, events)
    editor = Editor(blobs, catalog, documents)
    guard = AddressGuard(settings.allow_private_networks)

    preparation = Preparation(database, blobs, Contexts(database, projects, models))
    model_choice = ModelChoice(database, projects, models)
    waiting = WaitingJob(database, catalog, documents, editor, models, preparation, model_choice)
    rebuild = RebuildJob(database, events, catalog, documents, models, preparation)
    calibrator = Calibrator(database, catalog, projects, models)
    pipeline = Pipeline(
        AnswerCache(database, models, settings.public_url),
        Rewriter(models),
        Retriever(database, catalog, models, settings.public_url),
        Reranking(models),
        Composer(models),
    )
    signing_secret = settings.jwt_secret.get_secret_value() if settings.jwt_secret else ""
    signups, webhooks = Signups(open_signup=settings.open_signup), Webhooks(guard, folder.cipher())
    services = Services(
        settings=settings,
        database=database,
        events=events,
        signups=signups,
        single_sign_on=SingleSignOn(settings, folder.cipher(), signups, _connect_to_provider),
        sessions=Sessions(signing_secret or folder.secret("signing")),
        identities=Identities(folder.cipher()),
        receipts=Receipts(folder.cipher()),
        rate_limits=RateLimits(settings.rate_limit_per_address),
        providers=models.providers,
        models=models,
        projects=projects,
        documents=documents,
        editor=editor,
        sources=Sources(documents, Runs(events), guard, folder.cipher()),
        pipeline=pipeline,
        chat=Chat(database, projects, pipeline),
        grouping=Grouping(database, models.library),
        answering=Answering(models, pipeline, editor),
        webhooks=webhooks,
        courier=Courier(database, webhooks),
    )
    return services, Indexer(database, events, catalog, documents, waiting, rebuild, calibrator)


def _scheduler(services: Services) -> Scheduler:
    books = Books(services.database, services.editor, services.sources.runs)
    new_job = partial(SyncJob, services.settings, services.sources, books)
    return Scheduler(services.database, services.sources.runs, new_job)


@contextmanager
def _insight_jobs(services: Services) -> Iterator[None]:
    closing_gaps = Closing(services.database, services.projects, services.pipeline)
    with (
        repeating("Grouping gaps", services.grouping.step),
        repeating("Closing gaps", closing_gaps.step),
        repeating("Delivering webhooks", services.courier.step),
        repeating("Pruning deliveries", services.courier.prune),
    ):
        yield


def _connect_to_provider(provider: SignInProvider, redirect_url: str) -> Client:
    from citewell.accounts.oidc import Oidc

    return Oidc(provider, redirect_url)


def _load_default_models(
    settings: Settings, database: Database, providers: Providers, models: ModelLibrary
) -> None:
    """So that a wrong name or a failed download stops the start, and not a visitor's question."""
    try:
        with database.read() as session:
            provider, name = providers.checked_choice(
                session, "embedding", settings.default_embedding_provider, ""
            )
            if provider is Provider.LOCAL:
                models.embedder(providers.endpoint(session, provider), name)
            if settings.default_chat_provider != NO_CHAT_MODEL:
                provider, name = providers.checked_choice(
                    session, "chat", settings.default_chat_provider, ""
                )
                models.chat_model(providers.endpoint(session, provider), name)
        if settings.rerank_enabled:
            models.reranker(settings.rerank_model or ENGLISH.reranker)
    except InvalidArgumentError as error:
        raise StartupError(f"The default {error}") from None
    except ModelUnavailableError as error:
        raise StartupError(str(error)) from None
