"""Connects to Citewell. `api` holds every message and stub, generated from the protos."""

import asyncio
import copy
import dataclasses
from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Protocol, Self, TypeVar
from urllib.parse import urlsplit

import grpc

from .generated import policy
from .generated.citewell import v1 as api
from .generated.google.api import HttpBody
from .generated.google.protobuf import FieldMask

__all__ = ["Answer", "AsyncCitewell", "Citewell", "CitewellError", "FieldMask", "HttpBody", "api"]

_PART_BYTES = 1 << 20
_CHANNEL_OPTIONS = [
    ("grpc.service_config", policy.SERVICE_CONFIG),
    ("grpc.max_receive_message_length", 128 << 20),  # The largest document, with its chunks.
]

_Item = TypeVar("_Item")
_Request = TypeVar("_Request")


class _Page(Protocol[_Item]):
    items: list[_Item]
    next_page_token: str


class CitewellError(Exception):
    """`reason` is `UNSPECIFIED` if the server was not reached, or is newer: go by `status` then."""

    def __init__(
        self,
        message: str,
        reason: api.ErrorReason = api.ErrorReason.UNSPECIFIED,
        status: grpc.StatusCode = grpc.StatusCode.UNKNOWN,
        retry_after_seconds: int = 0,
    ) -> None:
        super().__init__(message)
        self.reason, self.status, self.retry_after_seconds = reason, status, retry_after_seconds


@dataclasses.dataclass
class Answer:
    """A whole reply. A refusal is one too, with `answered` false."""

    text: str = ""
    answered: bool = False
    refusal_reason: api.RefusalReason | None = None
    citations: list[api.Citation] = dataclasses.field(default_factory=list)
    unsupported_sentences: list[str] = dataclasses.field(default_factory=list)
    conversation: api.ConversationEvent = dataclasses.field(default_factory=api.ConversationEvent)
    trace: api.Trace = dataclasses.field(default_factory=api.Trace)

    def _add(self, event: api.ChatEvent) -> None:
        if event.token is not None:
            self.text += event.token.text
        elif event.citations is not None:
            self.citations = event.citations.items
            self.unsupported_sentences = event.citations.unsupported_sentences
        elif event.conversation is not None:
            self.conversation = event.conversation
        elif event.trace is not None:
            self.trace = event.trace
        elif event.done is not None:
            self.answered, self.refusal_reason = event.done.answered, event.done.refusal_reason
        elif event.error is not None:
            raise CitewellError(event.error.message, event.error.code)


class _Client:
    _grpc: Any

    def __init__(
        self,
        url: str,
        key: str = "",
        *,
        timeout: float | None = 60,
        stream_timeout: float | None = None,
        ca_certificates: bytes | None = None,
    ) -> None:
        """`key` is an API key or an access token. An `https` URL means TLS."""
        address = urlsplit(url)
        if address.scheme not in ("http", "https") or not address.netloc or address.path.strip("/"):
            raise ValueError(f"url must be like https://chat.example.com, not {url!r}.")
        if address.scheme == "https":
            tls = grpc.ssl_channel_credentials(ca_certificates)
            channel = self._grpc.secure_channel(address.netloc, tls, _CHANNEL_OPTIONS)
        else:
            target = address.netloc if address.port else f"{address.netloc}:80"
            channel = self._grpc.insecure_channel(target, _CHANNEL_OPTIONS)
        self._bind(_Channel(channel, key, timeout, stream_timeout))

    def for_visitor(self, token: str, identity: str = "") -> Self:
        """The same connection, for the conversations of one visitor."""
        client = copy.copy(self)
        client._bind(dataclasses.replace(self._channel, visitor_token=token, identity=identity))
        return client

    def _bind(self, channel: "_Channel") -> None:
        self._channel = channel


class Citewell(_Client):
    _grpc = grpc

    def _bind(self, channel: Any) -> None:
        super()._bind(channel)
        self.admin = api.AdminServiceStub(channel)
        self.assets = api.AssetServiceStub(channel)
        self.auth = api.AuthServiceStub(channel)
        self.chat = api.ChatServiceStub(channel)
        self.ingest = api.IngestServiceStub(channel)

    @staticmethod
    def collect(events: Iterable[api.ChatEvent]) -> Answer:
        answer = Answer()
        for event in events:
            answer._add(event)
            if event.done is not None:
                return answer
        raise _broken_off()

    @staticmethod
    def items(method: Callable[[_Request], _Page[_Item]], request: _Request) -> Iterator[_Item]:
        """Every item of a list. Pages are fetched as they are needed."""
        while True:
            page = method(request)
            yield from page.items
            if not page.next_page_token:
                return
            request = _next_request(request, page)

    def upload(self, request: api.UploadDocumentRequest, path: str | PathLike[str]) -> api.Document:
        return self.ingest.upload_document(_parts(request, Path(path)))

    def close(self) -> None:
        self._channel.grpc_channel.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class AsyncCitewell(_Client):
    """Make it inside the event loop that will use it."""

    _grpc = grpc.aio

    def _bind(self, channel: Any) -> None:
        super()._bind(channel)
        self.admin = api.AdminServiceAsyncStub(channel)
        self.assets = api.AssetServiceAsyncStub(channel)
        self.auth = api.AuthServiceAsyncStub(channel)
        self.chat = api.ChatServiceAsyncStub(channel)
        self.ingest = api.IngestServiceAsyncStub(channel)

    @staticmethod
    async def collect(events: AsyncIterable[api.ChatEvent]) -> Answer:
        answer = Answer()
        async for event in events:
            answer._add(event)
            if event.done is not None:
                return answer
        raise _broken_off()

    @staticmethod
    async def items(
        method: Callable[[_Request], Awaitable[_Page[_Item]]], request: _Request
    ) -> AsyncIterator[_Item]:
        """Every item of a list. Pages are fetched as they are needed."""
        while True:
            page = await method(request)
            for item in page.items:
                yield item
            if not page.next_page_token:
                return
            request = _next_request(request, page)

    async def upload(
        self, request: api.UploadDocumentRequest, path: str | PathLike[str]
    ) -> api.Document:
        parts = await asyncio.to_thread(_parts, request, Path(path))
        return await self.ingest.upload_document(parts)

    async def close(self) -> None:
        await self._channel.grpc_channel.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


