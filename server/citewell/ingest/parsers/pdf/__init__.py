"""Reads PDF. Only the reader's own process imports this, as pdfium is not thread-safe."""

import contextlib
import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby, islice
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from citewell.errors import EmptyDocumentError, TooLargeError, UnreadableFileError
from citewell.ingest.parsers import limits
from citewell.ingest.parsers.document import Page, ParsedDocument
from citewell.ingest.parsers.pdf.rendering import outline_key, render
from citewell.ingest.parsers.pdf.spans import Span, read_spans
from citewell.ingest.parsers.text import clean

_RECOGNISE = "Run text recognition (OCR) on the file and upload the result."
_NOT_A_TITLE = re.compile(r"^(?:untitled|\(anonymous\)|microsoft \w+ - )|\.[a-z]{3,4}$", re.I)
_PAGE_NUMBER = re.compile(r"(?:page |- )?\d{1,4}(?: -| ?(?:of|/) ?\d{1,4})?", re.IGNORECASE)
_MAX_OUTLINE_ENTRIES = 50_000
# A scanner may stamp a few words of real text on its picture of a page.
_STAMP_CHARACTERS = 40


def read(data: bytes) -> ParsedDocument:
    pdf = _open(data)
    pages, scanned, damaged = _read_pages(pdf)
    if not any(pages):
        if damaged:
            raise UnreadableFileError("The PDF's pages are corrupt. Download or export it again.")
        raise EmptyDocumentError(f"The PDF has no text layer, as in a scan. {_RECOGNISE}")
    warnings = []
    if scanned:
        warnings.append(f"There is no text layer on {_page_list(scanned)}. {_RECOGNISE}")
    if damaged:
        warnings.append(f"The PDF is corrupt on {_page_list(damaged)}. Export it again.")
    texts = render(_without_running_text(pages), _outline(pdf))
    numbered = [Page(text, number) for number, text in enumerate(texts, 1) if text]
    return ParsedDocument(_title(pdf), numbered, warnings)


def _open(data: bytes) -> Any:
    try:
        pdf = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableFileError(
                "The PDF is password protected. Save a copy with no password and upload that."
            ) from error
        raise UnreadableFileError("The PDF is corrupt. Download or export it again.") from error
    if len(pdf) > limits.MAX_PDF_PAGES:
        raise TooLargeError(
            f"The PDF has more than {limits.MAX_PDF_PAGES:,} pages. Split it into smaller files."
        )
    return pdf


def _read_pages(pdf: Any) -> tuple[list[list[Span]], list[int], list[int]]:
    """Every page's spans, the numbers of scanned pages, and the numbers of damaged ones."""
    pages, scanned, damaged = [], [], []
    total = 0
    for index in range(len(pdf)):
        spans = []
        try:
            with contextlib.closing(pdf[index]) as page:
                text_page = page.get_textpage()
                total += text_page.count_chars()
                limits.check_text_length(total)
                spans = read_spans(text_page)
                if _is_scan(page, sum(len(span.text) for span in spans)):
                    scanned.append(index + 1)
        except pdfium.PdfiumError:
            damaged.append(index + 1)
        pages.append(spans)
    return pages, scanned, damaged


def _is_scan(page: Any, characters: int) -> bool:
    if characters > _STAMP_CHARACTERS:
        return False
    width, height = page.get_size()
    for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]):
        left, bottom, right, top = image.get_bounds()
        if not characters or (right - left) * (top - bottom) > width * height * 0.7:
            return True
    return False


def _without_running_text(pages: list[list[Span]]) -> list[list[Span]]:
    """Drops page numbers, and all but the first copy of a line that heads or ends most pages."""
    edges = [_edge_spans(spans) for spans in pages]
    copies = Counter(key for spans in edges for key in {_place(span) for span in spans})
    seen = set()
    dropped = set()
    for spans in edges:
        for span in spans:
            key = _place(span)
            if copies[key] < max(2, len(pages) / 2):
                continue
            if key in seen or _PAGE_NUMBER.fullmatch(span.text):
                dropped.add(id(span))
            seen.add(key)
    return [[span for span in spans if id(span) not in dropped] for spans in pages]


def _edge_spans(spans: list[Span]) -> list[Span]:
    """The top and bottom lines, where they stand well apart from the rest of the page."""
    edges = []
    for from_top in (True, False):
        ordered = sorted(spans, key=lambda span: span.y, reverse=from_top)
        line = [span for span in ordered if span.shares_line(ordered[0])]
        rest = ordered[len(line) :]
        if len(line) <= 3 and len(rest) > 2 and abs(rest[0].y - line[0].y) > line[0].size * 2:
            edges += [span for span in line if span.size <= rest[len(rest) // 2].size]
    return edges


def _place(span: Span) -> tuple[int, str]:
    """What stays the same from page to page. Only a number at either end may be the page's."""
    return round(span.y), re.sub(r"^\d+\b|(?:\b\d+ of )?(?<![\d$€£.,])\d+$", "", span.text)


def _outline(pdf: Any) -> dict[tuple[int, str], int]:
    return {
        (target.get_index(), outline_key(entry.get_title())): entry.level
        for entry in islice(pdf.get_toc(), _MAX_OUTLINE_ENTRIES)
        if (target := entry.get_dest())
    }


def _title(pdf: Any) -> str:
    try:
        title = clean(pdf.get_metadata_value("Title")).strip()
    except UnicodeDecodeError:
        return ""
    return "" if _NOT_A_TITLE.search(title) else title


def _page_list(numbers: Sequence[int]) -> str:
    runs = [
        [number for _, number in run]
        for _, run in groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    ]
    names = ", ".join(f"{run[0]} to {run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"pages {names}" if len(numbers) > 1 else f"page {names}"
