"""Writes chosen parts as Markdown."""

from collections.abc import Sequence
from itertools import groupby

from citewell.answer.markers import escape_markers
from citewell.answer.parts import TextPart
from citewell.answer.passages import Passage
from citewell.text.markdown.blocks import split_blocks
from citewell.text.markdown.writing import escape_inline

_HEADINGS_SHOWN = 2
_MARKUP = frozenset("*_\n")


def as_markdown(parts: Sequence[TextPart], marked: TextPart | None = None) -> str:
    """Joins the parts, giving rows their header. `marked` is bolded unless it has emphasis."""
    pieces = []
    for _, group in groupby(parts, lambda part: part.block):
        members = list(group)
        texts = [_bold(part.markdown) if part is marked else part.markdown for part in members]
        if members[0].is_prose:
            pieces.append("".join(texts).strip())
        else:
            pieces.append("\n".join(filter(None, [members[0].header, *texts])))
    return "\n\n".join(pieces)


def heading_of(passage: Passage) -> str:
    """Returns the nearest headings below the title, or else the title."""
    below = [one for one in passage.headings if one.casefold() != passage.title.casefold()]
    return " › ".join(below[-_HEADINGS_SHOWN:]) or passage.title


def question_label(question: str) -> str:
    """Names one of a message's questions, above the reply to it."""
    return f"**{escape_inline(' '.join(question.split()))}**"


def under_heading(heading: str, quote: str, number: int) -> str:
    """Formats one quoted passage with its heading and its citation marker."""
    blocks = split_blocks(quote)
    # After a list, table or code block the marker needs a line of its own.
    gap = " " if blocks and blocks[-1].kind == "paragraph" else "\n\n"
    head = f"**{escape_inline(heading)}**\n\n" if heading else ""
    return f"{head}{escape_markers(quote)}{gap}[{number}]"


def _bold(sentence: str) -> str:
    words = sentence.rstrip()
    flat = words.replace("\n", " ")
    return f"**{flat}**{sentence[len(words) :] or ' '}" if _MARKUP.isdisjoint(flat) else sentence
