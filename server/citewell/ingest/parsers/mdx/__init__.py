"""Reads MDX, and the Markdown with components that documentation generators accept."""

from citewell.ingest.parsers.characters import decode
from citewell.ingest.parsers.document import Page, ParsedDocument
from citewell.ingest.parsers.mdx.conversion import to_markdown
from citewell.ingest.parsers.text import read_markdown


def read(data: bytes) -> ParsedDocument:
    document = read_markdown(decode(data))
    return ParsedDocument(document.title, [Page(to_markdown(document.pages[0].markdown))])
