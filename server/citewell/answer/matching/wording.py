"""Finds differences between two questions that change the answer but hardly move an embedding."""

from dataclasses import dataclass
from itertools import product

import regex

from citewell.text.lexicons.registry import lexicon_of
from citewell.text.numerals import NumberReadings, possible_numbers, stated_numbers
from citewell.text.polarity import split_clauses
from citewell.text.signature import signature
from citewell.text.tokenizer import terms

# The commonest English opposites. `QuestionMatcher` finds their synonyms through the embedder.
_OPPOSITES = """in/out up/down before/after within/after add/remove start/end open/close
send/receive import/export enable/disable increase/decrease minimum/maximum early/late
public/private with/without upload/download upgrade/downgrade"""
OPPOSITES = [pair.split("/") for pair in _OPPOSITES.split()]
# These two are too often mere prepositions to give the embedder a direction.
_EXCLUSIVE = [*OPPOSITES, ["on", "off"]]
_UNDOING = ("un", "de", "dis", "non")
# With no spaces to go by, a character stands in for a word.
_WORD = regex.compile(r"[\p{Han}\p{Hira}]|[\p{Kana}ー]+|[^\W\p{Han}\p{Hira}\p{Kana}]+[+#]*")
_NAME = regex.compile(r"(?<=[\w,] )\w*\p{Lu}[\w+#]*")
_WEEKDAY = regex.compile(r"\b(?:mon|tues|wednes|thurs|fri|satur|sun)day\b")
_SOURCE = frozenset({"from", "von", "vom", "desde", "从"})
_TARGET = frozenset({"to", "into", "nach", "zu", "hasta", "到"})
# What an English question asks for. The first that fits counts.
_ASKS = {
    "reason": regex.compile(r"\bwhy\b"),
    "time": regex.compile(
        r"^when\b|\bwhen (?:is|do|will|can)\b|\bwhat (?:time|day)|\bhow (?:long|soon|often)"
    ),
    "amount": regex.compile(r"\bhow (?:much|many|big)\b|\b(?:cost|price|fee)\b"),
    "person": regex.compile(r"^who\b"),
    "way": regex.compile(r"\bhow (?:do|can|to|should)\b|^where\b"),
}


@dataclass(frozen=True)
class Wording:
    key: str  # The question without its filler.
    words: list[str]
    content: dict[str, frozenset[str]]  # Each word that is not a stop word, with its terms.
    terms: frozenset[str]
    names: frozenset[str]
    numbers: set[NumberReadings]
    possible_numbers: set[str]
    asks: str | None
    is_negated: bool

    def own_words(self, other: "Wording") -> list[str]:
        return [word for word, forms in self.content.items() if not forms <= other.terms]


def read(question: str, language: str) -> Wording:
    key = signature(question, language, folds_plurals=True).lower()
    words = _WORD.findall(key)
    stop_words = lexicon_of(language).stop_words
    content = {word: frozenset(terms(word, language)) for word in words if word not in stop_words}
    return Wording(
        key=key,
        words=words,
        content=content,
        terms=frozenset().union(*content.values()),
        names=frozenset(map(str.lower, _NAME.findall(question) + _WEEKDAY.findall(key))),
        numbers=stated_numbers(question),
        possible_numbers=possible_numbers(question),
        asks=next((asks for asks, pattern in _ASKS.items() if pattern.search(key)), None),
        is_negated=any(clause.denied for clause in split_clauses(key, language, _WORD.findall)),
    )


def conflict(first: Wording, second: Wording) -> bool:
    """Tells whether the words alone rule out a match."""
    return (
        first.is_negated != second.is_negated
        or (_has_own_value(first, second) and _has_own_value(second, first))
        or _is_opposite(first, second)
        or _is_opposite(second, first)
        or _is_reversed(first, second)
        or _is_swapped(first, second)
    )


def _has_own_value(one: Wording, other: Wording) -> bool:
    return not one.names.isdisjoint(one.own_words(other)) or any(
        not readings & other.possible_numbers for readings in one.numbers
    )


def _is_opposite(one: Wording, other: Wording) -> bool:
    ours, theirs = one.terms.union(one.words), other.terms.union(other.words)
    own, others = ours - theirs, theirs - ours
    return any(word in own and opposite in others for word, opposite in _EXCLUSIVE) or any(
        prefix + word in others for prefix, word in product(_UNDOING, own) if len(word) > 3
    )


def _is_reversed(first: Wording, second: Wording) -> bool:
    """Tells whether one's source is the other's target: "from WordPress", "to WordPress"."""
    (sources, targets), (other_sources, other_targets) = _ends(first), _ends(second)
    return bool(sources & (other_targets - targets) or other_sources & (targets - other_targets))


def _ends(wording: Wording) -> tuple[set[str], set[str]]:
    sources: set[str] = set()
    targets: set[str] = set()
    side = None
    for word in wording.words:
        if word in _SOURCE or word in _TARGET:
            side = sources if word in _SOURCE else targets
        elif side is not None and word in wording.content:
            side |= wording.content[word]
            side = None
    return sources, targets


def _is_swapped(first: Wording, second: Wording) -> bool:
    """Tells whether two words trade places around "to": "PDF to Word", "Word to PDF"."""
    places = {word: place for place, word in enumerate(second.words)}
    shared = [word for word in dict.fromkeys(first.words) if word in places]
    shared = [word for word in shared if word in first.content or word in _TARGET]
    return any(
        middle in _TARGET and places[before] > places[middle] > places[after]
        for before, middle, after in zip(shared, shared[1:], shared[2:], strict=False)
    )
