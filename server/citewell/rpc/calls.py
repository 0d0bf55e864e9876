"""What a servicer knows about the call in hand, and the transaction that it runs in."""

import asyncio
import functools
import ipaddress
from collections.abc import Callable, Coroutine
from contextlib import AbstractContextManager
from contextvars import ContextVar
from typing import Any, Protocol, TypeVar

from grpc.aio import ServicerContext
from sqlmodel import Session

from citewell.accounts.callers import Caller, MemberCaller, find_project
from citewell.services import Services
from citewell.store.database import Database
from citewell.store.tables import Project

Context = ServicerContext[Any, Any]

# Set by the credentials interceptor, for every method that is not open to anyone.
current_caller: ContextVar[Caller] = ContextVar("caller")


def header(context: Context, name: str) -> str:
    return next(
        (str(value) for key, value in context.invocation_metadata() or () if key == name), ""
    )


def address(context: Context) -> str:
    """Who the caller is, for limits. Envoy sets the header, over any that the caller sent."""
    seen = header(context, "x-citewell-address")
    if ":" not in seen or "." in seen:
        return seen
    return str(ipaddress.ip_network(f"{seen}/64", strict=False))  # One IPv6 subscriber's range.


class Servicer:
    def __init__(self, services: Services) -> None:
        self.services = services


class Call:
    def __init__(self, session: Session, context: Context) -> None:
        self.session = session
        self.context = context

    @property
    def caller(self) -> Caller:
        return current_caller.get()

    @property
    def member(self) -> MemberCaller:
        """For methods whose declared caller is a member."""
        assert isinstance(self.caller, MemberCaller)
        return self.caller

    def project(self, project_id: str) -> Project:
        return find_project(self.session, self.caller, project_id)


_Servicer = TypeVar("_Servicer", bound=Servicer)
_Request = TypeVar("_Request")
_Reply = TypeVar("_Reply")


class _Decorator(Protocol):
    def __call__(
        self, method: Callable[[_Servicer, _Request, Call], _Reply], /
    ) -> Callable[[_Servicer, _Request, Context], Coroutine[Any, Any, _Reply]]: ...


def _in_transaction(begin: Callable[[Database], AbstractContextManager[Session]]) -> _Decorator:
    def decorate(
        method: Callable[[_Servicer, _Request, Call], _Reply], /
    ) -> Callable[[_Servicer, _Request, Context], Coroutine[Any, Any, _Reply]]:
        @functools.wraps(method)
        async def handle(servicer: _Servicer, request: _Request, context: Context) -> _Reply:
            def run() -> _Reply:
                with begin(servicer.services.database) as session:
                    return method(servicer, request, Call(session, context))

            return await asyncio.to_thread(run)

        return handle

    return decorate


# Each makes a blocking method into a handler that runs off the event loop, in one transaction.
reads = _in_transaction(Database.read)
writes = _in_transaction(Database.write)