@dataclasses.dataclass(frozen=True)
class _Channel:
    """Stands in for grpcio's channel under the sync stubs, and grpclib's under the async ones.

    Both then run on grpcio, which has the retry policy that grpclib lacks.
    """

    grpc_channel: Any
    key: str = dataclasses.field(repr=False)
    timeout: float | None
    stream_timeout: float | None
    visitor_token: str = dataclasses.field(default="", repr=False)
    identity: str = dataclasses.field(default="", repr=False)

    def unary_unary(self, route: str, _: object, parse: Any) -> Callable[[Any], Any]:
        return partial(self._reply, "unary_unary", route, parse)

    def stream_unary(self, route: str, _: object, parse: Any) -> Callable[[Any], Any]:
        return partial(self._reply, "stream_unary", route, parse)

    def unary_stream(self, route: str, _: object, parse: Any) -> Callable[[Any], Any]:
        return partial(self._replies, route, parse)

    @asynccontextmanager
    async def request(
        self, route: str, shape: Any, _: type, reply_type: Any, **options: Any
    ) -> AsyncIterator["_AsyncCall"]:
        if options["deadline"]:
            options["timeout"] = options["deadline"].time_remaining()
        method = self._method(shape.name.lower(), route, reply_type.FromString)
        headers = (*method.keywords["metadata"], *dict(options["metadata"] or {}).items())
        timeout = method.keywords["timeout"] if options["timeout"] is None else options["timeout"]
        call = _AsyncCall(
            partial(method, timeout=timeout, metadata=headers), shape.client_streaming
        )
        try:
            with _typed_errors():
                yield call
        finally:
            call.cancel()

    def _reply(self, shape: str, route: str, parse: Any, request: Any) -> Any:
        with _typed_errors():
            return self._method(shape, route, parse)(request)

    def _replies(self, route: str, parse: Any, request: Any) -> Iterator[Any]:
        call = self._method("unary_stream", route, parse)(request)
        try:
            with _typed_errors():
                yield from call
        finally:
            call.cancel()

    def _method(self, shape: str, route: str, parse: Any) -> "partial[Any]":
        if route in policy.MANAGEMENT_METHODS and self.key.startswith(("pub_", "sbx_")):
            raise CitewellError(
                f"{route.rpartition('/')[2]} manages Citewell, which a public key may not do.",
                api.ErrorReason.PERMISSION_DENIED,
                grpc.StatusCode.PERMISSION_DENIED,
            )
        headers = {
            "authorization": self.key and f"Bearer {self.key}",
            "x-visitor-token": self.visitor_token,
            "x-visitor-identity": self.identity,
        }
        return partial(
            getattr(self.grpc_channel, shape)(route, bytes, parse),
            timeout=self.stream_timeout if shape == "unary_stream" else self.timeout,
            metadata=tuple((name, value) for name, value in headers.items() if value),
        )


class _AsyncCall:
    """What the async stubs use of a grpclib stream. No method streams both ways."""

    def __init__(self, start: Callable[[Any], Any], sends_many: bool) -> None:
        self._start, self._sends_many = start, sends_many
        self._requests: list[Any] = []
        self._call: Any = None

    async def send_request(self) -> None:
        """The call starts once its requests are all there."""

    async def send_message(self, request: Any, *, end: bool = False) -> None:
        self._requests.append(request)
        if end:
            await self.end()

    async def end(self) -> None:
        self._call = self._start(self._requests if self._sends_many else self._requests[0])

    async def recv_message(self) -> Any:
        return await self._call

    def __aiter__(self) -> AsyncIterator[Any]:
        replies: AsyncIterable[Any] = self._call
        return aiter(replies)

    def cancel(self) -> None:
        if self._call is not None:
            self._call.cancel()


@contextmanager
def _typed_errors() -> Iterator[None]:
    try:
        yield
    except grpc.RpcError as error:
        trailers: dict[Any, Any] = dict(iter(error.trailing_metadata() or ()))  # type: ignore[arg-type]
        name = trailers.get("x-error-reason", "").removeprefix("ERROR_REASON_")
        reason = api.ErrorReason.__members__.get(name, api.ErrorReason.UNSPECIFIED)
        wait = int(trailers.get("retry-after", 0))
        raise CitewellError(error.details() or "", reason, error.code(), wait) from None


def _broken_off() -> CitewellError:
    return CitewellError("The answer broke off.", api.ErrorReason.ANSWER_INTERRUPTED)


def _next_request(request: Any, page: _Page[Any]) -> Any:
    return dataclasses.replace(request, page_token=page.next_page_token)


def _parts(request: api.UploadDocumentRequest, path: Path) -> list[api.UploadDocumentRequest]:
    """Read here: gRPC would report a missing file as an unknown failure of the call."""
    with path.open("rb") as file:
        pieces = iter(partial(file.read, _PART_BYTES), b"")
        rest = [api.UploadDocumentRequest(file=HttpBody(data=piece)) for piece in pieces]
    return [dataclasses.replace(request, file_name=request.file_name or path.name), *rest]
