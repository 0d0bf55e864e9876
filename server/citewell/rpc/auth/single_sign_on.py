"""AuthService's methods on signing in through a provider."""

import asyncio
from dataclasses import dataclass

from google.api.httpbody_pb2 import HttpBody

from citewell.accounts.sessions import Sessions
from citewell.accounts.signups import SignupDetails, Signups
from citewell.accounts.single_sign_on import SignInState, SingleSignOn
from citewell.errors import CitewellError, UnauthenticatedError
from citewell.rpc import messages
from citewell.rpc.auth.cookies import Cookies, Header, check_same_origin
from citewell.rpc.calls import Call, Context, Servicer, current_member, reads, redirect, writes
from citewell.settings import Settings
from citewell.v1 import auth_service_pb2 as pb
from citewell.v1.member_pb2 import Member


@dataclass
class SingleSignOnMethods(Servicer):
    sessions: Sessions
    settings: Settings
    signups: Signups
    single_sign_on: SingleSignOn

    @reads
    def GetSignInOptions(self, request: pb.GetSignInOptionsRequest, call: Call) -> pb.SignInOptions:
        providers = self.single_sign_on.providers.values()
        return pb.SignInOptions(
            providers=(pb.SignInProvider(id=one.id, name=one.name) for one in providers),
            needs_setup=self.signups.needs_setup(call.session),
            open_signup=self.signups.is_open,
            public_url=self.settings.public_url,
        )

    async def BeginSignIn(
        self, request: pb.BeginSignInRequest, context: Context
    ) -> pb.SignInRedirect:
        check_same_origin(context)
        application = SignupDetails(
            request.setup_token[:200],
            request.invitation_token[:200],
            request.organization_name[:200],
        )
        url, cookie = await self._begin(request.provider_id, application)
        await context.send_initial_metadata((cookie,))
        return pb.SignInRedirect(url=url)

    async def RedirectToSignIn(
        self, request: pb.RedirectToSignInRequest, context: Context
    ) -> HttpBody:
        return await redirect(context, *await self._begin(request.provider_id, SignupDetails()))

    async def BeginProviderLink(
        self, request: pb.BeginProviderLinkRequest, context: Context
    ) -> pb.SignInRedirect:
        login_id = current_member().login_session_id
        url, cookie = await self._begin(request.provider_id, SignupDetails(), login_id)
        await context.send_initial_metadata((cookie,))
        return pb.SignInRedirect(url=url)

    @writes
    def UnlinkProvider(self, request: pb.UnlinkProviderRequest, call: Call) -> Member:
        self.single_sign_on.unlink(call.session, call.member.member, request.provider_id)
        return messages.member(call.session, call.member.member)

    async def FinishSignIn(self, request: pb.FinishSignInRequest, context: Context) -> HttpBody:
        cookies, page = Cookies(self.settings.public_url), "login"
        try:
            trip = self.single_sign_on.resume(
                cookies.trip.read(context), request.provider_id, request.state
            )
            page = "account" if trip.linking_login_id else page
            if request.error or not request.code:
                cause = request.error[:100].replace("_", " ") or "it sent no code"
                raise UnauthenticatedError(f"The provider did not sign you in: {cause}.")
            refresh_token = await asyncio.to_thread(self._finish, trip, request.code)
        except CitewellError as error:
            notice = cookies.notice.set(str(error))
            return await redirect(context, f"/dashboard/{page}", cookies.trip.clear(), notice)
        if trip.linking_login_id:
            return await redirect(context, "/dashboard/account", cookies.trip.clear())
        signed_in = cookies.session.set(refresh_token)
        return await redirect(context, "/dashboard/", cookies.trip.clear(), signed_in)

    async def _begin(
        self, provider_id: str, application: SignupDetails, linking_login_id: str = ""
    ) -> tuple[str, Header]:
        url, sealed_trip = await asyncio.to_thread(
            self.single_sign_on.begin, provider_id, application, linking_login_id
        )
        return url, Cookies(self.settings.public_url).trip.set(sealed_trip)

    def _finish(self, trip: SignInState, code: str) -> str:
        """Returns a new session's refresh token, or "" if a signed-in member is only linking."""
        person = self.single_sign_on.identify(trip, code)
        with self.database.write() as session:
            member = self.single_sign_on.member_for(session, trip, person)
            if trip.linking_login_id:
                return ""
            return self.sessions.start(session, member, "cookie").refresh_token
