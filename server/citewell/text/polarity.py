"""Finds a clause that denies what its source affirms, or affirms what its source denies."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from citewell.text.lexicons.registry import LEXICONS, in_any_language, lexicon_of

# Two clauses speak of the same thing when they share this much of the claim's words.
SAME_SUBJECT_SHARE = 0.6
_SCOPE_WORDS = 3

_BORDER = re.compile(
    rf"[;:()，；：]|,(?![0-9])|\s[-–—]+\s|\b(?:{in_any_language('conjunctions')})\b"
    r"|\b(?:and|or)(?= (?:\w+ )?(?:is|are|was|were|can|do|does|did|will|not)\b)",
    re.IGNORECASE,
)
_UNSPACED_NEGATION = in_any_language("unspaced_negations")
# A paraphrase may put one of these for a negation, so a clause with one may go either way.
_IMPLIED = re.compile(rf"\b(?:{in_any_language('implied_negations')})\b", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Clause:
    """A clause's words. `denied` are those under a negation, and `hints` those that imply one."""

    words: frozenset[str]
    denied: frozenset[str]
    hints: frozenset[str]


def negation_pattern(language: str) -> re.Pattern[str]:
    spaced = lexicon_of(language).negations or LEXICONS["en"].negations
    return re.compile(rf"\b(?:{spaced})\b|{_UNSPACED_NEGATION}", re.IGNORECASE)


def split_clauses(text: str, language: str, words_of: Callable[[str], list[str]]) -> list[Clause]:
    negation = negation_pattern(language)
    clauses = []
    for clause in _BORDER.split(text):
        before, *scopes = map(words_of, negation.split(clause))
        # With nothing after it, as in German or Japanese, a negation reaches back.
        denied = [
            word for scope in scopes for word in scope[:_SCOPE_WORDS] or before[-_SCOPE_WORDS:]
        ]
        if words := frozenset(before).union(*scopes):
            hints = frozenset(_IMPLIED.findall(clause.lower()))
            clauses.append(Clause(words, frozenset(denied), hints))
    return clauses


def is_flipped(claim: Clause, sources: Sequence[Clause]) -> bool:
    """Tells whether each of the most similar source clauses says the opposite of the claim."""

    def closeness(source: Clause) -> tuple[int, bool]:
        return len(claim.words & source.words), claim.words == source.words

    closest = max(map(closeness, sources), default=(0, False))
    if closest[0] < max(2, SAME_SUBJECT_SHARE * len(claim.words)):
        return False
    return all(
        _opposed(claim, source) or _opposed(source, claim)
        for source in sources
        if closeness(source) == closest
    )


def _opposed(denial: Clause, other: Clause) -> bool:
    return bool(denial.denied & other.words) and not (other.denied or other.hints - denial.hints)
