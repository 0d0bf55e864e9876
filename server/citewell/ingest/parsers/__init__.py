"""Reads files as Markdown. Importing this loads none of the libraries that do the reading."""

from citewell.ingest.parsers.document import Format, Page, ParsedDocument
from citewell.ingest.parsers.formats import SUFFIXES, identify
from citewell.ingest.parsers.reading import parse, parse_markdown, parse_stored

__all__ = [
    "SUFFIXES",
    "Format",
    "Page",
    "ParsedDocument",
    "identify",
    "parse",
    "parse_markdown",
    "parse_stored",
]
