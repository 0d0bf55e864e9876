"""The README and the pages of the manual, as a reader's Markdown renderer sees them."""

import re
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

CHECKOUT = Path(__file__).parents[2]
README = CHECKOUT / "README.md"
PAGES = [README, *sorted(CHECKOUT.glob("docs/*.md"))]


@dataclass(frozen=True)
class Block:
    place: str  # The page and the heading above the block, as in a link.
    language: str
    text: str


def anchors(page):
    return {anchor for anchor, _ in _tokens(page)}


def links(page):
    inline = (child for _, token in _tokens(page) for child in token.children or [])
    return [target for one in inline if (target := one.attrGet("href") or one.attrGet("src"))]


def blocks(page):
    return [
        Block(f"{page.name}#{anchor}", token.info, token.content)
        for anchor, token in _tokens(page)
        if token.type == "fence"
    ]


@cache
def _tokens(page):
    """Each token, with the anchor of its section."""
    anchor, found = "", []
    for previous, token in pairwise(MarkdownIt().enable("table").parse(page.read_text())):
        if previous.type == "heading_open":
            anchor = re.sub(r"[^\w -]", "", token.content.lower()).replace(" ", "-")
        found.append((anchor, token))
    return found
