"""The composition root: where the parts that calls and jobs use are made and joined."""

import hmac
import secrets
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from functools import partial

from citewell.accounts.counters import Counters, LocalCounters, SharedCounters
from citewell.accounts.identities import Identities
from citewell.accounts.model_health import ModelHealth
from citewell.accounts.model_preparer import ModelPreparer
from citewell.accounts.project_models import ProjectModels
from citewell.accounts.projects import Projects
from citewell.accounts.providers import Providers
from citewell.accounts.rate_limits import RateLimits
from citewell.accounts.receipts import Receipts
from citewell.accounts.sessions import Sessions
from citewell.accounts.signups import Signups
from citewell.accounts.single_sign_on import SignInClient, SignInProvider, SingleSignOn
from citewell.answer.cache import AnswerCache
from citewell.answer.compose import Composer
from citewell.answer.curated.finder import CuratedFinder
from citewell.answer.curated.wordings import WordingIndexes
from citewell.answer.pipeline import Pipeline
from citewell.answer.quoter import Quoter
from citewell.answer.retrieval.attachments import AttachmentSearch
from citewell.answer.retrieval.retrieve import Retriever
from citewell.answer.retrieval.sections import SectionLoader
from citewell.answer.rewrite import Rewriter
from citewell.answer.search import Searcher
from citewell.chat.admission import Admission
from citewell.chat.context import ContextLoader
from citewell.chat.provider_tester import ProviderTester
from citewell.chat.resumption import ResumableReplies
from citewell.chat.runner import ChatRunner
from citewell.checks.runner import CheckRunner
from citewell.conversations.erasure import VisitorEraser
from citewell.conversations.removal import ConversationRemover
from citewell.crypto.working_copies import MemoryWorkingCopyStore, WorkingCopies
from citewell.curated import origins
from citewell.curated.editing import CuratedEditor
from citewell.embeds.vault import Vault
from citewell.errors import InvalidArgumentError, ModelUnavailableError, StartupError
from citewell.gaps import published
from citewell.gaps.answers import GapAnswers
from citewell.gaps.grouper import GapGrouper
from citewell.handoffs.confirmation import ConfirmationMailer
from citewell.handoffs.recipients import Recipients
from citewell.ingest.deletion import BatchDeleter
from citewell.ingest.documents import Documents, blob_names
from citewell.ingest.editing import Editor
from citewell.ingest.sync.runs import SyncQueue
from citewell.ingest.sync.sources import Sources
from citewell.models.base import Reporter
from citewell.models.defaults import ENGLISH
from citewell.models.library import ModelLibrary
from citewell.models.local.loader import LocalModel
from citewell.notices.finder import NoticeFinder
from citewell.outbound.addresses import AddressGuard
from citewell.review.job import ReviewUpdater
from citewell.sandbox.bubblewrap import Bubblewrap
from citewell.sandbox.protocol import Sandbox
from citewell.search.catalog import Catalog
from citewell.search.postgres_index import PostgresBackend
from citewell.search.sqlite_index import SqliteBackend
from citewell.settings import NO_CHAT_MODEL, Provider, Settings
from citewell.skills.calls.executor import SkillExecutor
from citewell.skills.calls.resumption import CallResumer
from citewell.skills.environment import SkillEnvironment
from citewell.skills.knowledge.search import KnowledgeSearch
from citewell.skills.picture_cache import PictureCache
from citewell.skills.previews import Previews
from citewell.skills.runs.slots import RunSlots
from citewell.skills.toolbox import Toolbox
from citewell.store.copies import separate_from_original
from citewell.store.database import Database
from citewell.store.events import Events
from citewell.store.schema import migrate
from citewell.store.secret_check import require_secret
from citewell.store.stores import Stores
from citewell.visitor_search.finder import SectionFinder
from citewell.visitor_search.misses import MissRecorder
from citewell.webhooks.deliveries import WebhookSender
from citewell.webhooks.endpoints import Webhooks


