"""Reads a page's text as spans: runs of words on one line, with no wide gap between them."""

import ctypes
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import pypdfium2.raw as raw

from citewell.ingest.parsers.text import clean

# Stands for a hyphen at the end of a line, which may or may not belong to the word.
LINE_HYPHEN = "\u2027"
# Word draws its bullets from private characters of the Symbol and Wingdings fonts.
BULLETS = "•◦▪▫■●○‣⁃\uf0a7\uf0b7\uf0d8\uf0fc"

_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_MARKER = re.compile(rf"[{BULLETS}o*–-]|\(?(?:[0-9]{{1,3}}|[a-z])[.)]")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx|sfbx", re.IGNORECASE)
_CODE_FONT = re.compile(rb"courier|consol|mono(?!type)|menlo|monaco|cmtt|sftt", re.IGNORECASE)
_WIDE_GAP_EMS = 0.9


@dataclass(slots=True)
class Span:
    """Positions are in points, turned so that the text reads left to right and `y` grows up."""

    text: str
    left: float
    right: float
    y: float
    size: float
    bold: bool
    monospaced: bool
    # How many more characters have this size than another. A label in small capitals is outvoted.
    size_lead: int

    def shares_line(self, other: "Span") -> bool:
        return abs(self.y - other.y) < max(self.size, other.size) * 0.55


def read_spans(text_page: Any) -> list[Span]:
    """In the order of drawing, which follows columns better than any guess from positions."""
    spans: list[Span] = []
    for word in _words(text_page.raw, text_page.count_chars()):
        if not word.text:
            continue
        if spans and _continues(spans[-1], word):
            _extend(spans[-1], word)
        else:
            spans.append(word)
    return spans


def _continues(span: Span, word: Span) -> bool:
    if not span.shares_line(word):
        return False
    if word.left < span.left:
        return word.right > span.left - word.size  # Scripts written from right to left.
    wide = _MARKER.fullmatch(span.text) or (span.monospaced and word.monospaced)
    return word.left - span.right < max(span.size, word.size) * (3 if wide else _WIDE_GAP_EMS)


def _extend(span: Span, word: Span) -> None:
    span.size_lead += word.size_lead if word.size == span.size else -word.size_lead
    if span.size_lead < 0 or _MARKER.fullmatch(span.text):
        span.size, span.y, span.size_lead = word.size, word.y, abs(span.size_lead)
    if span.text in BULLETS:
        span.monospaced = word.monospaced
    span.text += " " + word.text
    span.left, span.right = min(span.left, word.left), max(span.right, word.right)
    span.bold &= word.bold
    span.monospaced &= word.monospaced


def _words(handle: Any, length: int) -> Iterator[Span]:
    # Read one at a time, as only then do places in the string match pdfium's own.
    codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(length))
    characters = "".join(chr(code) if 0 < code < 0x110000 else " " for code in codes)
    for found in _WORD.finditer(characters):
        word, on_one_line = _measure(handle, found[0], found.start())
        if on_one_line:
            yield word
        else:
            # pdfium takes a column of single digits for one word written downwards.
            letters = enumerate(found[0], found.start())
            yield from (_measure(handle, letter, index)[0] for index, letter in letters)


def _measure(handle: Any, text: str, first: int) -> tuple[Span, bool]:
    """The word that starts at index `first`, and whether it ends on the line it starts on."""
    matrix, box = raw.FS_MATRIX(), raw.FS_RECTF()
    x, y = ctypes.c_double(), ctypes.c_double()
    raw.FPDFText_GetMatrix(handle, first, matrix)
    angle = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) * math.pi / 2
    cos, sin = math.cos(angle), math.sin(angle)
    edges, baselines = [], []
    for index in (first, first + len(text) - 1):
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        edges += [box.left * cos + box.bottom * sin, box.right * cos + box.top * sin]
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        baselines.append(y.value * cos - x.value * sin)
    font = ctypes.create_string_buffer(256)
    raw.FPDFText_GetFontInfo(handle, first, font, len(font), None)
    size = abs(raw.FPDFText_GetFontSize(handle, first)) * math.hypot(matrix.c, matrix.d)
    word = Span(
        text=_word_text(text),
        left=min(edges),
        right=max(edges),
        y=baselines[0],
        size=max(1, round(size * 2) / 2),
        bold=bool(_BOLD_FONT.search(font.value)),
        monospaced=bool(_CODE_FONT.search(font.value)),
        size_lead=len(text),
    )
    slanted = abs(matrix.a * matrix.b) > 0.01 * (matrix.a**2 + matrix.b**2)
    return word, slanted or abs(baselines[0] - baselines[1]) < word.size


def _word_text(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    paired = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return clean(re.sub("[\x02\ufffe\xad]$", LINE_HYPHEN, paired)).strip()
