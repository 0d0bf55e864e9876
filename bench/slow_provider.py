"""A chat model that speaks OpenAI's protocol, and takes as long as a benchmark wants."""

import asyncio
import json
import re
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from dataclasses import dataclass, field

_HEAD = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n"
_LEAST_TOKENS = 3


@dataclass
class SlowProvider:
    seconds_per_token: float
    may_finish: asyncio.Event = field(default_factory=asyncio.Event)

    @asynccontextmanager
    async def listening(self) -> AsyncIterator[dict[str, str]]:
        """Yields the settings that point a server at it."""
        async with await asyncio.start_server(self._answer, "127.0.0.1", backlog=4_096) as server:
            yield {"OPENAI_BASE_URL": f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}/v1"}

    async def _answer(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(ConnectionError, asyncio.IncompleteReadError):
            head = await reader.readuntil(b"\r\n\r\n")
            await reader.readexactly(int(re.findall(rb"(?i)content-length: (\d+)", head)[0]))
            writer.write(_HEAD)
            sent = 0
            while sent < _LEAST_TOKENS or not self.may_finish.is_set():
                writer.write(_chunk("More words " if sent else "It says so [1]. ", None))
                await writer.drain()
                await asyncio.sleep(self.seconds_per_token)
                sent += 1
            writer.write(_chunk("follow.", "stop") + b"data: [DONE]\n\n")


def _chunk(text: str, finish_reason: str | None) -> bytes:
    choice = {"index": 0, "delta": {"content": text}, "finish_reason": finish_reason}
    return f"data: {json.dumps({'choices': [choice]})}\n\n".encode()
