"""HTTP through the address guard, with limits on size and time, and retries for busy servers."""

import io
import logging
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any

import httpx2

from citewell.errors import TooLargeError, UnavailableError
from citewell.outbound.addresses import AddressGuard
from citewell.outbound.failures import plain_cause
from citewell.outbound.guarded import GuardedTransport
from citewell.outbound.response import Response
from citewell.outbound.urls import ROBOT_NAME

log = logging.getLogger(__name__)

USER_AGENT = f"{ROBOT_NAME}/{version('citewell')} (indexes a site for its owner's assistant)"

MAX_BYTES = 25 * 1024**2
MAX_REDIRECTS = 10
MAX_SECONDS = 120
_TIMEOUT = httpx2.Timeout(30, connect=10)
_BUSY = (429, 500, 502, 503, 504, 529)


@dataclass(frozen=True)
class RetryPolicy:
    """How requests to a busy or unreachable server are retried."""

    pauses: tuple[float, ...]  # Seconds before each retry, without `Retry-After`.
    max_retry_afters: int = 0  # How many times `Retry-After` is obeyed.
    longest_wait: float = 0


NO_RETRIES = RetryPolicy(())


class Fetcher:
    """An HTTP client. It uses no proxy, because the guard could not see where a proxy connects."""

    def __init__(
        self, guard: AddressGuard, pause: Callable[[float], None], max_seconds: float = MAX_SECONDS
    ) -> None:
        self._pause = pause
        self._max_seconds = max_seconds
        self._client = httpx2.Client(
            transport=GuardedTransport(guard),
            headers={"user-agent": USER_AGENT},
            timeout=_TIMEOUT,
            trust_env=False,
        )

    def close(self) -> None:
        self._client.close()

    def request(
        self,
        method: str,
        url: str,
        retries: RetryPolicy,
        max_bytes: int = MAX_BYTES,
        **options: Any,
    ) -> Response:
        """Sends a request without following redirects. Out of retries, returns the busy reply."""
        pauses, waits_left = iter(retries.pauses), retries.max_retry_afters
        while True:
            try:
                response = self._send(method, url, max_bytes, options)
            except UnavailableError:
                if (wait := next(pauses, None)) is None:
                    raise
            else:
                if response.status not in _BUSY:
                    return response
                if (wait := response.retry_after) is None:
                    wait = next(pauses, None)
                elif wait > retries.longest_wait or (waits_left := waits_left - 1) < 0:
                    wait = None
                if wait is None:
                    return response
            self._pause(wait)

    def follow(
        self, url: str, retries: RetryPolicy, max_bytes: int = MAX_BYTES, **options: Any
    ) -> Response:
        """Sends a GET and follows its redirects, so it must carry no credential."""
        for _ in range(MAX_REDIRECTS + 1):
            response = self.request("GET", url, retries, max_bytes, **options)
            if not (url := response.location):
                return response
        raise TooLargeError(f"It redirects more than {MAX_REDIRECTS} times.")

    def post(self, url: str, body: bytes, headers: Mapping[str, str], seconds: float) -> int:
        """Returns the status. The reply's body is never read, and no redirect is followed."""
        options: dict[str, Any] = {"content": body, "headers": headers, "timeout": seconds}
        with _explained(), self._client.stream("POST", url, **options) as response:
            return response.status_code

    def _send(self, method: str, url: str, max_bytes: int, options: dict[str, Any]) -> Response:
        deadline, body = time.monotonic() + self._max_seconds, io.BytesIO()
        with _explained(), self._client.stream(method, url, **options) as response:
            announced = response.headers.get("content-length", "")
            _check_size(int(announced) if announced.isdecimal() else 0, max_bytes)
            for piece in response.iter_bytes():
                body.write(piece)
                _check_size(body.tell(), max_bytes)
                if time.monotonic() > deadline:
                    raise UnavailableError(f"The reply took more than {self._max_seconds} seconds.")
        return Response(url, response.status_code, response.headers, body.getvalue())


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except (httpx2.HTTPError, httpx2.InvalidURL) as error:
        # This one quotes a header, which may hold a secret.
        quotes_header = isinstance(error, httpx2.LocalProtocolError)
        log.warning("A request failed: %r", type(error) if quotes_header else error)
        raise UnavailableError(f"The request failed: {plain_cause(error)}.") from None


def _check_size(size: int, max_bytes: int) -> None:
    if size > max_bytes:
        raise TooLargeError(f"It is larger than the limit of {max_bytes / 1024**2:g} MB.")
