"""A server on loopback that streams chat completions as OpenAI does."""

import asyncio
import json
import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, closing, suppress

from citewell.cli.api import Json

_HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n"

# From a request to its deltas, each with its reason for finishing.
Model = Callable[[Json], AsyncIterator[tuple[Json, str | None]]]


@asynccontextmanager
async def providing(model: Model) -> AsyncIterator[dict[str, str]]:
    """Yields the settings that point a server at it."""

    async def answer(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError, asyncio.IncompleteReadError):
            head = await reader.readuntil(b"\r\n\r\n")
            body = await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
            writer.write(_HEAD)
            async for delta, finish_reason in model(json.loads(body)):
                choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
                writer.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())
                await writer.drain()
            writer.write(b"data: [DONE]\n\n")

    async with await asyncio.start_server(answer, "127.0.0.1", backlog=4_096) as server:
        yield {"OPENAI_BASE_URL": f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"}
