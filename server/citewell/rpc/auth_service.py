"""AuthService."""

import asyncio

from google.protobuf.empty_pb2 import Empty
from sqlmodel import Session

from citewell.accounts import members, sessions
from citewell.errors import UnauthenticatedError
from citewell.rpc.calls import Call, Context, Servicer, address, reads, writes
from citewell.rpc.messages import timestamp
from citewell.store import tables
from citewell.v1 import auth_service_pb2 as pb
from citewell.v1.auth_service_pb2_grpc import AuthServiceServicer


class AuthService(Servicer, AuthServiceServicer):
    # Sign-up and login hash a password, which is too slow to do while holding the write lock.

    async def SignUp(self, request: pb.SignUpRequest, context: Context) -> pb.Session:
        return await asyncio.to_thread(self._sign_up, request)

    async def LogIn(self, request: pb.LogInRequest, context: Context) -> pb.Session:
        email = members.normalized_email(request.email)
        self.services.rate_limits.count_login(email, address(context))
        return await asyncio.to_thread(self._log_in, email, request.password)

    async def RefreshSession(
        self, request: pb.RefreshSessionRequest, context: Context
    ) -> pb.Session:
        return await asyncio.to_thread(self._refresh, request.refresh_token)

    @writes
    def LogOut(self, request: pb.LogOutRequest, call: Call) -> Empty:
        self.services.sessions.end(call.session, call.member)
        return Empty()

    @reads
    def GetCurrentMember(self, request: pb.GetCurrentMemberRequest, call: Call) -> pb.Member:
        return _member(call.session, call.member.member)

    def _sign_up(self, request: pb.SignUpRequest) -> pb.Session:
        with self.services.database.read() as session:
            self.services.signups.admit(session, request.setup_token)
        applicant = members.Applicant.checked(
            request.email, request.password, request.organization_name
        )
        with self.services.database.write() as session:
            member = self.services.signups.register(session, applicant, request.setup_token)
            return _session(session, self.services.sessions.start(session, member))

    def _log_in(self, email: str, password: str) -> pb.Session:
        with self.services.database.read() as session:
            claimed = members.find_by_email(session, email)
        member = members.verify_password(claimed, password)
        with self.services.database.write() as session:
            return _session(session, self.services.sessions.start(session, member))

    def _refresh(self, refresh_token: str) -> pb.Session:
        with self.services.database.write() as session:
            if tokens := self.services.sessions.refresh(session, refresh_token):
                return _session(session, tokens)
        raise UnauthenticatedError(
            "This refresh token was used before, so its session has been ended. Log in again."
        )


def _session(session: Session, tokens: sessions.Tokens) -> pb.Session:
    return pb.Session(
        access_token=tokens.access_token,
        refresh_token=tokens.refresh_token,
        expires_in=int(sessions.ACCESS_LIFETIME.total_seconds()),
        member=_member(session, tokens.member),
    )


def _member(session: Session, member: tables.Member) -> pb.Member:
    return pb.Member(
        id=member.id,
        email=member.email,
        organization_id=member.organization_id,
        organization_name=session.get_one(tables.Organization, member.organization_id).name,
        instance_owner=member.instance_owner,
        create_time=timestamp(member.created_at),
    )
