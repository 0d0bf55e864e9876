"""Turns the passages that a reply used into citations that open the document at the right place."""

import textwrap
from urllib.parse import quote as percent_encode

from citewell.answer.values import Citation, Composed, Ending, Source
from citewell.ingest.markdown import plain_text, split_blocks
from citewell.store.tables import Outcome, RefusalReason

_FRAGMENT_CHARACTERS = 60


def cite(reply: Composed) -> Ending:
    if reply.outcome is Outcome.REFUSED:
        return Ending(reply.outcome, refusal=RefusalReason.NOT_IN_PASSAGES)
    citations = [
        Citation(
            number=number,
            document_id=source.passage.ranking.document_id,
            title=source.passage.title,
            url=_link(source),
            quote=source.quote,
            page=source.passage.page,
            headings=source.passage.headings,
        )
        for number, source in enumerate(reply.sources, 1)
    ]
    return Ending(reply.outcome, citations)


def _link(source: Source) -> str:
    url = source.passage.url
    if not url:
        return ""
    if source.passage.page:
        return f"{url.partition('#')[0]}#page={source.passage.page}"
    opening = _opening_words(source.quote)
    if not opening:
        return url
    # A text fragment gives `-` a meaning of its own.
    fragment = percent_encode(opening, safe="").replace("-", "%2D")
    return f"{url}{'' if '#' in url else '#'}:~:text={fragment}"


def _opening_words(quote: str) -> str:
    """From one line of prose: browsers match a fragment only within one block of the page."""
    prose = [block for block in split_blocks(quote) if block.kind in ("paragraph", "list")]
    lines = plain_text(prose[0].text).strip().splitlines() if prose else []
    # Whole words only, as browsers match no part of one.
    return textwrap.shorten(lines[0], _FRAGMENT_CHARACTERS, placeholder="") if lines else ""
