"""A site, found by following its links."""

from collections.abc import Generator

from citewell.ingest.sources.protocol import Finding, Sync
from citewell.ingest.sources.web.options import SiteOptions
from citewell.ingest.sources.web.site import Site


class Crawl(SiteOptions):
    def exclusion(self, url: str) -> str:
        if "/_sources/" in url and url.endswith(".txt"):
            return "It is Sphinx's copy of a page's source."
        return super().exclusion(url)

    def read(self, sync: Sync) -> Generator[Finding, None, None]:
        with Site(sync, self, follows_links=True) as site:
            yield from site.start_at(self.url)
            yield from site.visit_all()
