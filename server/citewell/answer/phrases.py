"""What the assistant says when it is not answering from the content."""

import unicodedata
from functools import cache

import regex

from citewell.answer.phrasebook import PHRASEBOOK, Phrases
from citewell.search import chinese
from citewell.search.stemming import without_accents

_LONGEST_SMALL_TALK = 120
_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}]*")
_HAN = regex.compile(r"\p{Han}+")
_ARABIC_VOWELS = regex.compile("[\u064b-\u065f]")


def refusal(language: str, question: str) -> str:
    if language == "zh" and any(map(chinese.is_traditional, _HAN.findall(question))):
        language = "zh-Hant"
    return PHRASEBOOK.get(language, PHRASEBOOK["en"]).refusal


def small_talk_reply(message: str) -> str | None:
    """Only for a message that is nothing else: "Hi, what does Pro cost?" is a question."""
    if len(message) > _LONGEST_SMALL_TALK:
        return None
    plain = _ARABIC_VOWELS.sub("", unicodedata.normalize("NFKC", message)).casefold()
    words = without_accents(" ".join(_WORD.findall(plain))) + " "
    for phrases in PHRASEBOOK.values():
        if said := _small_talk_pattern(phrases).fullmatch(words):
            if said["farewell"]:
                return phrases.goodbye
            return phrases.welcome if said["thanks"] else phrases.hello
    return None


@cache
def _small_talk_pattern(heard: Phrases) -> regex.Pattern[str]:
    return regex.compile(
        f"(?:(?:{heard.greetings}|(?P<thanks>{heard.thanks})|(?P<farewell>{heard.farewells}))"
        # Chinese and Japanese put no space between phrases.
        r"(?: |(?<=[\p{Han}\p{Hiragana}])))+"
    )
