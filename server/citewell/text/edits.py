"""Finds what an edit has made of a passage."""

from collections.abc import Sequence
from difflib import SequenceMatcher

_MIN_SIMILARITY = 0.3  # Below it, a passage is another one and not an edit.


def edited_version(old: str, contents: Sequence[str]) -> str:
    """Returns the text that is most like the old one, or "" if none is much like it."""
    # Shingles keep this fast in a long document.
    shingles = _shingles(old)
    likeliest = max(contents, key=lambda content: len(shingles & _shingles(content)), default="")
    similarity = SequenceMatcher(None, old, likeliest, autojunk=False).ratio()
    return likeliest if similarity >= _MIN_SIMILARITY else ""


def _shingles(text: str) -> set[str]:
    return {text[start : start + 4] for start in range(len(text))}
