"""Counts that last a while: in Valkey, where all servers see them, or else in this process."""

import asyncio
import hashlib
import logging
import time
from typing import Protocol

from limits.errors import StorageError
from limits.storage import MemoryStorage, RedisStorage, Storage

log = logging.getLogger(__name__)

_TIMEOUT_SECONDS = 0.5
_RETRY_SECONDS = 5


class Counters(Protocol):
    async def take(self, name: str, limit: int, seconds: int) -> float | None:
        """Counts one. At the limit it does not, and returns the seconds until the count ends."""


class LocalCounters:
    def __init__(self) -> None:
        self._storage = MemoryStorage()

    async def take(self, name: str, limit: int, seconds: int) -> float | None:
        return _take(self._storage, name, limit, seconds)


class SharedCounters:
    """While Valkey is away each server counts for itself, so calls go on and stay limited."""

    def __init__(self, url: str, instance_id: str) -> None:
        self.storage = RedisStorage(
            url,
            key_prefix=f"citewell:{instance_id}",
            wrap_exceptions=True,
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
        )
        self._local = LocalCounters()
        self._away_until = 0.0

    async def take(self, name: str, limit: int, seconds: int) -> float | None:
        if time.monotonic() > self._away_until:
            digest = hashlib.sha256(name.encode()).hexdigest()  # Names hold emails and addresses.
            try:
                return await asyncio.to_thread(_take, self.storage, digest, limit, seconds)
            except StorageError as error:
                log.warning("Valkey is away, so limits count per server: %s", error.storage_error)
                self._away_until = time.monotonic() + _RETRY_SECONDS
        return await self._local.take(name, limit, seconds)


def _take(storage: Storage, name: str, limit: int, seconds: int) -> float | None:
    if storage.incr(name, seconds) <= limit:
        return None
    storage.incr(name, seconds, amount=-1)
    return storage.get_expiry(name) - time.time()
