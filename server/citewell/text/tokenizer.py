"""Turns text into search terms. Passages and questions go through the same function.

A term holds no space, no capital and no ASCII punctuation but `._-+#`.
"""

import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import regex

from citewell.text import chinese
from citewell.text.stemming import stems, without_accents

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
# Korean attaches particles to a noun, which may be a single syllable.
_WORD_OF_ONE_CHARACTER = regex.compile(r"\p{Han}|^\p{Hangul}")
_CHINESE_QUESTION_WORDS = regex.compile(
    "为什么|什么|怎么样?|怎样|如何|哪[里个些儿一]?|多少|谁|吗|呢"
)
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


def words(text: str) -> list[str]:
    """Returns the unstemmed words of the scripts that put spaces between them."""
    tokens = _TOKEN.findall(_normalised(text))
    found = (_WORDS.findall(word + continuation) for word, continuation, _, _ in tokens)
    return [word[:MAX_TERM_LENGTH] for parts in found for word in parts]


def is_identifier(term: str) -> bool:
    """Tells whether a term is the whole of something like `err-42`, rather than one word."""
    return not _WORDS.fullmatch(term)


def _normalised(text: str) -> str:
    if text.isascii():
        return text.lower()
    composed = unicodedata.normalize("NFKC", _UNWRITTEN.sub("", text))
    # Case folding alone leaves a stray dot from the Turkish İ, and turns Cherokee to capitals.
    return composed.replace("İ", "i").casefold().lower()


def _identifier_terms(identifier: str, language: str) -> list[str]:
    """Returns the parts and the whole, so that `ERR-42` is found by either and beats `ERR-43`."""
    words = _WORDS.findall(identifier)
    parts = [stem for word in words for stem in stems(word[:MAX_TERM_LENGTH], language)]
    return [*parts, without_accents(identifier)]


def _cjk_terms(run: str) -> list[str]:
    """Returns character bigrams in place of words, and each Han character, as many are words."""
    found: list[str] = []
    simplified = _HAN.sub(lambda han: chinese.simplified(han[0]), run)
    for piece in _CHINESE_QUESTION_WORDS.split(simplified):
        if len(piece) > 1:
            found += [*_pairs(piece), *_WORD_OF_ONE_CHARACTER.findall(piece)]
        elif piece:
            found.append(piece)
    return found


def _pairs(characters: Sequence[str]) -> list[str]:
    return [first + second for first, second in pairwise(characters)]
