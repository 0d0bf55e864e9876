"""A site, found through a sitemap, a sitemap index, a list of addresses or an `llms.txt`."""

import gzip
import io
import re
import zlib
from collections import deque
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from xml.etree import ElementTree

from citewell.errors import CitewellError, PermissionDeniedError, TooLargeError, UnreadableFileError
from citewell.ingest.sources.protocol import EmptyListingError, Finding, Sync, SyncFailedError
from citewell.ingest.sources.web.options import SiteOptions
from citewell.ingest.sources.web.polite_fetcher import RETRIES, checked
from citewell.ingest.sources.web.site import SiteCrawler
from citewell.outbound.urls import origin, page_url
from citewell.parsing.characters import decode
from citewell.store.tables import now

MAX_BYTES = 52_428_800  # The protocol's own limit, unpacked.
MAX_SITEMAPS = 1_000
MAX_DEPTH = 3

_LINK_OR_ADDRESS = re.compile(r"\]\(\s*<?((?:[^\s()<>]|\([^\s()]*\))+)|^\s*?(https?://\S+)", re.M)


@dataclass(frozen=True)
class Listed:
    url: str
    lastmod: str = ""
    is_sitemap: bool = False


class Sitemap(SiteOptions):
    def read(self, sync: Sync) -> Generator[Finding, None, None]:
        with SiteCrawler(sync, self, follows_links=False) as site:
            yield from self._list(sync, site)
            if not (first := site.frontier.first_waiting()):
                if site.warnings:
                    raise SyncFailedError(next(iter(site.warnings)))
                raise EmptyListingError(f"{self.url} lists no page.")
            own = (url for url in site.frontier if origin(url) in site.origins)
            if not (front_page := next(own, "")):
                raise SyncFailedError(
                    f"{self.url} lists only pages on other sites, such as {first}. "
                    "Correct the site's address where the sitemap is generated."
                )
            # The front page is read first whatever the sitemap's order, so it keeps the footer.
            yield from site.visit(front_page)
            yield from site.visit_all()

    def _list(self, sync: Sync, site: SiteCrawler) -> Iterator[Finding]:
        waiting, seen = deque([(self.url, 0)]), {self.url}
        while waiting:
            url, depth = waiting.popleft()
            try:
                response = checked(sync.http.follow(url, RETRIES, MAX_BYTES))
                if not depth:
                    site.origins = _spellings(url) | _spellings(response.url)
                for listed in read_list(response.body, response.url):
                    if not listed.is_sitemap:
                        site.frontier.add([listed.url], _reliable(listed.lastmod))
                    elif depth >= MAX_DEPTH or len(seen) >= MAX_SITEMAPS:
                        site.warn(
                            f"There are over {MAX_SITEMAPS:,} sitemaps, or they are nested over "
                            f"{MAX_DEPTH} deep. The rest were not read."
                        )
                    elif listed.url not in seen:
                        seen.add(listed.url)
                        waiting.append((listed.url, depth + 1))
            except CitewellError as error:
                if not depth:
                    # A refusal, or a page in the sitemap's place: the site may need a sign-in now.
                    if isinstance(error, PermissionDeniedError | UnreadableFileError):
                        yield from site.visit_known(on_any_origin=True)
                    raise SyncFailedError(f"{url} could not be read. {error}") from None
                site.warn(f"{url} could not be read. {error}")
            sync.pause(self.delay_seconds)


def read_list(data: bytes, url: str) -> Iterator[Listed]:
    """Parses a list of URLs. Its format is sniffed, since names and media types are often wrong."""
    if data.startswith(b"\x1f\x8b"):
        data = _unpacked(data)
    text = decode(data).lstrip() if data else ""
    if text.startswith("<") and not re.match(r"<!--(?s:.*?)-->\s*#", text):
        return _read_xml(text, url)
    if not (found := _LINK_OR_ADDRESS.findall(text)):
        raise UnreadableFileError("It lists no page.")
    addresses = (page_url(link or bare, url) for link, bare in found)
    return (Listed(address) for address in addresses if address not in ("", url))


def _unpacked(data: bytes) -> bytes:
    try:
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MAX_BYTES + 1)
    except (OSError, EOFError, zlib.error):
        raise UnreadableFileError("Its gzip data is corrupt or was cut short.") from None
    if len(data) > MAX_BYTES:
        raise TooLargeError(f"It unpacks to more than {MAX_BYTES >> 20} MB.")
    return data


def _read_xml(text: str, url: str) -> Iterator[Listed]:
    if not re.search(r"<(?:\w+:)?(?:urlset|sitemapindex)\b", text[:10_000]):
        raise UnreadableFileError(
            "It is no sitemap. To read a web page and its links, add a crawl."
        )
    if "<!ENTITY" in text:
        raise UnreadableFileError("It declares XML entities, which no sitemap needs.")
    try:
        for _, element in ElementTree.iterparse(io.StringIO(text)):
            kind = element.tag.rpartition("}")[2]
            if kind in ("url", "sitemap"):
                location = element.findtext("{*}loc", "").strip()
                if address := location and page_url(location, url):
                    lastmod = element.findtext("{*}lastmod", "").strip()[:40]
                    yield Listed(address, lastmod, is_sitemap=kind == "sitemap")
                element.clear()
    except ElementTree.ParseError as error:
        raise UnreadableFileError(f"Its XML is malformed at line {error.position[0]:,}.") from None


def _spellings(url: str) -> set[str]:
    """Returns the origin's http, https and `www` variants, since sitemaps often lag a move."""
    name = origin(url).partition("://")[2].removeprefix("www.")
    return {f"{scheme}://{www}{name}" for scheme in ("http", "https") for www in ("", "www.")}


def _reliable(lastmod: str) -> str:
    """Drops a `lastmod` that is a day not yet over everywhere, which could hide a second edit."""
    try:
        is_over = date.fromisoformat(lastmod) < now().date() - timedelta(days=1)
    except ValueError:
        return lastmod if "T" in lastmod else ""
    return lastmod if is_over else ""
