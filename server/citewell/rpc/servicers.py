"""Gives each group of methods the parts that it uses, and joins the groups into one servicer."""

from functools import partial
from types import SimpleNamespace
from typing import Any

from citewell.app.services import Services
from citewell.rpc.admin.analytics import AnalyticsMethods
from citewell.rpc.admin.check_runs import CheckRunMethods
from citewell.rpc.admin.checks import CheckMethods
from citewell.rpc.admin.conversations import ConversationMethods
from citewell.rpc.admin.curated_answers import CuratedAnswerMethods
from citewell.rpc.admin.gaps import GapMethods
from citewell.rpc.admin.handoffs import InboxMethods
from citewell.rpc.admin.keys import KeyMethods
from citewell.rpc.admin.mcp_tools import McpDiscoveryMethods
from citewell.rpc.admin.members import MemberMethods
from citewell.rpc.admin.notices import NoticeMethods
from citewell.rpc.admin.openapi import OpenApiMethods
from citewell.rpc.admin.previews import PreviewUsageMethods
from citewell.rpc.admin.projects import ProjectMethods
from citewell.rpc.admin.providers import ProviderMethods
from citewell.rpc.admin.recipients import RecipientMethods
from citewell.rpc.admin.review import ReviewMethods
from citewell.rpc.admin.skills import SkillMethods
from citewell.rpc.admin.summaries import SummaryMethods
from citewell.rpc.admin.webhooks import WebhookMethods
from citewell.rpc.auth.recipients import RecipientLinkMethods
from citewell.rpc.auth.sessions import SessionMethods
from citewell.rpc.auth.single_sign_on import SingleSignOnMethods
from citewell.rpc.calls import Callers, Servicer
from citewell.rpc.chat.handoffs import HandoffMethods
from citewell.rpc.chat.questions import QuestionMethods
from citewell.rpc.chat.resumption import ResumptionMethods
from citewell.rpc.chat.search import VisitorSearchMethods
from citewell.rpc.chat.visitors import VisitorMethods
from citewell.rpc.chat.widget import PublicWidgetMethods, WidgetMethods
from citewell.rpc.chat.widget_configs import WidgetConfigs
from citewell.rpc.embeds.previews import PreviewMethods
from citewell.rpc.embeds.reading import ReadingMethods
from citewell.rpc.embeds.runs import RunMethods
from citewell.rpc.embeds.shares import ManagedShareMethods, ShareMethods
from citewell.rpc.embeds.watch import EmbedWatchMethods
from citewell.rpc.embeds.writing import WritingMethods
from citewell.rpc.ingest.documents import DocumentMethods
from citewell.rpc.ingest.search import SearchMethods
from citewell.rpc.ingest.sources import SourceMethods
from citewell.rpc.ingest.tags import TagMethods
from citewell.rpc.ingest.watch import IngestionWatchMethods
from citewell.rpc.protocols.mcp_methods import McpMethods
from citewell.rpc.protocols.mcp_tools import McpTools
from citewell.rpc.protocols.openai_methods import OpenAiMethods
from citewell.rpc.protocols.relaying import Relay
from citewell.rpc.streams import Streams


def method_groups(s: Services, replies: Streams, watches: Streams) -> list[Servicer]:
    db = s.database
    callers = Callers(s.identities, s.counters, s.projects)
    widget_configs = WidgetConfigs(s.projects, s.toolbox, s.sandbox)
    relay = Relay(callers, s.admission, s.chat)
    mcp_tools = partial(McpTools, db, s.projects, s.pipeline, s.rate_limits, relay)
    return [
        AnalyticsMethods(db, s.projects),
        CheckRunMethods(db, s.check_runner, replies),
        CheckMethods(db, s.check_runner, s.projects, s.receipts),
        ConversationMethods(db, s.eraser, s.remover, replies),
        CuratedAnswerMethods(db, s.curated_editor, s.curated_finder, s.projects, s.receipts),
        GapMethods(db, s.gap_answers, s.gap_grouper, s.projects),
        InboxMethods(db, s.projects, s.settings),
        KeyMethods(db, s.receipts, s.settings),
        McpDiscoveryMethods(db, s.toolbox),
        MemberMethods(db, s.receipts, s.settings),
        NoticeMethods(db, s.notice_finder),
        OpenApiMethods(db, s.guard),
        PreviewUsageMethods(db),
        ProjectMethods(db, s.deleter, s.projects, s.receipts, s.recipients, s.settings),
        ProviderMethods(db, s.preparer, s.projects, s.provider_tester, s.providers),
        RecipientMethods(db, s.projects, s.recipients),
        ReviewMethods(db, s.gap_grouper, s.review_updater),
        SkillMethods(db, s.guard, s.projects, s.receipts, s.toolbox),
        SummaryMethods(db, s.recipients),
        WebhookMethods(db, s.webhook_sender, s.receipts, s.webhooks),
        RecipientLinkMethods(db, s.confirmation_mailer),
        SessionMethods(db, s.rate_limits, s.sessions, s.settings, s.signups),
        SingleSignOnMethods(db, s.sessions, s.settings, s.signups, s.single_sign_on),
        HandoffMethods(db, callers, s.projects, s.rate_limits, s.receipts),
        QuestionMethods(db, s.admission, callers, s.chat, s.documents, s.resumable, replies),
        ResumptionMethods(db, callers, s.resumable, replies),
        VisitorMethods(db, callers, s.projects, s.remover),
        VisitorSearchMethods(db, callers, s.miss_recorder, s.projects, s.section_finder),
        WidgetMethods(db, s.identities, s.receipts, widget_configs),
        PublicWidgetMethods(db, widget_configs),
        PreviewMethods(db, callers, s.previews),
        ReadingMethods(db, callers, s.vault),
        RunMethods(
            db,
            callers,
            s.projects,
            s.rate_limits,
            s.run_slots,
            s.sandbox,
            watches,
            s.toolbox,
            s.vault,
        ),
        ManagedShareMethods(db),
        ShareMethods(db, callers, s.projects, s.receipts, widget_configs),
        EmbedWatchMethods(db, callers, s.executor, s.call_resumer, watches),
        WritingMethods(db, callers, s.projects, s.vault),
        DocumentMethods(db, s.documents, s.editor, s.projects, s.receipts),
        SearchMethods(db, s.pipeline, s.projects),
        SourceMethods(db, s.deleter, s.editor, s.receipts, s.sources, s.sync_runs),
        TagMethods(db, s.projects, s.receipts),
        IngestionWatchMethods(db, s.projects, watches),
        McpMethods(db, mcp_tools, replies),
        OpenAiMethods(db, s.chat, relay, replies),
    ]


def joined(groups: list[Servicer]) -> Any:
    """Returns an object with every group's methods. A method that none has stops the start."""
    methods = [(name, getattr(it, name)) for it in groups for name in dir(it) if name[0].isupper()]
    if len(dict(methods)) < len(methods):  # All services share this object.
        raise TypeError("Two groups define a method of the same name. Rename one in its proto.")
    return SimpleNamespace(**dict(methods))
