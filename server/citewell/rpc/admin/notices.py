"""AdminService's method on what needs attention."""

from dataclasses import dataclass

from citewell.accounts.callers import MemberCaller
from citewell.handoffs import inbox
from citewell.notices.finder import NoticeFinder
from citewell.rpc.calls import Call, Servicer, reads
from citewell.rpc.messages import enum, timestamp
from citewell.store.tables import MemberRole
from citewell.v1 import notice_pb2 as pb


@dataclass
class NoticeMethods(Servicer):
    notice_finder: NoticeFinder

    @reads
    def GetProjectStatus(self, request: pb.GetProjectStatusRequest, call: Call) -> pb.ProjectStatus:
        project, caller = call.project(request.project_id), call.caller
        is_owner = not isinstance(caller, MemberCaller) or caller.member.role is MemberRole.OWNER
        return pb.ProjectStatus(
            notices=(
                pb.Notice(
                    kind=enum(pb.NoticeKind, notice.kind),
                    subject=notice.subject,
                    title=notice.title,
                    detail=notice.detail,
                    end_time=timestamp(notice.ends_at),
                )
                for notice in self.notice_finder.find(call.session, project, with_webhooks=is_owner)
            ),
            open_handoff_count=inbox.count_open(call.session, project.id),
        )
