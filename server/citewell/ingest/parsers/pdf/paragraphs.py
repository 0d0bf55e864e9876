"""Groups a page's lines into paragraphs, and joins the lines of each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import mode

from citewell.ingest.parsers.pdf.spans import BULLETS, LINE_HYPHEN, Span

ITEM_MARKER = re.compile(rf"[{BULLETS}] *(?=\S)|[*–-] +|(?P<number>[0-9]{{1,3}}[.)]) +")

_SENTENCE_END = re.compile(r"""[.!?:。！？：]["'”’)]?$""")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]")
_WORD = re.compile(rf"[\w{LINE_HYPHEN}-]+")
_RUNS_ON = re.compile(r"(?:\w[-–@]|://)$")
_NEIGHBOURS = 4


def group_paragraphs(lines: list[Span]) -> Iterator[list[Span]]:
    pitches = [round((above.y - line.y) / line.size, 1) for above, line in pairwise(lines)]
    usual = [pitch for pitch in pitches if 0.9 < pitch < 2.5]
    # Too few lines cannot tell wide line spacing from gaps between paragraphs.
    max_pitch = max(1.5, mode(usual) * 1.15) if len(usual) > 5 else 1.7
    start = 0
    for index in range(1, len(lines)):
        if not _continues(lines, index, max_pitch):
            yield lines[start:index]
            start = index
    if lines:
        yield lines[start:]


def _continues(lines: list[Span], index: int, max_pitch: float) -> bool:
    above, line = lines[index - 1], lines[index]
    pitch = (above.y - line.y) / line.size
    if above.monospaced and line.monospaced:
        return 0 < pitch < max_pitch * 2
    ended = bool(_SENTENCE_END.search(above.text))
    if abs(above.size - line.size) > 0.12 * min(above.size, line.size):
        return False
    marker = ITEM_MARKER.match(line.text)
    if marker and (line.text[0] in BULLETS or ended or ITEM_MARKER.match(above.text)):
        return False
    if not ended and line.text[0].islower():
        return pitch < 2.5  # Also at the top of the next column.
    if not 0 < pitch < max_pitch or _stops_short(lines, index - 1):
        return False
    if above.bold != line.bold:
        return False
    indented = line.left > above.left + line.size * 0.7 and not ITEM_MARKER.match(above.text)
    return not (ended and indented)


def _stops_short(lines: list[Span], index: int) -> bool:
    """Whether the next line's first word would have fitted, so that the author broke the line."""
    line, below = lines[index], lines[index + 1]
    near = lines[max(0, index - _NEIGHBOURS) : index + _NEIGHBOURS + 1]
    reach = line.size * _NEIGHBOURS * 2.5
    column = (one for one in near if one.left <= line.right and abs(one.y - line.y) < reach)
    margin = max(other.right for other in column if other.size <= line.size)
    word = 1 if _UNSPACED.match(below.text) else len(below.text.partition(" ")[0])
    word_width = (below.right - below.left) * (word + 1) / len(below.text)
    return line.right + word_width + 2 * line.size < margin


class LineJoiner:
    """Undoes hyphenation. The document's own words tell "cur-rent" from "long-term"."""

    def __init__(self, lines: Iterable[str]) -> None:
        text = " ".join(lines).replace(LINE_HYPHEN + " ", LINE_HYPHEN)
        self._words = {word[0].lower() for word in _WORD.finditer(text)}

    def join(self, lines: Sequence[str]) -> str:
        parts = [
            line.removesuffix(LINE_HYPHEN) + self._gap(line, below)
            for line, below in pairwise(lines)
        ]
        return "".join(parts) + "".join(line.replace(LINE_HYPHEN, "-") for line in lines[-1:])

    def _gap(self, line: str, below: str) -> str:
        if not line.endswith(LINE_HYPHEN):
            unspaced = _UNSPACED.match(line[-1]) and _UNSPACED.match(below)
            return "" if unspaced or _RUNS_ON.search(line[-3:]) else " "
        head = re.split(r"\W", line[:-1])[-1].lower()
        tail = re.split(r"\W", below, maxsplit=1)[0]
        if head + tail.lower() in self._words:
            return ""
        compound = f"{head}-{tail}" in self._words or {head, tail} <= self._words
        return "-" if compound or not tail[:1].islower() else ""
