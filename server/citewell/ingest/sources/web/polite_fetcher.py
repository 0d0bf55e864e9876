"""Fetches a site's pages politely: it obeys robots.txt, spaces out requests and backs off."""

import time
from collections.abc import Mapping
from contextlib import suppress

from protego import Protego

from citewell.errors import (
    AddressNotAllowedError,
    CitewellError,
    NotFoundError,
    PermissionDeniedError,
    UnavailableError,
)
from citewell.ingest.sources.protocol import Sync, SyncFailedError
from citewell.ingest.sources.web.access import check_reply
from citewell.outbound.fetcher import RetryPolicy
from citewell.outbound.response import Response
from citewell.outbound.urls import ROBOT_NAME, origin

RETRIES = RetryPolicy(pauses=(1,), max_retry_afters=3, longest_wait=60)
MAX_CRAWL_DELAY = 60
MAX_FAILURES_IN_A_ROW = 20

_MAX_ROBOTS_BYTES = 2 * 1024**2


class PoliteFetcher:
    def __init__(self, sync: Sync, delay_seconds: float) -> None:
        self.requests = 0
        self._sync = sync
        self._delay = delay_seconds
        self._rules: dict[str, Protego] = {}
        self._last_reply_at = 0.0
        self._failures_in_a_row = 0
        self._last_open_url = ""

    def allows(self, url: str) -> bool:
        return self._rules_for(url).can_fetch(url, ROBOT_NAME)

    def get(self, url: str, headers: Mapping[str, str]) -> Response:
        """Returns a success, a 304 or a redirect. Raises on any other reply."""
        if self._failures_in_a_row >= MAX_FAILURES_IN_A_ROW:
            raise SyncFailedError(
                f"{MAX_FAILURES_IN_A_ROW} pages in a row failed, so the site seems to be down."
            )
        asked = min(self._rules_for(url).crawl_delay(ROBOT_NAME) or 0, MAX_CRAWL_DELAY)
        self._sync.pause(self._last_reply_at + max(self._delay, asked) - time.monotonic())
        self.requests += 1
        earlier_failures, self._failures_in_a_row = self._failures_in_a_row, 0
        try:
            response = checked(self._sync.http.request("GET", url, RETRIES, headers=headers))
        except UnavailableError:
            self._failures_in_a_row = earlier_failures + 1
            raise
        finally:
            self._last_reply_at = time.monotonic()
        self._last_open_url = url
        return response

    def get_known(self, url: str, headers: Mapping[str, str]) -> Response:
        """Fetches an indexed page, double-checking a refusal since that would remove it."""
        # The refusal counts only if it repeats while another page is still served.
        earlier_failures = self._failures_in_a_row
        with suppress(PermissionDeniedError):
            return self.get(url, headers)
        try:
            if self._last_open_url:
                self.get(self._last_open_url, {})
        except CitewellError:
            self._failures_in_a_row = earlier_failures + 1
            raise UnavailableError(
                "The server turned it away, and then a page that it had just served. A rate limit "
                f"seems to block {ROBOT_NAME}. Raise the pause between requests."
            ) from None
        return self.get(url, headers)

    def _rules_for(self, url: str) -> Protego:
        site = origin(url)
        if site not in self._rules:
            self._rules[site] = Protego.parse(self._robots_txt(f"{site}/robots.txt"))
        return self._rules[site]

    def _robots_txt(self, url: str) -> str:
        """Fetches robots.txt. By RFC 9309 a missing file allows all, and a failing one nothing."""
        try:
            response = self._sync.http.follow(url, RETRIES, _MAX_ROBOTS_BYTES)
        except AddressNotAllowedError:
            raise
        except CitewellError as error:
            problem = str(error)
        else:
            if response.status < 500 and response.status != 429:
                text = response.body.decode("utf-8-sig", errors="replace")
                return text if response.status == 200 else ""
            problem = f"The server answered {response.status}."
        raise SyncFailedError(
            f"{problem} No page is read until {url} can be, since it says which are allowed."
        )


def checked(response: Response) -> Response:
    status = response.status
    if status == 429:
        raise SyncFailedError(
            f"{response.url} answered 429, too many requests, for longer than Citewell waits. "
            "Raise the pause between requests, or sync again later."
        )
    check_reply(response)
    if status in (200, 203, 304) or response.location:
        return response
    if status in (404, 410):
        raise NotFoundError(f"The server answered {status}: there is no such page.")
    raise UnavailableError(f"The server answered {status}.")
