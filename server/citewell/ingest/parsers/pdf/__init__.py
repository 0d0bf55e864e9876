"""Reads PDF. Only the reader's own process imports this, as pdfium is not thread-safe."""

import contextlib
import re
from collections.abc import Sequence
from itertools import groupby, islice
from typing import Any

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from citewell.errors import EmptyDocumentError, TooLargeError, UnreadableFileError
from citewell.ingest.parsers import limits
from citewell.ingest.parsers.characters import clean
from citewell.ingest.parsers.document import Page, ParsedDocument
from citewell.ingest.parsers.pdf.margins import without_running_text
from citewell.ingest.parsers.pdf.rendering import outline_key, render
from citewell.ingest.parsers.pdf.spans import Span, read_spans

_RECOGNISE = "Run text recognition (OCR) on the file and upload the result."
_NOT_A_TITLE = re.compile(r"^(?:untitled|\(anonymous\)|microsoft \w+ - )|\.[a-z]{3,4}$", re.I)
_MAX_OUTLINE_ENTRIES = 50_000
# A scanner may stamp a few words of real text on its picture of a page.
_STAMP_CHARACTERS = 40
_SCAN_SHARE = 0.7
# A page with less text than this, and more pictures, may say most of what it says in them.
_PICTURED_SHARE = 0.2
_SPARSE_CHARACTERS = 1_000


def read(data: bytes) -> ParsedDocument:
    pdf = _open(data)
    pages, pictured, damaged = _read_pages(pdf)
    if not any(pages):
        if damaged:
            raise UnreadableFileError("The PDF's pages are corrupt. Download or export it again.")
        raise EmptyDocumentError(f"The PDF has no text layer, as in a scan. {_RECOGNISE}")
    pages = without_running_text(pages)
    scanned = [number for number, share in pictured.items() if _is_scan(pages[number - 1], share)]
    warnings = []
    if scanned:
        warnings.append(f"There is no text layer on {_page_list(scanned)}. {_RECOGNISE}")
    if figures := [n for n in pictured if pictured[n] > _PICTURED_SHARE and n not in scanned]:
        warnings.append(
            f"Pictures fill much of {_page_list(figures)}, and any text in them was not read. "
            "If it matters, run text recognition (OCR) on the file."
        )
    if damaged:
        warnings.append(f"The PDF is corrupt on {_page_list(damaged)}. Export it again.")
    texts = render(pages, _outline(pdf))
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


def _read_pages(pdf: Any) -> tuple[list[list[Span]], dict[int, float], list[int]]:
    """Every page's spans, the share that pictures cover by page number, and the damaged pages."""
    pages, pictured, damaged = [], {}, []
    total = 0
    for index in range(len(pdf)):
        spans = []
        try:
            with contextlib.closing(pdf[index]) as page:
                text_page = page.get_textpage()
                total += text_page.count_chars()
                limits.check_text_length(total)
                spans = read_spans(text_page)
                if text_page.count_chars() < _SPARSE_CHARACTERS:
                    pictured[index + 1] = _pictured_share(page)
        except pdfium.PdfiumError:
            damaged.append(index + 1)
        pages.append(spans)
    return pages, pictured, damaged


def _pictured_share(page: Any) -> float:
    width, height = page.get_size()
    bounds = (image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return float(area / max(1, width * height))


def _is_scan(spans: list[Span], pictured_share: float) -> bool:
    characters = sum(len(span.text) for span in spans)
    return characters <= _STAMP_CHARACTERS and pictured_share > (_SCAN_SHARE if characters else 0)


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
