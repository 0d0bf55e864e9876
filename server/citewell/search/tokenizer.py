"""Text to search terms. Passages and questions go through the same function."""

import re
import threading
import unicodedata

import Stemmer

from citewell.search.stop_words import STOP_WORDS

MAX_TERM_LENGTH = 64

_UNSPACED = "\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"  # Kana, Han and Hangul.
_WORD = rf"[^\W_{_UNSPACED}]+"
_TOKEN = re.compile(rf"(?P<unspaced>[{_UNSPACED}]+)|{_WORD}(?:[._-]{_WORD})*(?:\+\+|#(?!\w))?")
_WORDS = re.compile(_WORD)

_per_thread = threading.local()  # A stemmer keeps state between calls.


def terms(text: str) -> list[str]:
    found: list[str] = []
    for token in _TOKEN.finditer(unicodedata.normalize("NFKC", text).casefold()):
        found += _character_pairs(token[0]) if token["unspaced"] else _word_terms(token[0])
    return [term[:MAX_TERM_LENGTH] for term in found]


def _character_pairs(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)] or [run]


def _word_terms(token: str) -> list[str]:
    """`ERR-42` gives its parts and itself, so it is found by either and outranks `ERR-43`."""
    words = _WORDS.findall(token)
    stems: list[str] = _stemmer().stemWords([word for word in words if word not in STOP_WORDS])
    return stems if words == [token] else [*stems, token]


def _stemmer() -> Stemmer.Stemmer:
    if not hasattr(_per_thread, "stemmer"):
        _per_thread.stemmer = Stemmer.Stemmer("english")
    return _per_thread.stemmer
