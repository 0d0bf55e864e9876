"""The part of a passage that the cross-encoder reads. Its time grows with every token."""

import re
from collections.abc import Mapping

from citewell.search import tokenizer

# In UTF-8 bytes, which follow tokens more closely than characters do across scripts.
EXCERPT_BYTES = 480

_PIECE = re.compile(r"(?s).{20,160}?(?:[.!?]\s|[。！？\n])|.{1,160}(?:\s|\Z)|.{1,60}")


def excerpt(search_text: str, language: str, term_weights: Mapping[str, float]) -> str:
    """The title line, then the run of sentences that holds most of the question."""
    title, _, body = search_text.partition("\n")
    if len(body.encode()) <= EXCERPT_BYTES:
        return search_text
    pieces = _PIECE.findall(body)
    sizes = [len(piece.encode()) for piece in pieces]
    found = [term_weights.keys() & tokenizer.terms(piece, language) for piece in pieces]
    # Repeats count for a little, so that the run sits where the terms are densest.
    density = [sum(term_weights[term] for term in sorted(terms)) for terms in found]
    best, best_worth = "", -1.0
    for start in range(len(pieces)):
        end = start + 1
        while end < len(pieces) and sum(sizes[start : end + 1]) <= EXCERPT_BYTES:
            end += 1
        held = sorted(set().union(*found[start:end]))
        worth = sum(term_weights[term] for term in held) + 0.1 * sum(density[start:end])
        if worth > best_worth:
            best, best_worth = "".join(pieces[start:end]), worth
    return f"{title}\n{best.strip()}"
