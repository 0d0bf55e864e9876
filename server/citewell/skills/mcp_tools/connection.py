"""Connects to an MCP server (with the address guard and a size limit) and lists its tools.

Sessions are not shared, because each carries one visitor's identity.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib.metadata import version
from typing import cast

import httpx2
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.types import CONNECTION_CLOSED, PARSE_ERROR, Implementation, Tool
from pydantic import ValidationError

from citewell.errors import CitewellError, FailedPreconditionError
from citewell.outbound.guarded import async_client
from citewell.skills import endpoints, remote
from citewell.skills.mcp_tools.settings import (
    MAX_DESCRIPTION_LENGTH,
    MAX_NAME_LENGTH,
    MAX_TITLE_LENGTH,
    AllowedTool,
    McpSettings,
    ToolListing,
)
from citewell.skills.protocol import USUAL_SECONDS, Configured, InDoubtError, SkillError
from citewell.validation import first_problem

log = logging.getLogger(__name__)

MAX_SESSION_BYTES = 10_000_000
MAX_LISTED_TOOLS = 500
MAX_PAGES = 100

_CITEWELL = Implementation(name="Citewell", version=version("citewell"))


@asynccontextmanager
async def connected(skill: Configured[McpSettings], subject: str = "") -> AsyncIterator[Client]:
    """Yields a client, and turns every failure inside the block into a `CitewellError`."""
    settings, meter = skill.settings, _Meter()
    # Ask for no compression, so that the bytes counted are the bytes kept in memory.
    headers = httpx2.Headers({"Accept-Encoding": "identity"}, encoding="utf-8")
    if skill.secret:
        headers[settings.secret_header] = skill.secret
    if settings.identity_header and subject:
        headers[settings.identity_header] = subject
    hooks = {"response": [meter.watch]}
    try:
        async with (
            async_client(skill.environment.guard, headers=headers, event_hooks=hooks) as http,
            Client(
                streamable_http_client(settings.url, http_client=http, max_sse_event_size=None),
                client_info=_CITEWELL,
                input_required_max_rounds=0,  # Each round would send the call again.
                validate_tool_results=False,  # That would run the server's own patterns here.
                cache=None,
            ) as client,
        ):
            yield client
    except Exception as error:  # noqa: BLE001 - The SDK lets through whatever its parts raise.
        raise meter.refusal or _explained(skill, error, meter.last_status) from None


class _Meter:
    """Enforces the size limit, and records failures' causes, which the SDK does not report."""

    def __init__(self) -> None:
        self.refusal: SkillError | None = None
        self.last_status = 200
        self._bytes = 0

    async def watch(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self.last_status = response.status_code
        if response.headers.get("content-encoding", "identity") != "identity":
            self.refusal = InDoubtError("The service compressed its reply, although asked not to.")
            raise self.refusal
        response.stream = _Metered(cast(httpx2.AsyncByteStream, response.stream), self)

    def count(self, size: int) -> None:
        self._bytes += size
        if self._bytes > MAX_SESSION_BYTES:
            self.refusal = InDoubtError(f"The reply is larger than {MAX_SESSION_BYTES / 1e6:g} MB.")
            raise self.refusal


class _Metered(httpx2.AsyncByteStream):
    def __init__(self, stream: httpx2.AsyncByteStream, meter: _Meter) -> None:
        self._stream = stream
        self._meter = meter

    async def __aiter__(self) -> AsyncIterator[bytes]:
        async for piece in self._stream:
            self._meter.count(len(piece))
            yield piece

    async def aclose(self) -> None:
        await self._stream.aclose()


def _explained(skill: Configured[McpSettings], error: Exception, status: int) -> CitewellError:
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, CitewellError):
        return error
    if isinstance(error, httpx2.HTTPError):
        return remote.transport_error(error)
    # Other errors quote parts of the reply, where a piece of the secret would escape redaction.
    if not isinstance(error, MCPError) or error.code == PARSE_ERROR:
        log.warning("An MCP server's reply was not understood: %r", type(error))
        return InDoubtError("The service's reply was not understood.", "It does not follow MCP.")
    said = endpoints.excerpt(skill, error.message)
    if status in (404, 405):
        return endpoints.refusal(status, f"{said}. The address must be a Streamable HTTP endpoint.")
    if status >= 300:
        return endpoints.refusal(status, said)
    if error.code == CONNECTION_CLOSED:
        return InDoubtError("The service hung up.", said)
    return SkillError("The service refused the request.", said)


async def list_tools(skill: Configured[McpSettings]) -> ToolListing:
    try:
        async with asyncio.timeout(USUAL_SECONDS):
            listed = await _listed(skill)
    except TimeoutError:
        raise FailedPreconditionError(f"It took more than {USUAL_SECONDS} seconds.") from None
    except SkillError as error:
        raise FailedPreconditionError(f"{error} {error.detail}".strip()) from None
    return await asyncio.to_thread(_offer, skill, listed)


async def _listed(skill: Configured[McpSettings]) -> list[Tool]:
    tools: list[Tool] = []
    cursor = None
    async with connected(skill) as client:
        for _ in range(MAX_PAGES):
            page = await client.list_tools(cursor=cursor)
            tools += page.tools
            if len(tools) > MAX_LISTED_TOOLS:
                break
            if not (cursor := page.next_cursor):
                return tools
    raise SkillError(f"The server lists more than {MAX_LISTED_TOOLS} tools or {MAX_PAGES} pages.")


def _offer(skill: Configured[McpSettings], listed: list[Tool]) -> ToolListing:
    offer = ToolListing()
    for tool in {tool.name: tool for tool in listed}.values():
        name = endpoints.excerpt(skill, tool.name, MAX_NAME_LENGTH)
        try:
            offer.tools.append(_allowable(skill, tool))
        except ValidationError as error:
            field, problem = first_problem(error)
            offer.problems.append(f"{name}: {field.replace('_', ' ')} is not valid. {problem}.")
        except SkillError as error:
            offer.problems.append(f"{name}: {error}")
    return offer


def _allowable(skill: Configured[McpSettings], tool: Tool) -> AllowedTool:
    hints = tool.annotations
    title = tool.title or (hints and hints.title) or ""
    description = remote.without_secret(skill, tool.description or "")
    return AllowedTool(
        name=remote.without_secret(skill, tool.name),
        title=endpoints.excerpt(skill, title, MAX_TITLE_LENGTH),
        description=description.strip()[:MAX_DESCRIPTION_LENGTH],
        parameters=remote.without_secret(skill, tool.input_schema),
        read_only=bool(hints and hints.read_only_hint),
    )
