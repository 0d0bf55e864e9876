"""AdminService's methods on a member's subscription to the weekly summary."""

from dataclasses import dataclass

from citewell.handoffs import recipients
from citewell.handoffs.recipients import Recipients
from citewell.rpc.calls import Call, Servicer, reads, writes
from citewell.rpc.messages import enum
from citewell.store.tables import Project
from citewell.summaries import subscriptions
from citewell.v1 import notice_pb2 as pb
from citewell.v1.handoff_pb2 import MailStatus


@dataclass
class SummaryMethods(Servicer):
    recipients: Recipients

    @reads
    def GetSummarySubscription(
        self, request: pb.GetSummarySubscriptionRequest, call: Call
    ) -> pb.SummarySubscription:
        return _subscription(call, call.project(request.project_id))

    @writes
    def SubscribeToSummary(
        self, request: pb.SubscribeToSummaryRequest, call: Call
    ) -> pb.SummarySubscription:
        project = call.project(request.project_id)
        subscriptions.subscribe(call.session, self.recipients, project, call.member.member)
        return _subscription(call, project)

    @writes
    def UnsubscribeFromSummary(
        self, request: pb.UnsubscribeFromSummaryRequest, call: Call
    ) -> pb.SummarySubscription:
        project = call.project(request.project_id)
        subscriptions.unsubscribe(call.session, project, call.member.member)
        return _subscription(call, project)


def _subscription(call: Call, project: Project) -> pb.SummarySubscription:
    session, member = call.session, call.member.member
    row = subscriptions.of_member(session, project, member)
    confirmed = recipients.has_confirmed(session, member.organization_id, member.email)
    mail = row if confirmed else recipients.of_project(session, project.id).get(member.email)
    return pb.SummarySubscription(
        subscribed=row.wanted or subscriptions.is_mailed(session, row, member),
        email=member.email,
        confirmed=confirmed,
        mail_status=enum(MailStatus, mail.mail_status if mail else None),
        mail_error=mail.mail_error if mail else "",
    )
