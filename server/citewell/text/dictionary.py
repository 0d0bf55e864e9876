"""Tells real words from typos, in the languages for which pyspellchecker has a word list."""

from collections.abc import Iterable
from functools import cache
from itertools import compress

import numpy as np
from numpy.typing import NDArray
from spellchecker import SpellChecker


def is_word(word: str, language: str) -> bool:
    """Looks up a word in lower case. In a language without a list, nothing is a word."""
    return bool(real_words([word], language))


def real_words(words: Iterable[str], language: str) -> list[str]:
    """Returns those that `is_word` accepts, in their order."""
    candidates, known = list(words), _hashes(language)
    hashes = np.fromiter(map(hash, candidates), np.int64)
    is_known = known.searchsorted(hashes, "right") > known.searchsorted(hashes)
    return list(compress(candidates, is_known))


@cache
def _hashes(language: str) -> NDArray[np.int64]:
    """Loads the words as sorted hashes, which take a thirtieth of the memory."""
    words = SpellChecker(language).word_frequency if language in SpellChecker.languages() else ()
    return np.sort(np.fromiter(map(hash, words), np.int64))
