"""A chat model that takes as long as a benchmark wants."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field

from bench.providers import providing
from citewell.cli.api import Json

_LEAST_TOKENS = 3


@dataclass
class SlowProvider:
    seconds_per_token: float
    may_finish: asyncio.Event = field(default_factory=asyncio.Event)

    def listening(self) -> AbstractAsyncContextManager[dict[str, str]]:
        return providing(self._deltas)

    async def _deltas(self, _: Json) -> AsyncIterator[tuple[Json, str | None]]:
        sent = 0
        while sent < _LEAST_TOKENS or not self.may_finish.is_set():
            yield {"content": "More words " if sent else "It says so [1]. "}, None
            await asyncio.sleep(self.seconds_per_token)
            sent += 1
        yield {"content": "follow."}, "stop"
