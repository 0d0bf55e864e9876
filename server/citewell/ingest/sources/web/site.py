"""One sync of a site: visits each address once, and decides what becomes of it."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing, suppress
from typing import Self

from citewell.errors import CitewellError, TooLargeError, UnavailableError
from citewell.ingest.parsers.isolation import Reader
from citewell.ingest.sources.protocol import (
    INCONCLUSIVE,
    Finding,
    Found,
    Incomplete,
    Known,
    Skipped,
    Sync,
    SyncFailedError,
    Unchanged,
)
from citewell.ingest.sources.web import pages
from citewell.ingest.sources.web.browser import Browser
from citewell.ingest.sources.web.frontier import MAX_ADDRESSES, Frontier, Visit
from citewell.ingest.sources.web.manners import Manners
from citewell.ingest.sources.web.options import SiteOptions
from citewell.outbound.fetcher import MAX_REDIRECTS
from citewell.outbound.response import Response
from citewell.outbound.urls import origin, page_url
from citewell.store.tables import SkipReason

# Ends a crawl that is caught among pages which never count, such as a calendar's.
REQUESTS_PER_PAGE = 10
SPARE_REQUESTS = 200

_TEMPORARY_REDIRECTS = (302, 303, 307)
_NOINDEX = "It asks not to be indexed."

# Yields findings about the other addresses that this one leads to, and returns its own.
_Deciding = Generator[Finding, None, Found | Unchanged | Skipped]


class Site(ExitStack):
    def __init__(self, sync: Sync, options: SiteOptions, *, follows_links: bool) -> None:
        super().__init__()
        self.origins = {origin(options.url)}
        self.manners = Manners(sync, options.delay_seconds)
        self.frontier = self.enter_context(closing(Frontier()))
        self._reader = self.enter_context(closing(Reader()))
        self._browser = self.enter_context(
            closing(Browser(sync.http, sync.settings.browser_binary))
        )
        self._sync = sync
        self._options = options
        self._follows_links = follows_links
        self._indexed = 0
        self._front_page = ""  # Of a site that lives in a folder.
        self._is_origin_unsure = False
        self._awaiting_canonical: set[str] = set()
        self.doubts: dict[str, None] = {}

    def __enter__(self) -> Self:
        return self

    def doubt(self, message: str) -> None:
        """Notes why the listing may lack pages."""
        self.doubts[message] = None

    def start_at(self, url: str) -> Iterator[Finding]:
        """The first page is read for its links whatever the patterns say, wherever it leads."""
        yield from self._visit(url, is_start=True)
        if not self._indexed and not next(iter(self.frontier), None):
            self.doubt("The first page gave no text and no links.")
            self._is_origin_unsure = True
        self._is_origin_unsure |= self.frontier.visit_of(url) is Visit.FAILED

    def visit_all(self) -> Iterator[Finding]:
        for url, lastmod in self.frontier:
            yield from self._visit(url, lastmod)
        if self.frontier.overflowed:
            self.doubt(f"The site has more than {MAX_ADDRESSES:,} addresses.")
        if self.doubts:
            # Being unlisted now proves nothing, so each earlier page is asked for by itself.
            self._follows_links = False
            yield from map(Incomplete, list(self.doubts))
            for known in self._sync.unreported():
                yield from self._visit(known.key)

    def _visit(
        self, url: str, lastmod: str = "", hops: int = 0, *, is_start: bool = False
    ) -> Iterator[Finding]:
        if self.frontier.visit_of(url) is not Visit.WAITING:
            return
        self.frontier.mark(url, Visit.BEGUN)
        if is_start:
            self.origins = {origin(url)}
            self._front_page = url if url.endswith("/") else ""
        known = self._sync.known(url)
        if known and self._is_origin_unsure:  # The first page may have redirected there before.
            self.origins.add(origin(url))
        try:
            finding = self._refusal(url, known, is_start) or (
                yield from self._fetch(url, known, lastmod, hops, is_start)
            )
        except CitewellError as error:
            finding = Skipped.because(url, url, error)
        yield self._settled(finding, known)

    def _refusal(self, url: str, known: Known | None, is_start: bool) -> Skipped | None:
        if origin(url) not in self.origins:
            return _skip(url, SkipReason.OTHER_ORIGIN, "It is on another site.")
        if not is_start and (exclusion := self._options.exclusion(url)):
            return _skip(url, SkipReason.EXCLUDED, exclusion)
        if pages.is_asset(url):
            return _skip(url, SkipReason.UNSUPPORTED_FORMAT, "By its ending, it is no document.")
        if not self.manners.allows(url):
            return _skip(url, SkipReason.ROBOTS, "robots.txt disallows it.")
        budget = self._options.max_pages
        is_lost = self.manners.requests >= SPARE_REQUESTS + REQUESTS_PER_PAGE * budget
        if not known and (self._indexed >= budget or is_lost):
            return Skipped.over_budget(url, url, budget)
        return None

    def _fetch(
        self, url: str, known: Known | None, lastmod: str, hops: int, is_start: bool
    ) -> _Deciding:
        version = known.version if known else {}
        if lastmod and version.get("lastmod") == lastmod:
            return Unchanged(url, url)
        response = self.manners.get(url, pages.conditions(version))
        dated = {"lastmod": lastmod}
        if response.location:
            if is_start and known:
                self._check_site_is_open(response)
            return (yield from self._redirect(url, response.location, hops, is_start))
        is_noindex = pages.forbids_indexing(response)
        if response.status == 304:
            if not (known and version):
                raise UnavailableError("The server answered 304 to a request with no condition.")
            if not is_noindex:
                return Unchanged(url, url, {**version, **dated})
            self.frontier.add(known.links if self._follows_links else ())
            return _skip(url, SkipReason.NOINDEX, _NOINDEX)
        current = pages.version_of(response)
        if not is_noindex and current["body"] == version.get("body"):
            return Unchanged(url, url, current | dated)

        reading = pages.read(response, self._reader, self._browser)
        if reading.page and reading.page.refresh_url not in ("", url):
            return (yield from self._redirect(url, reading.page.refresh_url, hops, is_start))
        links = reading.links if self._follows_links else ()
        self.frontier.add(links)
        if is_noindex or (reading.page and {"noindex", "none"} & set(reading.page.robots)):
            return _skip(url, SkipReason.NOINDEX, _NOINDEX)
        if skipped := (yield from self._objection(response, reading, hops)):
            return skipped
        warning = f"Scripts may draw more of this page, and {reading.undrawn}."
        return Found(
            url,
            pages.content(response, reading.page),
            version=reading.version and {**reading.version, **dated},
            links=reading.links,
            warnings=[warning] if reading.undrawn else [],
            facts=reading.page.facts if reading.page else {},
        )

    def _check_site_is_open(self, first: Response) -> None:
        """One page that redirects has moved. If all do, each would give way to a notice."""
        if not (notice := _stand_in(first)) or self._sync.known(notice):
            return
        others = (known.key for known in self._sync.unreported() if known.key != first.url)
        other = next((url for url in others if origin(url) in self.origins), "")
        with suppress(CitewellError):
            if (
                other
                and self.manners.allows(other)
                and _stand_in(self.manners.get(other, {})) == notice
            ):
                raise SyncFailedError(
                    f"The site's pages redirect to {notice}, which seems to be a maintenance or "
                    "sign-in page. If the site has moved, set the source's url to its new address."
                )

    def _objection(
        self, response: Response, reading: pages.Reading, hops: int
    ) -> Generator[Finding, None, Skipped | None]:
        url, page = response.url, reading.page
        if page is None:
            return None
        if reading.undrawn and page.text_length < pages.SHELL:
            detail = f"Scripts draw this page, which needs a browser, and {reading.undrawn}."
            return _skip(url, SkipReason.NEEDS_BROWSER, detail)
        canonical = page.canonical_url or url
        # Templates often name the front page on every page, and mirrors their original.
        is_front_page = canonical in (f"{origin(url)}/", self._front_page)
        is_credible = not is_front_page and origin(canonical) in self.origins
        if canonical != url and is_credible and hops < MAX_REDIRECTS:
            self._awaiting_canonical.add(url)
            yield from self._visit(canonical, hops=hops + 1)
            self._awaiting_canonical.remove(url)
            if self.frontier.visit_of(canonical) is Visit.INDEXED:
                return _skip(url, SkipReason.DUPLICATE, f"Its canonical address is {canonical}")
        return None

    def _redirect(self, url: str, location: str, hops: int, is_start: bool) -> _Deciding:
        if not (target := page_url(location)):
            return _skip(url, SkipReason.REDIRECTED, "It redirects to what is no web address.")
        is_begun = self.frontier.visit_of(target) is Visit.BEGUN
        if hops >= MAX_REDIRECTS or (is_begun and target not in self._awaiting_canonical):
            raise TooLargeError(f"It redirects in a circle, or more than {MAX_REDIRECTS} times.")
        yield from self._visit(target, hops=hops + 1, is_start=is_start)
        if self.frontier.visit_of(target) is Visit.FAILED:  # Such as a maintenance page.
            raise UnavailableError(f"It redirects to {target}, which could not be read.")
        return _skip(url, SkipReason.REDIRECTED, f"It redirects to {target}")

    def _settled(self, finding: Found | Unchanged | Skipped, known: Known | None) -> Finding:
        url = finding.key
        is_unsure = isinstance(finding, Skipped) and finding.reason in INCONCLUSIVE
        if known and self._follows_links and (is_unsure or isinstance(finding, Unchanged)):
            self.frontier.add(known.links)

        if not isinstance(finding, Skipped):
            digest = known.digest if known else ""
            if isinstance(finding, Found):
                digest = finding.content.digest
            if twin := self.frontier.url_with(digest):
                finding = _skip(url, SkipReason.DUPLICATE, f"It has the same content as {twin}")
            elif exclusion := self._options.exclusion(url):
                finding = _skip(url, SkipReason.EXCLUDED, exclusion)
            else:
                self._indexed += 1
                self.frontier.mark(url, Visit.INDEXED, digest)
                return finding

        self.frontier.mark(url, Visit.FAILED if is_unsure else Visit.LEFT_OUT)
        if finding.reason is SkipReason.OVER_BUDGET:
            self.doubt(finding.detail)
        elif is_unsure and self._follows_links:
            self.doubt("Some pages could not be read, so pages that they link to may be missing.")
        elif not known and finding.reason in (SkipReason.UNAVAILABLE, SkipReason.ACCESS_DENIED):
            self.doubt("Some addresses failed, so pages that they redirect to may be missing.")
        return finding


def _stand_in(response: Response) -> str:
    """Where it redirects to for now. The query often holds the way back, and is left out."""
    is_temporary = response.status in _TEMPORARY_REDIRECTS
    return page_url(response.location).partition("?")[0] if is_temporary else ""


def _skip(url: str, reason: SkipReason, detail: str) -> Skipped:
    return Skipped(url, url, reason, detail)
