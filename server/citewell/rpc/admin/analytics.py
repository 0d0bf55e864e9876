"""AdminService's methods on analytics, usage and threshold previews."""

from dataclasses import dataclass
from typing import Any

from citewell.accounts import caps
from citewell.accounts.projects import Projects
from citewell.analytics import reports, threshold_preview
from citewell.errors import InvalidArgumentError
from citewell.rpc import fields
from citewell.rpc.calls import Call, Servicer, reads
from citewell.rpc.messages import enum, timestamp
from citewell.settings import Tunables
from citewell.store.tables import Document
from citewell.v1 import analytics_pb2 as pb


@dataclass
class AnalyticsMethods(Servicer):
    projects: Projects

    @reads
    def GetAnalytics(self, request: pb.GetAnalyticsRequest, call: Call) -> pb.Analytics:
        project = call.project(request.project_id)
        settings = self.projects.settings_of(project)
        window = reports.Window.checked(request.start_date, request.end_date, request.time_zone)
        report = reports.report(call.session, project.id, window)
        use = reports.document_use(call.session, project.id, settings.document_staleness_days)
        return pb.Analytics(
            total=_activity(report.total, settings),
            previous_total=_activity(report.previous, settings),
            periods=[_activity(period, settings) for period in report.periods],
            currency=settings.currency,
            document_count=use.ready_count,
            stale_document_count=use.stale_count,
            never_cited_document_count=use.never_cited_count,
            most_cited_documents=map(_cited, use.most_cited),
            never_cited_documents=map(_cited, use.never_cited),
        )

    @reads
    def GetUsage(self, request: pb.GetUsageRequest, call: Call) -> pb.Usage:
        session, project_id = call.session, call.project(request.project_id).id
        return pb.Usage(
            questions_today=caps.used(session, project_id, "daily", "question"),
            questions_this_month=caps.used(session, project_id, "monthly", "question"),
            tokens_today=caps.used(session, project_id, "daily", "token"),
            tokens_this_month=caps.used(session, project_id, "monthly", "token"),
            skill_calls_today=caps.used(session, project_id, "daily", "skill_call"),
            skill_calls_this_month=caps.used(session, project_id, "monthly", "skill_call"),
        )

    @reads
    def PreviewThreshold(
        self, request: pb.PreviewThresholdRequest, call: Call
    ) -> pb.ThresholdPreview:
        project = call.project(request.project_id)
        settings = self.projects.settings_of(project)
        if (threshold := fields.value_of(request, "confidence_threshold")) is None:
            threshold = settings.confidence_threshold
        if not 0 <= threshold <= 1:
            raise InvalidArgumentError("confidence_threshold must be from 0 to 1.")
        return pb.ThresholdPreview(
            questions=(
                pb.PreviewedQuestion(
                    conversation_id=one.reply.conversation_id,
                    message_id=one.reply.id,
                    question=one.question.text,
                    confidence=one.reply.confidence or 0,
                    passed=one.passed,
                    would_pass=one.passes(threshold),
                    passes_now=one.passes(settings.confidence_threshold),
                    decider=enum(pb.Decider, one.decider),
                )
                for one in threshold_preview.recent(call.session, project.id, settings)
            )
        )


def _activity(activity: reports.Activity, prices: Tunables) -> pb.Activity:
    figures: dict[str, Any] = activity.figures(prices)
    return pb.Activity(
        start_time=timestamp(activity.start), end_time=timestamp(activity.end), **figures
    )


def _cited(document: Document) -> pb.CitedDocument:
    return pb.CitedDocument(
        document_id=document.id, title=document.title, citation_count=document.citation_count
    )
