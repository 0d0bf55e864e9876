"""Hands a file to its reader, and holds every result to the same promises."""

from dataclasses import replace

from citewell.errors import EmptyDocumentError
from citewell.ingest.markdown.blocks import iter_blocks
from citewell.ingest.markdown.plain import block_text
from citewell.ingest.parsers import limits
from citewell.ingest.parsers.characters import decode
from citewell.ingest.parsers.document import Format, ParsedDocument
from citewell.ingest.parsers.isolation import read_in_child
from citewell.ingest.parsers.text import read_markdown, read_text

_NO_TEXT = {
    Format.HTML: "The page has no text. If scripts draw it, save it from a browser first.",
    Format.DOCX: "The DOCX has no text. If it holds pictures of text, run text recognition (OCR).",
    Format.CSV: "The file has only empty cells. Upload one that holds text.",
}
# Their headings, such as "Sheet1", say less than the file's name.
_NAMED_BY_FILE = (Format.TEXT, Format.CSV, Format.XLSX)


def parse(data: bytes, format: Format, *, from_visitor: bool = False) -> ParsedDocument:
    """Blocks until the file is read. The result always holds some text."""
    if format is Format.MARKDOWN:
        return parse_markdown(decode(data))
    if format is Format.TEXT:
        return _finished(read_text(decode(data)), format)
    return _finished(read_in_child(data, format, from_visitor=from_visitor), format)


def parse_stored(data: bytes, format: Format, file_name: str) -> ParsedDocument:
    """Content with no file name came as text, so its encoding needs no guess."""
    return parse(data, format) if file_name else parse_markdown(data.decode())


def parse_markdown(text: str) -> ParsedDocument:
    return _finished(read_markdown(text), Format.MARKDOWN)


def _finished(document: ParsedDocument, format: Format) -> ParsedDocument:
    blocks = (block for page in document.pages for block in iter_blocks(page.markdown))
    if not any(map(block_text, blocks)):
        raise EmptyDocumentError(
            _NO_TEXT.get(format, "The document has no text. Add some and send it again.")
        )
    title = " ".join(document.title.split())
    if not title and format not in _NAMED_BY_FILE:
        opening = iter_blocks(document.pages[0].markdown)
        headings = (block_text(block) for block in opening if block.kind == "heading")
        title = next(filter(None, headings), "")
    return replace(document, title=title[: limits.MAX_TITLE_CHARACTERS])
