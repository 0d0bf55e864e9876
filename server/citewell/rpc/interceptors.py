"""What happens around every call, outermost first: its outcome, load, credentials, limits."""

import asyncio
from abc import abstractmethod
from collections.abc import AsyncGenerator, AsyncIterator, Awaitable, Callable
from contextlib import AbstractAsyncContextManager, aclosing, asynccontextmanager
from functools import partial
from typing import Any

import grpc

from citewell.accounts import keys
from citewell.accounts.backlog import Backlog
from citewell.accounts.callers import Caller, KeyCaller, MemberCaller, is_manager
from citewell.accounts.rate_limits import RateLimits
from citewell.accounts.sessions import Sessions
from citewell.errors import (
    OverloadedError,
    PermissionDeniedError,
    UnauthenticatedError,
)
from citewell.jobs.threads import go_first
from citewell.rpc.calls import Context, address, current_caller, header
from citewell.rpc.contract import SHARE_CALLS, declared_access, may_be_large
from citewell.rpc.lookups import SharedLookups
from citewell.rpc.messages import enum
from citewell.rpc.observing import HEADERS, PROBES, observed
from citewell.rpc.requests import read
from citewell.rpc.status import call_status
from citewell.store.database import Database
from citewell.store.tables import Member
from citewell.telemetry import metrics
from citewell.v1 import access_pb2

# gRPC's own services. They describe the API and its health, and read no tenant's data.
_STANDARD_SERVICES = ("/grpc.health.", "/grpc.reflection.")
_QUESTIONS = ("/citewell.v1.ChatService/Chat", "/citewell.v1.ChatService/ChatEvents")
# Its tools count against the key. A client sends several other messages around each.
_MCP = "/citewell.v1.ProtocolService/CallMcp"
_KEYSTROKE = "/citewell.v1.ChatService/SearchSite"
_SEARCHES = (
    *_QUESTIONS,
    _MCP,
    "/citewell.v1.IngestService/Search",
    "/citewell.v1.ProtocolService/CompleteChat",
)
_ON_EVERY_PAGE_LOAD = (
    "/citewell.v1.AuthService/RefreshSession",
    "/citewell.v1.AuthService/GetSignInOptions",
    "/citewell.v1.AssetService/GetPreviewPage",
)

_RULES: dict[int, tuple[Callable[[Caller], bool], str]] = {
    access_pb2.CALLER_VISITOR: (lambda caller: True, "any credential"),
    access_pb2.CALLER_MANAGER: (is_manager, "a secret key or a member's access token"),
    access_pb2.CALLER_MEMBER: (
        lambda caller: isinstance(caller, MemberCaller),
        "a member's access token; no key is enough",
    ),
    access_pb2.CALLER_INSTANCE_OWNER: (
        lambda caller: isinstance(caller, MemberCaller) and caller.member.instance_owner,
        "the access token of the instance's owner",
    ),
}


class _Around(grpc.aio.ServerInterceptor):
    """Runs a context manager around a handler of any shape."""

    @abstractmethod
    def around(self, method: str, context: Context) -> AbstractAsyncContextManager[None]: ...

    async def intercept_service(
        self, continuation: Callable[[Any], Awaitable[Any]], details: grpc.HandlerCallDetails
    ) -> Any:
        handler = await continuation(details)
        if handler is None or details.method.startswith(_STANDARD_SERVICES):
            return handler
        # gRPC reads a unary request before it calls the handler. Taken as a stream, one that may be
        # large is read only once its credential has passed.
        takes_stream = handler.request_streaming or may_be_large(details.method)

        async def handle(request: Any, context: Context) -> Any:
            async with self.around(details.method, context):
                if decode := handler.request_deserializer:
                    request = await read(request, decode, is_stream=handler.request_streaming)
                reply = getattr(handler, _shape(handler))(request, context)
                if not isinstance(reply, AsyncGenerator):
                    return await reply
                # Closed here, so that a disconnect reaches the generator's `finally` at once.
                async with aclosing(reply):
                    async for message in reply:
                        await context.write(message)
                return None

        wrapper = handler._replace(request_deserializer=None, request_streaming=takes_stream)
        return wrapper._replace(**{_shape(wrapper): handle})


def _shape(handler: Any) -> str:
    sides = handler.request_streaming, handler.response_streaming
    return "_".join("stream" if streams else "unary" for streams in sides)


