"""Writes a PDF's spans as Markdown, judging headings against the type of the whole document."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby

from citewell.ingest.markdown.writing import (
    escape,
    escape_inline,
    write_code,
    write_heading,
    write_table,
)
from citewell.ingest.parsers.pdf.footnotes import notes_last
from citewell.ingest.parsers.pdf.paragraphs import ITEM_MARKER, LineJoiner, group_paragraphs
from citewell.ingest.parsers.pdf.spans import Span, body_style
from citewell.ingest.parsers.pdf.tables import Table, lines_and_tables

_Paragraph = list[Span]

_LARGER = 1.15
_MAX_HEADING_CHARACTERS = 160
_MAX_BOLD_HEADING_CHARACTERS = 80


def outline_key(heading: str) -> str:
    """A heading's letters: the outline often leaves out the numbers that the page shows."""
    return re.sub(r"[\W\d]", "", heading).casefold()


def render(pages: list[list[Span]], outline: Mapping[tuple[int, str], int]) -> list[str]:
    """`outline` gives the depth of a heading by its page's index and its `outline_key`."""
    return list(_Renderer(pages, outline).pages())


class _Renderer:
    def __init__(self, pages: list[list[Span]], outline: Mapping[tuple[int, str], int]) -> None:
        self._size, self._bold, self._monospaced = body_style(pages)
        self._outline = outline
        self._joiner = LineJoiner(span.text for spans in pages for span in spans)
        self._pages = [list(self._parts(notes_last(spans))) for spans in pages]
        ranks = {
            self._heading_rank(part, index)
            for index, parts in enumerate(self._pages)
            for part in parts
            if not isinstance(part, Table)
        }
        self._ranks = sorted(rank for rank in ranks if rank)

    def pages(self) -> Iterator[str]:
        _carry_table_headers(self._pages)
        for index, parts in enumerate(self._pages):
            blocks = [self._block(part, index) for part in parts]
            runs = groupby(blocks, key=lambda block: bool(ITEM_MARKER.match(block)))
            yield "\n\n".join(("\n" if items else "\n\n").join(run) for items, run in runs)

    def _parts(self, spans: list[Span]) -> Iterator[_Paragraph | Table]:
        lines: list[Span] = []
        for part in lines_and_tables(spans):
            if isinstance(part, Table):
                yield from group_paragraphs(lines)
                yield part
                lines = []
            else:
                # Where everything is typewritten, the font says nothing about code.
                part.monospaced &= not self._monospaced
                lines.append(part)
        yield from group_paragraphs(lines)

    def _heading_rank(self, lines: _Paragraph, page: int) -> tuple[float, int] | None:
        """Sorts outer headings first. None for a paragraph that is no heading."""
        text, size = " ".join(line.text for line in lines), lines[0].size
        if len(text) > _MAX_HEADING_CHARACTERS or len(key := outline_key(text)) < 2:
            return None
        if (page, key) in self._outline:
            return -size, self._outline[page, key]
        if text.endswith((".", ",", ";", "。")) or text[0].islower() or lines[0].monospaced:
            return None
        bold = all(line.bold for line in lines) and not self._bold and size >= self._size
        if size >= self._size * _LARGER or (bold and len(text) <= _MAX_BOLD_HEADING_CHARACTERS):
            return -size, 0
        return None

    def _block(self, part: _Paragraph | Table, page: int) -> str:
        if isinstance(part, Table):
            join = self._joiner.join
            return write_table([[escape_inline(join(cell)) for cell in row] for row in part.rows])
        text = self._joiner.join([line.text for line in part])
        if rank := self._heading_rank(part, page):
            return write_heading(min(6, self._ranks.index(rank) + 1), escape_inline(text))
        if all(line.monospaced for line in part):
            return write_code("", self._code(part))
        if item := ITEM_MARKER.match(text):
            return f"{item['number'] or '-'} {escape(text[item.end() :])}"
        return escape(text)

    def _code(self, lines: _Paragraph) -> str:
        margin = min(line.left for line in lines)
        # A character of a typewriter font is 0.6 of its size wide.
        indents = (min(80, round((line.left - margin) / (line.size * 0.6))) for line in lines)
        texts = (self._joiner.join([line.text]) for line in lines)
        return "\n".join(" " * indent + text for indent, text in zip(indents, texts, strict=True))


def _carry_table_headers(pages: list[list[_Paragraph | Table]]) -> None:
    """Gives its header to a table that runs on from the page before."""
    header: list[list[str]] = []
    for parts in filter(None, pages):
        first, last = parts[0], parts[-1]
        if (
            isinstance(first, Table)
            and len(first.rows[0]) == len(header)
            and first.rows[0] != header
        ):
            first.rows.insert(0, header)
        header = last.rows[0] if isinstance(last, Table) else []
