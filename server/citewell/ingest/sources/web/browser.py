"""Renders pages in Chromium. It has no network: each request goes through the address guard."""

import logging
import os
import re
import shutil
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from citewell.errors import CitewellError, UnavailableError
from citewell.ingest.sources.web import page_scripts
from citewell.outbound.fetcher import NO_RETRIES, USER_AGENT, Fetcher
from citewell.outbound.response import Response

log = logging.getLogger(__name__)

if TYPE_CHECKING:
    from playwright import sync_api

MAX_SECONDS = 20
MAX_REQUESTS = 300
MAX_CACHED_BYTES = 50 * 1024**2

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
_MAC_PROGRAM = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome"
# These flags block what request interception does not see, such as WebSockets and WebRTC.
_WITHOUT_NETWORK = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
_SHARED = ("script", "stylesheet")  # A site's pages load the same ones.
_NEEDED = (*_SHARED, "xhr", "fetch")
_CLOSED_ROOT = re.compile(rb"""(?<=\sshadowrootmode=)(["']?)closed""", re.I)


@dataclass(frozen=True)
class Rendering:
    html: bytes  # The final DOM, with shadow trees inlined and hidden elements marked.
    loaded_data: bool  # If so, the same HTML may render differently tomorrow.
    outages: Sequence[str]  # The URLs of requests that failed temporarily.


class BrowserError(Exception):
    """A page could not be rendered. The message says why."""


class Browser:
    """A Chromium that starts on first use, on the thread that uses it."""

    def __init__(self, http: Fetcher, binary: Path | None) -> None:
        self._http = http
        self._binary = binary
        self._lifetime = ExitStack()
        self._chromium: sync_api.Browser | None = None
        self._cannot_start = ""
        self._requests_left = 0
        self._loaded_data = False
        self._outages: list[str] = []
        self._cache: dict[str, Response] = {}
        self._cached_bytes = 0

    def close(self) -> None:
        self._lifetime.close()

    def render(self, shell: Response) -> Rendering:
        chromium = self._started()
        from playwright.sync_api import Error
        from playwright.sync_api import TimeoutError as BrowserTimeout

        self._requests_left, self._loaded_data, self._outages = MAX_REQUESTS, False, []
        try:
            with chromium.new_context(
                user_agent=USER_AGENT, service_workers="block", bypass_csp=True
            ) as context:
                context.set_default_timeout(MAX_SECONDS * 1_000)
                context.add_init_script(page_scripts.PREPARE)
                opened = replace(shell, body=_CLOSED_ROOT.sub(rb"\1open", shell.body))
                context.route("**/*", partial(self._relay, opened))
                page = context.new_page()
                page.goto(shell.url, wait_until="domcontentloaded")
                with suppress(Error):  # A page that polls or animates is read as it stands.
                    page.wait_for_load_state("networkidle", timeout=MAX_SECONDS * 500)
                    page.wait_for_function(page_scripts.IS_SETTLED, timeout=5_000)
                # Unlike `evaluate`, this gives up on a page whose scripts never pause.
                html = page.wait_for_function(page_scripts.SHOWN_HTML).json_value()
                return Rendering(
                    str(html).encode(errors="replace"), self._loaded_data, self._outages
                )
        except Error as error:
            log.warning("The browser failed: %s", error)
            is_slow = isinstance(error, BrowserTimeout)
            cause = "the page took too long" if is_slow else "the server's log has the cause"
            raise BrowserError(f"the browser failed: {cause}") from None

    def _relay(self, shell: Response, route: "sync_api.Route") -> None:
        request = route.request
        is_first, self._requests_left = self._requests_left == MAX_REQUESTS, self._requests_left - 1
        if request.is_navigation_request() and not is_first:
            route.fulfill(status=204)  # Or another page's text would stand under this address.
        elif response := shell if is_first else self._fetch(request):
            framing = ("content-encoding", "content-length", "transfer-encoding")
            headers = {name: text for name, text in response.headers.items() if name not in framing}
            route.fulfill(status=response.status, headers=headers, body=response.body)
        else:
            route.abort()

    def _fetch(self, request: "sync_api.Request") -> Response | None:
        if self._requests_left < 0 or request.resource_type not in _NEEDED:
            return None
        if request.resource_type not in _SHARED:
            self._loaded_data = True
        elif request.url in self._cache:
            return self._cache[request.url]
        try:
            response = self._send(request)
        except (CitewellError, UnicodeError) as error:
            response, is_outage = None, isinstance(error, UnavailableError)
        else:
            is_outage = bool(response and (response.status >= 500 or response.status == 429))
        if is_outage and request.resource_type != "stylesheet":
            self._outages.append(request.url)
        elif response and request.resource_type in _SHARED and response.status == 200:
            self._cached_bytes += len(response.body)
            if self._cached_bytes <= MAX_CACHED_BYTES:
                self._cache[request.url] = response
        return response

    def _send(self, request: "sync_api.Request") -> Response | None:
        if request.method == "GET":
            return self._http.follow(request.url, NO_RETRIES, headers=request.headers)
        if request.method == "POST":  # GraphQL reads with it.
            headers, body = request.headers, request.post_data_buffer
            return self._http.request(
                "POST", request.url, NO_RETRIES, headers=headers, content=body
            )
        return None

    def _started(self) -> "sync_api.Browser":
        if self._chromium and self._chromium.is_connected():
            return self._chromium
        if not self._cannot_start:
            self.close()
            try:
                self._chromium = self._launch()
                return self._chromium
            except BrowserError as error:
                self._cannot_start = str(error)
        raise BrowserError(self._cannot_start)

    def _launch(self) -> "sync_api.Browser":
        try:
            from playwright.sync_api import Error, sync_playwright
        except ImportError:
            raise BrowserError(
                "there is no browser: install citewell[crawl] and Chromium"
            ) from None
        names = [self._binary] if self._binary else [*_PROGRAMS, _MAC_PROGRAM]
        if not (program := next(filter(None, map(shutil.which, names)), None)):
            raise BrowserError(
                "there is no browser: install Chromium, or name it in CITEWELL_BROWSER_BINARY"
            )
        try:
            return self._lifetime.enter_context(sync_playwright()).chromium.launch(
                executable_path=program,
                args=_WITHOUT_NETWORK,
                chromium_sandbox=os.geteuid() != 0,  # It refuses to sandbox itself as root.
            )
        except Error as error:
            log.warning("The browser did not start: %s", error)
            raise BrowserError(
                "the browser did not start: the server's log has the cause"
            ) from None