class OutcomeInterceptor(_Around):
    """Tells the caller of a failure, and the operator of every call."""

    @asynccontextmanager
    async def around(self, method: str, context: Context) -> AsyncIterator[None]:
        with observed(method, {name: header(context, name) for name in HEADERS}) as observation:
            try:
                yield
            except grpc.aio.BaseError:  # The caller has gone, so there is nobody to tell.
                raise asyncio.CancelledError from None
            except Exception as error:  # noqa: BLE001 - gRPC would send the exception's text.
                observation.fail(error)
                await context.abort(*call_status(error))


class LoadInterceptor(_Around):
    def __init__(self, max_open_calls: int) -> None:
        self._limit = max_open_calls
        self._open = 0

    @asynccontextmanager
    async def around(self, method: str, context: Context) -> AsyncIterator[None]:
        if self._open >= self._limit and method not in PROBES:
            raise OverloadedError(
                f"This server has {self._limit:,} calls open, its limit. Try again in 1 s.",
                retry_after_seconds=1,
            )
        self._open += 1
        try:
            with metrics.OPEN_CALLS.track_inprogress():
                yield
        finally:
            self._open -= 1


class CredentialsInterceptor(_Around):
    def __init__(self, database: Database, sessions: Sessions) -> None:
        self._database = database
        self._sessions = sessions
        self._lookups = SharedLookups[Caller]()

    @asynccontextmanager
    async def around(self, method: str, context: Context) -> AsyncIterator[None]:
        declared, least_role = declared_access(method)
        if declared != access_pb2.CALLER_ANYONE:
            if declared not in _RULES:
                raise PermissionDeniedError(
                    "This method declares no caller, so nobody may call it."
                )
            shown = header(context, "authorization"), header(context, "origin")
            caller = await self._lookups.result(shown, partial(self._authenticate, *shown))
            admits, needed = _RULES[declared]
            if not admits(caller):
                raise PermissionDeniedError(f"This method needs {needed}.")
            if isinstance(caller, MemberCaller):
                _check_role(caller.member, least_role)
            current_caller.set(caller)
        yield

    def _authenticate(self, authorization: str, origin: str) -> Caller:
        scheme, _, credential = authorization.partition(" ")
        credential = credential.strip()
        if scheme.lower() != "bearer" or not credential:
            raise UnauthenticatedError(
                "Send an API key or an access token as `Authorization: Bearer …`."
            )
        with self._database.read() as session:
            if keys.looks_like_key(credential):
                return keys.authenticate(session, credential, origin)
            return self._sessions.authenticate(session, credential)


def _check_role(member: Member, least_role: access_pb2.MemberRole.ValueType) -> None:
    if not least_role:
        raise PermissionDeniedError("This method declares no role, so no member may call it.")
    if enum(access_pb2.MemberRole, member.role) < least_role:
        needed = access_pb2.MemberRole.Name(least_role).removeprefix("MEMBER_ROLE_").lower()
        raise PermissionDeniedError(f"This needs the role of {needed}, and yours is {member.role}.")


class RateLimitInterceptor(_Around):
    def __init__(self, limits: RateLimits) -> None:
        self._limits = limits

    @asynccontextmanager
    async def around(self, method: str, context: Context) -> AsyncIterator[None]:
        caller = current_caller.get(None)
        if isinstance(caller, KeyCaller):
            if (is_manager(caller) or method in _QUESTIONS) and method != _MCP:
                async with self._limits.counting_call(caller, address(context)):
                    yield
                return
            if method == _KEYSTROKE:
                await self._limits.count_search(caller, address(context))
            else:
                await self._limits.count_widget_call(caller, address(context))
        elif method in SHARE_CALLS:
            await self._limits.count_share_read(address(context))
        elif method in _ON_EVERY_PAGE_LOAD:
            await self._limits.count_page_load(address(context))
        elif caller is None and method.startswith("/citewell.v1.AuthService/"):
            await self._limits.count_sign_in(address(context))
        yield


class BacklogInterceptor(_Around):
    """Queues searches by project, or by organisation for members, whose tokens name no project."""

    def __init__(self, backlog: Backlog) -> None:
        self._backlog = backlog

    @asynccontextmanager
    async def around(self, method: str, context: Context) -> AsyncIterator[None]:
        if method not in _SEARCHES:
            if (sender := current_caller.get(None)) and is_manager(sender):
                go_first()  # A flood must not keep the owner from changing the project.
            yield
            return
        caller = current_caller.get()
        with self._backlog.joined(
            caller.key.project_id
            if isinstance(caller, KeyCaller)
            else caller.member.organization_id
        ):
            yield
