"""Rewrites a question as the models were trained to read one: spelled out, with no greeting."""

from collections.abc import Callable
from functools import lru_cache
from itertools import islice

import regex

from citewell.answer.retrieval.spelling import MAX_CORRECTED_WORDS, single_edits
from citewell.text.dictionary import is_word, real_words
from citewell.text.lexicons import en

_ENGLISH = en.LEXICON
_CACHED_WORDS = 2048
# A word with a capital may be a name. Parts of addresses and identifiers are left alone too.
_WORD = regex.compile(r"(?<![\w./@'-])[a-z]{1,24}(?![\w/@'-]|\.\w)")
_SHORTEST_TYPO = 5
_GREETING = regex.compile(rf"^(?:{_ENGLISH.greetings})[,.!] +(?=\w)", regex.IGNORECASE)
_THANKS = regex.compile(rf"(?<=[,.!?]) +(?:{_ENGLISH.thanks})[.!]*$", regex.IGNORECASE)


class Tidier:
    """Tidies English questions. `count_tokens` is the embedder's: a common word is one token."""

    def __init__(self, count_tokens: Callable[[str], int]) -> None:
        self._count_tokens = count_tokens
        self._correction = lru_cache(_CACHED_WORDS)(self._find_correction)

    def tidy(self, question: str) -> str:
        text = " ".join(question.replace("’", "'").split())
        text = _THANKS.sub("", _GREETING.sub("", text))
        text = _WORD.sub(lambda word: _ENGLISH.shorthand.get(word[0], word[0]), text)
        typos = islice(filter(self._is_unknown, _WORD.findall(text)), MAX_CORRECTED_WORDS)
        corrections = {typo: self._correction(typo) for typo in typos}
        return _WORD.sub(lambda word: corrections.get(word[0], word[0]), text)

    def _is_unknown(self, word: str) -> bool:
        return (
            len(word) >= _SHORTEST_TYPO and not is_word(word, "en") and self._count_tokens(word) > 1
        )

    def _find_correction(self, typo: str) -> str:
        """Returns a commoner word that is one slip away, or else the typo itself."""
        edits = [word for word in single_edits(typo) if _is_likely_slip(typo, word)]
        tokens = {word: self._count_tokens(word) for word in real_words(edits, "en")}
        commoner = [word for word, count in tokens.items() if count < self._count_tokens(typo)]
        return min(commoner, key=tokens.__getitem__, default=typo)


def _is_likely_slip(typo: str, word: str) -> bool:
    """Accepts swapped and dropped letters. Other edits turn jargon into words: linting, lifting."""
    return len(word) > len(typo) or sorted(word) == sorted(typo)
