"""Picks the part of a passage that answers a question, to show in the content's own words."""

from collections.abc import Mapping

from citewell.answer.markers import escape_markers
from citewell.ingest.markdown import Block, plain_text, split_blocks, split_sentences
from citewell.search import tokenizer

# Sentences are added around the best one until the quotation is about this long.
COMFORTABLE_LENGTH = 280


def quotation(content: str, term_weights: Mapping[str, float]) -> str:
    """A few sentences, or a whole list, table or code block with the line that introduces it."""

    def relevance(markdown: str) -> float:
        return sum(term_weights.get(term, 0) for term in set(tokenizer.terms(plain_text(markdown))))

    blocks = split_blocks(content)
    if not blocks:
        return content.strip()
    best = max(range(len(blocks)), key=lambda place: relevance(blocks[place].text))
    block, before, after = blocks[best], blocks[best - 1 : best], blocks[best + 1 : best + 2]
    if block.kind != "paragraph":
        return _joined(*filter(_introduces, before), block)

    sentences = split_sentences(block.text)
    start = max(range(len(sentences)), key=lambda place: relevance(sentences[place]))
    end = start + 1
    while end < len(sentences) and len("".join(sentences[start:end])) < COMFORTABLE_LENGTH:
        end += 1
    chosen = Block("paragraph", "".join(sentences[start:end]))
    return _joined(chosen, *(after if end == len(sentences) and _introduces(chosen) else []))


def with_marker(quote: str, number: int) -> str:
    """After a list, table or code block the marker needs a line of its own."""
    blocks = split_blocks(quote)
    gap = " " if blocks and blocks[-1].kind == "paragraph" else "\n\n"
    return f"{escape_markers(quote)}{gap}[{number}]"


def _introduces(block: Block) -> bool:
    return block.kind == "paragraph" and plain_text(block.text).rstrip().endswith((":", "："))


def _joined(*blocks: Block) -> str:
    return "\n\n".join(block.text.strip() for block in blocks)
