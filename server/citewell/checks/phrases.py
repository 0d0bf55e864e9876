"""Chooses a check's expected phrases, and finds them in an answer as a reader would."""

import unicodedata

import regex

from citewell.answer.markers import without_markers
from citewell.answer.parts import parts_of
from citewell.text.markdown.plain import plain_text

MAX_PHRASES = 20
MAX_PHRASE_LENGTH = 500
_TYPOGRAPHY = str.maketrans("‘’“”‐‑–—", "''\"\"----")
# Where words are not set apart, or take endings freely, a phrase may begin and end anywhere.
_WORD = r"[[\p{L}\p{M}\p{N}]--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Thai}ー]]"
# "30" is not in "130", nor "5" in "5.99".
_EDGE = rf"(?!(?<={_WORD}){_WORD}|(?<=\d)[.,]\d|(?<=\d[.,])\d)"


def missing_from(answer: str, phrases: list[str]) -> list[str]:
    """Returns the phrases in neither the plain text nor the Markdown, with its code and URLs."""
    markdown = without_markers(answer)
    forms = folded(plain_text(markdown)), folded(markdown)
    return [phrase for phrase in phrases if not any(_holds(form, phrase) for form in forms)]


def _holds(text: str, phrase: str) -> bool:
    return bool(regex.search(_EDGE + regex.escape(folded(phrase)) + _EDGE, text, regex.VERSION1))


def folded(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).translate(_TYPOGRAPHY).casefold().split())


def sentences_of(markdown: str) -> list[str]:
    """Returns the sentences, list items, table rows and code blocks, as plain text."""
    return [part.text for part in parts_of(markdown) if not part.announces]


def opening_sentences(answer: str) -> list[str]:
    """Returns the phrases that a check expects of an approved answer, which is shown whole.

    Checking the citation is not enough, since the answer is cited whatever it says.
    """
    sentences = dict.fromkeys(sentences_of(answer))
    return [one for one in sentences if len(one) <= MAX_PHRASE_LENGTH][:MAX_PHRASES]
