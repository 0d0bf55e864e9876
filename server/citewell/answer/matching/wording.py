"""Finds differences between two questions that change the answer but hardly move an embedding."""

from dataclasses import dataclass
from itertools import product

import regex

from citewell.text.lexicons.registry import LEXICONS, in_any_language, lexicon_of
from citewell.text.numerals import NumberReadings, possible_numbers, stated_numbers
from citewell.text.polarity import Clause, split_clauses
from citewell.text.signature import signature
from citewell.text.tokenizer import terms

_CONTRASTS = LEXICONS["en"].contrasts
# `QuestionMatcher` finds the synonyms of these through the embedder.
OPPOSITES = _CONTRASTS.opposites
_EXCLUSIVE = *OPPOSITES, *_CONTRASTS.particles
# With no spaces to go by, a character stands in for a word.
_WORD = regex.compile(r"[\p{Han}\p{Hira}]|[\p{Kana}ー]+|[^\W\p{Han}\p{Hira}\p{Kana}]+[+#]*")
_NAME = regex.compile(r"(?<=[\w,] )\w*\p{Lu}[\w+#]*")
_WEEKDAY = regex.compile(rf"\b(?:{_CONTRASTS.weekdays})\b")
_SOURCE = frozenset(in_any_language("source_words").split("|"))
_TARGET = frozenset(in_any_language("target_words").split("|"))
_ASKS = {asks: regex.compile(pattern) for asks, pattern in _CONTRASTS.asks.items()}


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
    clauses: list[Clause]

    @property
    def is_negated(self) -> bool:
        return any(clause.denied for clause in self.clauses)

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
        clauses=split_clauses(key, language, _WORD.findall),
    )


def conflict(first: Wording, second: Wording) -> bool:
    """Tells whether the words alone rule out a match."""
    return (
        _denies(first, second)
        or _denies(second, first)
        or (has_own_value(first, second) and has_own_value(second, first))
        or _only_adds_a_number(first, second)
        or _only_adds_a_number(second, first)
        or _is_opposite(first, second)
        or _is_opposite(second, first)
        or _is_reversed(first, second)
        or _is_swapped(first, second)
    )


def _denies(one: Wording, other: Wording) -> bool:
    """Tells whether one negates a word that the other affirms: "is included", "is not included".

    A negation alone is no conflict, since "I can't find my card" asks what "I lost my card" does.
    """
    if other.is_negated or _hints(other) - _hints(one):
        return False
    denied = {word for clause in one.clauses for word in clause.denied}
    own = set(one.own_words(other))
    return bool(denied) and (not own or bool(denied & one.content.keys() and not denied & own))


def _hints(wording: Wording) -> set[str]:
    return {hint for clause in wording.clauses for hint in clause.hints}


def has_own_value(one: Wording, other: Wording) -> bool:
    """Tells whether one has a name or a number that the other lacks."""
    return not one.names.isdisjoint(one.own_words(other)) or _has_own_number(one, other)


def _has_own_number(one: Wording, other: Wording) -> bool:
    return any(not readings & other.possible_numbers for readings in one.numbers)


def _only_adds_a_number(one: Wording, other: Wording) -> bool:
    """Tells "Can I cancel after 30 days?" from "Can I cancel?"."""
    return _has_own_number(one, other) and not other.own_words(one)


def _is_opposite(one: Wording, other: Wording) -> bool:
    ours, theirs = one.terms.union(one.words), other.terms.union(other.words)
    own, others = ours - theirs, theirs - ours
    return any(word in own and opposite in others for word, opposite in _EXCLUSIVE) or any(
        prefix + word in others
        for prefix, word in product(_CONTRASTS.undoing_prefixes, own)
        if len(word) > 3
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