@dataclass(frozen=True)
class Services:
    settings: Settings
    stores: Stores
    database: Database
    events: Events
    catalog: Catalog
    signups: Signups
    single_sign_on: SingleSignOn
    sessions: Sessions
    identities: Identities
    receipts: Receipts
    counters: Counters
    rate_limits: RateLimits
    providers: Providers
    models: ProjectModels
    preparer: ModelPreparer
    provider_tester: ProviderTester
    projects: Projects
    documents: Documents
    editor: Editor
    sources: Sources
    sync_runs: SyncQueue
    deleter: BatchDeleter
    curated_finder: CuratedFinder
    curated_editor: CuratedEditor
    pipeline: Pipeline
    vault: Vault
    copies: WorkingCopies
    guard: AddressGuard
    sandbox: Sandbox
    toolbox: Toolbox
    executor: SkillExecutor
    run_slots: RunSlots
    previews: Previews
    call_resumer: CallResumer
    admission: Admission
    chat: ChatRunner
    resumable: ResumableReplies
    remover: ConversationRemover
    eraser: VisitorEraser
    section_finder: SectionFinder
    miss_recorder: MissRecorder
    gap_grouper: GapGrouper
    gap_answers: GapAnswers
    check_runner: CheckRunner
    review_updater: ReviewUpdater
    webhooks: Webhooks
    webhook_sender: WebhookSender
    recipients: Recipients
    confirmation_mailer: ConfirmationMailer
    notice_finder: NoticeFinder


@contextmanager
def open_services(settings: Settings, stores: Stores, report: Reporter) -> Iterator[Services]:
    """Migrates the database, loads the default models, and yields the services."""
    migrate(stores.database)
    require_secret(stores)
    separate_from_original(stores, blob_names)
    with stores.database.maintained(), open_models(settings, stores, report) as models:
        _load_default_models(settings, stores.database, models.providers, models.library)
        services = _joined(settings, stores, models)
        with services.preparer.running():
            yield services


@contextmanager
def open_models(settings: Settings, stores: Stores, report: Reporter) -> Iterator[ProjectModels]:
    with closing(ModelLibrary(settings.model_cache_dir, settings.model_runtime, report)) as library:
        providers = Providers(settings, stores.cipher)
        yield ProjectModels(stores.database, providers, library, ModelHealth(stores.database))


def catalog_of(stores: Stores) -> Catalog:
    if stores.settings.database_url:
        return Catalog(PostgresBackend(stores.database))
    return Catalog(SqliteBackend(stores.database, stores.folder.vectors))


def _joined(settings: Settings, stores: Stores, models: ProjectModels) -> Services:
    database, cipher, catalog = stores.database, stores.cipher, catalog_of(stores)
    events, counters = Events(database), _counters(stores)
    projects = Projects(settings, models.providers, events)
    documents = Documents(database, stores.blobs, catalog, events)
    editor = Editor(stores.blobs, catalog, documents)
    runs = SyncQueue(events)
    guard = AddressGuard(settings.allow_private_networks)
    preparer = ModelPreparer(
        database, projects, models.library, with_optional=settings.prepare_optional_models
    )
    # Whatever a visitor sets off gets these, which start no download and no export.
    prepared = replace(models, library=models.library.prepared_only())
    retriever, sections = (
        Retriever(database, catalog, prepared, settings.public_url),
        SectionLoader(database),
    )
    wordings = WordingIndexes(database, prepared.library)
    searcher = Searcher(retriever, AttachmentSearch(database, prepared), prepared)
    curated = CuratedFinder(database, wordings, settings.public_url, searcher.has_other_answer)
    pipeline = Pipeline(
        curated,
        AnswerCache(database, prepared, settings.public_url),
        Rewriter(prepared),
        searcher,
        sections,
        Composer(prepared),
        Quoter(sections),
    )
    signups = Signups(
        _setup_token(stores), open_signup=settings.open_signup, is_production=settings.is_production
    )
    webhooks = Webhooks(guard, cipher)
    vault, copies = Vault(stores.secret_key("embeds")), _working_copies(stores)
    picture_cache, sandbox = PictureCache(stores.blobs, guard), Bubblewrap(settings)
    toolbox = Toolbox(SkillEnvironment(settings, guard, sandbox, picture_cache), cipher)
    executor = SkillExecutor(database, vault)
    knowledge = KnowledgeSearch(database, picture_cache, settings)
    remover = ConversationRemover(copies)
    return Services(
        settings=settings,
        stores=stores,
        database=database,
        events=events,
        catalog=catalog,
        signups=signups,
        single_sign_on=SingleSignOn(settings, cipher, signups, _connect_to_provider),
        sessions=Sessions(stores.signing_secret),
        identities=Identities(cipher),
        receipts=Receipts(cipher),
        counters=counters,
        rate_limits=RateLimits(settings.rate_limit_per_address, counters),
        providers=models.providers,
        models=models,
        preparer=preparer,
        provider_tester=ProviderTester(models, projects, toolbox),
        projects=projects,
        documents=documents,
        editor=editor,
        sources=Sources(runs, guard, cipher),
        sync_runs=runs,
        deleter=BatchDeleter(database, documents, runs, copies.forget_project),
        curated_finder=curated,
        curated_editor=CuratedEditor(editor),
        pipeline=pipeline,
        vault=vault,
        copies=copies,
        guard=guard,
        sandbox=sandbox,
        toolbox=toolbox,
        executor=executor,
        run_slots=RunSlots(sandbox.capacity),
        previews=Previews(projects, toolbox, vault, settings.preview_origin),
        call_resumer=CallResumer(database, projects, vault, toolbox, executor),
        admission=Admission(database, projects, ContextLoader(database, vault, copies), toolbox),
        chat=ChatRunner(database, pipeline, vault, copies, knowledge, executor),
        resumable=ResumableReplies(database, copies),
        remover=remover,
        eraser=VisitorEraser(database, remover, partial(published.retract, editor), origins.erase),
        section_finder=SectionFinder(catalog, settings.public_url),
        miss_recorder=MissRecorder(database, counters, projects, remover),
        gap_grouper=GapGrouper(database, prepared.library, preparer.is_expected),
        gap_answers=GapAnswers(models, pipeline, editor),
        check_runner=CheckRunner(database, projects, pipeline),
        review_updater=ReviewUpdater(database, prepared.library, preparer, wordings),
        webhooks=webhooks,
        webhook_sender=WebhookSender(database, webhooks),
        recipients=Recipients(settings, counters),
        confirmation_mailer=ConfirmationMailer(settings, database, stores.cipher_for("recipients")),
        notice_finder=NoticeFinder(projects, preparer),
    )


