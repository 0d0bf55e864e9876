"""Reads HTML."""

from lxml import etree

from citewell.errors import TooLargeError
from citewell.ingest.parsers import limits
from citewell.ingest.parsers.characters import clean, decode
from citewell.ingest.parsers.document import Page, ParsedDocument
from citewell.ingest.parsers.html.facts import FactFinder
from citewell.ingest.parsers.html.furniture import remove_furniture
from citewell.ingest.parsers.html.rendering import Element, render


def read(data: bytes) -> ParsedDocument:
    return read_tree(parse_tree(decode(data)))


def read_tree(root: Element) -> ParsedDocument:
    title = root.findtext("head/title") or ""
    finder = FactFinder(root)
    remove_furniture(root)
    return ParsedDocument(clean(title), [Page(render(root))], facts=finder.facts(root))


def parse_tree(html: str) -> Element:
    parser = etree.HTMLParser(
        encoding="utf-8", huge_tree=True, remove_comments=True, remove_pis=True
    )
    # libxml2 drops whatever follows these end tags, which browsers still show.
    html = clean(html).replace("</body>", "").replace("</html>", "")
    root = etree.fromstring(html.encode() or b" ", parser)
    if root is None:
        return etree.Element("html")
    depth = 0
    for event, _ in etree.iterwalk(root, events=("start", "end")):
        depth += 1 if event == "start" else -1
        if depth > limits.MAX_HTML_DEPTH:
            raise TooLargeError(
                f"The file's elements are nested more than {limits.MAX_HTML_DEPTH:,} deep. "
                "Close its unclosed tags, or save it as PDF."
            )
    return root
