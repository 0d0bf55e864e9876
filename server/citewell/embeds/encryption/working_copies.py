"""What the model may need again, kept for a day under a key that is in no backup.

Losing any of it costs a round trip to the client, so a failing store counts as a miss.
"""

import json
import logging
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, Protocol, cast

from cachetools import TTLCache
from redis import Redis, RedisError

from citewell.embeds.encryption import formats
from citewell.embeds.encryption.formats import Place
from citewell.errors import DecryptionFailedError

log = logging.getLogger(__name__)

LIFETIME_SECONDS = 24 * 3_600
MEMORY_BYTES = 32 * 1024 * 1024

_TIMEOUT_SECONDS = 0.5


class Shelves(Protocol):
    """Bytes by name, on a shelf for each conversation."""

    def get(self, names: Sequence[tuple[str, str]]) -> list[bytes | None]: ...

    def put(self, shelf: str, name: str, value: bytes) -> None: ...

    def clear(self, shelf: str) -> None: ...

    def clear_all(self, prefix: str) -> None: ...


@dataclass(frozen=True)
class WorkingCopies:
    key: bytes
    shelves: Shelves

    def get(self, places: Sequence[Place]) -> dict[Place, dict[str, Any]]:
        """Without those that are gone, or were made under another key."""
        copies = {}
        stored = self.shelves.get(list(map(_name, places))) if places else []
        for place, boxed in zip(places, stored, strict=True):
            with suppress(DecryptionFailedError):
                plain = formats.unbox(self.key, place.binding("working-copy"), boxed or b"")
                copies[place] = json.loads(plain)
        return copies

    def put(self, place: Place, copy: Mapping[str, Any]) -> None:
        plain = json.dumps(copy, ensure_ascii=False).encode(errors="replace")
        self.shelves.put(*_name(place), formats.box(self.key, place.binding("working-copy"), plain))

    def forget_chat(self, project_id: str, hashed_chat_id: str) -> None:
        self.shelves.clear(f"{project_id}:{hashed_chat_id}")

    def forget_project(self, project_id: str) -> None:
        self.shelves.clear_all(f"{project_id}:")


def _name(place: Place) -> tuple[str, str]:
    return f"{place.project_id}:{place.hashed_chat_id}", f"{place.record_id}:{place.version}"


class LocalShelves:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._values: TTLCache[tuple[str, str], bytes] = TTLCache(
            MEMORY_BYTES, LIFETIME_SECONDS, getsizeof=len
        )

    def get(self, names: Sequence[tuple[str, str]]) -> list[bytes | None]:
        with self._lock:
            return [self._values.get(name) for name in names]

    def put(self, shelf: str, name: str, value: bytes) -> None:
        with self._lock:
            self._values[shelf, name] = value

    def clear(self, shelf: str) -> None:
        self.clear_all(shelf)  # Names are of one length, so none begins with another.

    def clear_all(self, prefix: str) -> None:
        with self._lock:
            for name in [name for name in self._values if name[0].startswith(prefix)]:
                self._values.pop(name, None)


class SharedShelves:
    """A hash in Valkey for each shelf, which ends a day after its first entry."""

    def __init__(self, url: str, instance_id: str) -> None:
        self._prefix = f"citewell:{instance_id}:copies:"
        self._valkey = Redis.from_url(
            url, socket_timeout=_TIMEOUT_SECONDS, socket_connect_timeout=_TIMEOUT_SECONDS
        )

    def get(self, names: Sequence[tuple[str, str]]) -> list[bytes | None]:
        with _unless_away(), self._valkey.pipeline(transaction=False) as pipeline:
            for shelf, name in names:
                pipeline.hget(self._prefix + shelf, name)
            return cast("list[bytes | None]", pipeline.execute())
        return [None] * len(names)

    def put(self, shelf: str, name: str, value: bytes) -> None:
        with _unless_away(), self._valkey.pipeline() as pipeline:
            pipeline.hset(self._prefix + shelf, mapping={name: value})
            pipeline.expire(self._prefix + shelf, LIFETIME_SECONDS, nx=True)
            pipeline.execute()

    def clear(self, shelf: str) -> None:
        with _unless_away():
            self._valkey.delete(self._prefix + shelf)

    def clear_all(self, prefix: str) -> None:
        with _unless_away():
            for shelf in self._valkey.scan_iter(f"{self._prefix}{prefix}*", count=1_000):
                self._valkey.delete(shelf)


@contextmanager
def _unless_away() -> Iterator[None]:
    try:
        yield
    except RedisError as error:
        log.warning("Valkey is away, so clients are asked for their history: %s", error)
