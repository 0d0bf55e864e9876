"""Turns the passages that a reply used into citations."""

import textwrap
from collections.abc import Sequence
from itertools import groupby
from urllib.parse import quote as percent_encode

from citewell.answer.passages import Passage
from citewell.answer.quote.completion import with_context
from citewell.answer.quote.writing import as_markdown
from citewell.answer.ranking.excerpts import Excerpt, excerpts_of
from citewell.answer.relative_links import with_working_links
from citewell.answer.values import Citation
from citewell.text import tokenizer
from citewell.text.markdown.blocks import MAX_NESTING, list_items, split_blocks, table_rows
from citewell.text.markdown.plain import block_text, row_text

_FRAGMENT_CHARACTERS = 60
_DISTINCT_CHARACTERS = 30


def cite(used: Sequence[Passage], reply: str) -> list[Citation]:
    """Cites each section that a chat model used, quoting the excerpt most like its reply."""
    return [_closest(number, passage, reply) for number, passage in enumerate(used, 1)]


def _closest(number: int, section: Passage, reply: str) -> Citation:
    said = set(tokenizer.terms(reply, section.language))

    def shared_words(excerpt: Excerpt) -> int:
        text = " ".join(part.text for part in excerpt.parts)
        return len(said.intersection(tokenizer.terms(text, section.language)))

    excerpts = [one for chunk in section.chunks or [section] for one in excerpts_of(chunk)]
    if not excerpts:
        return citation_of(number, section, section.content)
    best = max(excerpts, key=shared_words)
    parts = [best.all_parts[index] for index in with_context(best.all_parts, best.indexes)]
    return citation_of(number, best.passage, as_markdown(parts))


def citation_of(number: int, passage: Passage, quote: str) -> Citation:
    return Citation(
        number=number,
        document_id=passage.document_id,
        chunk_id=passage.chunk_id,
        title=passage.title,
        url=link_to(passage.url, passage.page, quote),
        quote=with_working_links(quote, passage),
        page=passage.page,
        headings=passage.headings,
    )


def link_to(url: str, page: int, quote: str) -> str:
    """Returns the address that opens a document at the quote, or at its page of a PDF."""
    if not url:
        return ""
    if page:
        return f"{url.partition('#')[0]}#page={page}"
    fragment = _text_fragment(quote)
    return f"{url}{'' if '#' in url else '#'}:~:text={fragment}" if fragment else url


def _text_fragment(markdown: str, depth: int = 0) -> str:
    """Names the first words of a quote as a page shows them, for a link that scrolls to them."""
    # Browsers match a fragment only within one block, such as an item or a cell.
    blocks = [block for block in split_blocks(markdown) if block.kind != "heading"]
    for block in sorted(blocks, key=lambda block: block.kind in ("table", "code")):
        if block.kind == "table":
            fragment = _row_fragment(block.text)
        elif block.kind == "list" and depth < MAX_NESTING:
            # An item's number is no part of the page's text.
            items = (_text_fragment(body, depth + 1) for _, body in list_items(block.text))
            fragment = next(filter(None, items), "")
        else:
            fragment = _opening_words(block_text(block).strip().partition("\n")[0])
        if fragment:
            return fragment
    return ""


def _row_fragment(table: str) -> str:
    """Names the first cell below the header. The next cell tells a short one from its like."""
    rows = list(table_rows(table))
    row = rows[1] if len(rows) > 1 else rows[0]
    # A cell that spans several columns is repeated in each.
    cells = [text for text, _ in groupby(filter(None, (row_text([cell]) for cell in row)))]
    if not cells:
        return ""
    is_short = len(cells) > 1 and len(cells[0]) < _DISTINCT_CHARACTERS
    following = _opening_words(cells[1]) if is_short else ""
    return _opening_words(cells[0]) + (following and f",-{following}")


def _opening_words(line: str) -> str:
    # Whole words only, as browsers match no part of one.
    words = textwrap.shorten(line, _FRAGMENT_CHARACTERS, placeholder="")
    # A text fragment gives `-` a meaning of its own.
    return percent_encode(words, safe="").replace("-", "%2D")
