"""Text to search terms. Passages and questions go through the same function.

A term holds no space, no capital and no ASCII punctuation but `._-+#`.
"""

import unicodedata
from itertools import pairwise

import regex

from citewell.search import chinese
from citewell.search.stemming import stems, without_accents

MAX_TERM_LENGTH = 64

_CJK = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}ー]"
_SOUTHEAST_ASIAN = r"[[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]&&[\p{L}\p{M}]]"
# ASCII comes first because it is most of the text and far quicker to test.
_LETTERS = rf"[a-z0-9]++|(?=[^\x00-\x7f])[[\p{{L}}\p{{N}}]--{_CJK}--{_SOUTHEAST_ASIAN}]"
_WORD = rf"(?:(?:{_LETTERS})\p{{M}}*+)++"
_TOKEN = regex.compile(
    rf"({_WORD})((?:[._-]{_WORD})*+(?:\+\+|#(?![a-z0-9_]))?)|({_CJK}+)|({_SOUTHEAST_ASIAN}+)",
    regex.VERSION1,
)
_WORDS = regex.compile(r"[^._+#-]+")
_HAN = regex.compile(r"\p{Han}+")
_LETTER_WITH_MARKS = regex.compile(r"\P{M}\p{M}*")
# Soft hyphens, joiners and variation selectors; then the optional vowels of Hebrew and Arabic.
_UNWRITTEN = regex.compile(
    r"[[\p{Default_Ignorable_Code_Point}--\u200b][\p{Hebrew}&&\p{Mn}]\u0640\u064b-\u065f\u0670]",
    regex.VERSION1,
)


def terms(text: str, language: str = "en") -> list[str]:
    found: list[str] = []
    for word, continuation, cjk, southeast_asian in _TOKEN.findall(_normalised(text)):
        if continuation:
            found += _identifier_terms(word + continuation, language)
        elif word:
            found += stems(word[:MAX_TERM_LENGTH], language)
        elif cjk:
            found += _cjk_terms(cjk)
        else:
            letters = _LETTER_WITH_MARKS.findall(southeast_asian)
            found += _pairs(letters) or letters
    return [term[:MAX_TERM_LENGTH] for term in found]


def _normalised(text: str) -> str:
    if text.isascii():
        return text.lower()
    # Case folding leaves the dot of the Turkish capital as a mark of its own.
    return unicodedata.normalize("NFKC", _UNWRITTEN.sub("", text)).replace("İ", "i").casefold()


def _identifier_terms(identifier: str, language: str) -> list[str]:
    """`ERR-42` gives its parts and itself, so it is found by either and outranks `ERR-43`."""
    words = _WORDS.findall(identifier)
    parts = [stem for word in words for stem in stems(word[:MAX_TERM_LENGTH], language)]
    return [*parts, without_accents(identifier)]


def _cjk_terms(run: str) -> list[str]:
    characters = list(_HAN.sub(lambda han: chinese.simplified(han[0]), run))
    return _pairs(characters) or characters


def _pairs(characters: list[str]) -> list[str]:
    return [first + second for first, second in pairwise(characters)]
