"""Reads PDF. Only the reader's own process imports this, as pdfium is not thread-safe."""

import pypdfium2 as pdfium

from citewell.errors import UnreadableFileError
from citewell.ingest.markdown.writing import escape
from citewell.ingest.parsers.document import Page, ParsedDocument
from citewell.ingest.parsers.text import clean


def read(data: bytes) -> ParsedDocument:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        raise UnreadableFileError("The PDF is corrupt or password protected.") from error
    texts = [clean(page.get_textpage().get_text_range()) for page in pdf]
    return ParsedDocument("", [Page(escape(text), n) for n, text in enumerate(texts, 1)])