def _setup_token(stores: Stores) -> str:
    """Servers that share a database must agree on it. One alone makes a new one each start."""
    if not stores.settings.database_url:
        return secrets.token_urlsafe(24)
    subject = f"setup {stores.instance_id}".encode()
    return hmac.new(stores.signing_secret.encode(), subject, "sha256").hexdigest()


def _counters(stores: Stores) -> Counters:
    url = stores.settings.redis_url.get_secret_value()
    return SharedCounters(url, stores.instance_id) if url else LocalCounters()


def _working_copies(stores: Stores) -> WorkingCopies:
    if url := stores.settings.redis_url.get_secret_value():
        from citewell.crypto.valkey_store import ValkeyWorkingCopyStore

        key = stores.secret_key(f"working copies {stores.instance_id}")
        return WorkingCopies(key, ValkeyWorkingCopyStore(url, stores.instance_id))
    return WorkingCopies(secrets.token_bytes(32), MemoryWorkingCopyStore())


def _connect_to_provider(provider: SignInProvider, redirect_url: str) -> SignInClient:
    from citewell.accounts.oidc import Oidc

    return Oidc(provider, redirect_url)


def _load_default_models(
    settings: Settings, database: Database, providers: Providers, models: ModelLibrary
) -> None:
    """Loads them now, so that a wrong name or failed download stops the start, not a question."""
    try:
        with database.read() as session:
            provider, name = providers.checked_choice(
                session, "embedding", settings.default_embedding_provider, ""
            )
            if provider is Provider.LOCAL:
                models.forget_attempts(LocalModel("embedder", name))
                models.embedder(providers.endpoint(session, provider), name)
            if settings.default_chat_provider != NO_CHAT_MODEL:
                provider, name = providers.checked_choice(
                    session, "chat", settings.default_chat_provider, ""
                )
                models.chat_model(providers.endpoint(session, provider), name)
        if settings.rerank_enabled:
            name = settings.rerank_model or ENGLISH.reranker
            models.forget_attempts(LocalModel("reranker", name))
            models.reranker(name)
    except InvalidArgumentError as error:
        raise StartupError(f"The default {error}") from None
    except ModelUnavailableError as error:
        raise StartupError(str(error)) from None
