"""Reads a page's text as spans: runs of words on one line, with no wide gap between them."""

import ctypes
import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import pypdfium2.raw as raw

from citewell.ingest.parsers.characters import clean, superscript
from citewell.surrogates import mended

# Stands for a hyphen at the end of a line, which may or may not belong to the word.
LINE_HYPHEN = "\u2027"
# Word draws its bullets from private characters of the Symbol and Wingdings fonts.
BULLETS = "•◦▪▫■●○‣⁃\uf0a7\uf0b7\uf0d8\uf0fc"

_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_MARKER = re.compile(rf"[{BULLETS}o*–-]|\(?(?:[0-9]{{1,3}}|[a-z])[.)]")
_BOLD_FONT = re.compile(rb"bold|black|heavy|demi|cmbx|sfbx", re.IGNORECASE)
_CODE_FONT = re.compile(rb"courier|consol|mono(?!type)|menlo|monaco|cmtt|sftt", re.IGNORECASE)
_WIDE_GAP_EMS = 0.9
_RAISED_EMS = 0.2


class Style(NamedTuple):
    size: float
    bold: bool
    monospaced: bool


class _Space(NamedTuple):
    offset: int  # In the span's text.
    left: float
    right: float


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
    quarter_turns: int
    # How many more characters have this size than another. A label in small capitals is outvoted.
    size_lead: int
    spaces: list[_Space] = field(default_factory=list)

    def shares_line(self, other: "Span") -> bool:
        return abs(self.y - other.y) < max(self.size, other.size) * 0.55

    def split_at(self, edge: float) -> list["Span"]:
        """Two spans if a word other than the first starts at `edge`, else this one."""
        for offset, left, right in self.spaces:
            if abs(right - edge) < self.size * 0.1:
                later = [_Space(n - offset - 1, *ends) for n, *ends in self.spaces if n > offset]
                return [
                    replace(self, text=self.text[:offset], right=left, spaces=[]),
                    replace(self, text=self.text[offset + 1 :], left=right, spaces=later),
                ]
        return [self]


def body_style(pages: list[list[Span]]) -> Style:
    """The style that most of the text is in."""
    styles: Counter[tuple[float, bool, bool]] = Counter()
    for spans in pages:
        for span in spans:
            styles[span.size, span.bold, span.monospaced] += len(span.text)
    return Style(*styles.most_common(1)[0][0])


def upright(spans: list[Span]) -> list[Span]:
    """Those that run the same way as most of the page's text. Others' positions do not compare."""
    turns: Counter[int] = Counter()
    for span in spans:
        turns[span.quarter_turns] += len(span.text)
    usual = max(turns, key=turns.__getitem__, default=0)
    return [span for span in spans if span.quarter_turns == usual]


def read_spans(text_page: Any) -> list[Span]:
    """In the order of drawing, which follows columns better than any guess from positions."""
    spans: list[Span] = []
    for word in _words(text_page.raw, text_page.count_chars()):
        if word.text.endswith("....") and not word.monospaced:
            word.text = word.text.rstrip(".")  # Dots that lead the eye to the next column.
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
    if word.text.isdigit() and word.size < span.size and word.y > span.y + span.size * _RAISED_EMS:
        word.text = superscript(word.text)
    span.size_lead += word.size_lead if word.size == span.size else -word.size_lead
    if span.size_lead < 0 or _MARKER.fullmatch(span.text):
        span.size, span.y, span.size_lead = word.size, word.y, abs(span.size_lead)
    if span.text in BULLETS:
        span.monospaced = word.monospaced
    span.spaces.append(_Space(len(span.text), span.right, word.left))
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
    quarter_turns = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2))
    angle = quarter_turns * math.pi / 2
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
    slanted = abs(matrix.a * matrix.b) > 0.01 * (matrix.a**2 + matrix.b**2)
    rise = baselines[1] - baselines[0]
    if text[-1].isdigit() and size * _RAISED_EMS < rise < size and not slanted:
        text = _with_raised_end(handle, text, first, angle, baselines[0] + rise / 2)
    word = Span(
        text=_word_text(text),
        left=min(edges),
        right=max(edges),
        y=baselines[0],
        size=max(1, round(size * 2) / 2),
        bold=bool(_BOLD_FONT.search(font.value)),
        monospaced=bool(_CODE_FONT.search(font.value)),
        quarter_turns=quarter_turns % 4,
        size_lead=len(text),
    )
    return word, slanted or abs(rise) < word.size


def _with_raised_end(handle: Any, text: str, first: int, angle: float, height: float) -> str:
    x, y = ctypes.c_double(), ctypes.c_double()
    end = len(text)
    while end and text[end - 1].isdigit():
        raw.FPDFText_GetCharOrigin(handle, first + end - 1, x, y)
        if y.value * math.cos(angle) - x.value * math.sin(angle) < height:
            break
        end -= 1
    return text[:end] + superscript(text[end:])


def _word_text(word: str) -> str:
    if word.isascii() and word.isprintable():
        return word
    return clean(re.sub("[\x02\ufffe\xad]$", LINE_HYPHEN, mended(word))).strip()
