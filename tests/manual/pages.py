"""The README and the pages of the manual, as a reader's Markdown renderer sees them."""

import re
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

from markdown_it import MarkdownIt

CHECKOUT = Path(__file__).parents[2]
README = CHECKOUT / "README.md"
PAGES = [README, *sorted(CHECKOUT.glob("docs/*.md"))]


def anchors(page):
    return {anchor for anchor, _ in _tokens(page)}


def links(page):
    return [url for one in _inline(page) if (url := one.attrGet("href") or one.attrGet("src"))]


def code_spans(page):
    return [one.content for one in _inline(page) if one.type == "code_inline"]


def examples(page):
    """Each fenced block, named like a link to its section. A section's second ends in `/2`."""
    counts, found = Counter(), {}
    for anchor, token in _tokens(page):
        if token.type == "fence":
            counts[anchor] += 1
            number = f"/{counts[anchor]}" if counts[anchor] > 1 else ""
            found[f"{page.name}#{anchor}{number}"] = token.content
    return found


def _inline(page):
    return [child for _, token in _tokens(page) for child in token.children or []]


@cache
def _tokens(page):
    """Each token, with the anchor of its section."""
    anchor, found = "", []
    for previous, token in pairwise(MarkdownIt().enable("table").parse(page.read_text())):
        if previous.type == "heading_open":
            anchor = re.sub(r"[^\w -]", "", token.content.lower()).replace(" ", "-")
        found.append((anchor, token))
    return found
