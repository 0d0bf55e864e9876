"""Scores how well each part of a passage answers a question."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import pairwise

from citewell.answer.numerals import stated_numbers
from citewell.answer.quote.parts import Part, table_head
from citewell.ingest.markdown import Block
from citewell.search import tokenizer

# A term that the title or headings hold is the subject of every sentence below them.
CONTEXT_SHARE = 0.4
# What a part earns for a term that it lacks, but that its lead-in or the sentence before holds.
ANNOUNCED_SHARE = 0.9
NEARBY_SHARE = 0.3
NUMBER_BONUS = 0.5
# For two terms that follow each other as they do in the question.
PHRASE_BONUS = 0.3

_ASKS_FOR_NUMBER = re.compile(
    r"\bhow (?:many|much|long|often|old|far|big|large|soon|fast|quickly)\b"
    r"|(?:^|[.,!?] )(?:since |until |by )?when (?:is|are|was|were|do|does|did|will|can|should)\b"
    r"|\b(?:what|which) (?:year|date|day|time|age|percent\w*|version|century|decade)\b"
    r"|\bwhat\b.*\b(?:maximum|minimum|limit|number of|price|cost|size|deadline)\b"
    r"|\b(?:wie ?viel\w*|wie (?:lange?|oft|alt|groß|hoch)|wann|welchem jahr"
    r"|combien|quand|quelle année|cu[aá]nt[oa]s?|cuándo|qué año|quant[oaie]s?|quando"
    r"|hoeveel|hoe lang|wanneer|сколько|когда)\b"
    r"|多少|多久|多[长長大高远遠]|[几幾]|何[时時年日]|什[么麼][时時]|哪一?[年天]|いつ|いくら|いくつ|얼마|언제|몇",
    re.IGNORECASE,
)
_LEANS_BACK = re.compile(
    r"\W*(?:(?:[^\s,]+ ){0,4}[^\s,]+ ?, )?"
    r"(?:it|its|they|their|them|he|his|she|her|this|these|that|those|such|both"
    r"|the (?:latter|former)|however|but|otherwise|instead|therefore|thus|then|also"
    r"|for example|if so|if not|yes|no(?= ?[,.])"
    r"|er|dies\w{0,2}|dabei|dazu|daher|jedoch|ja|nein|elles?|ils|cela|ce(?:tte|s)?|oui"
    r"|est[oae]s?|ell[oa]s?|quest[oaie]|isso|deze|dit|он[аои]?|это)\b"
    r"|\W*(?:[他她它其这這该該此但]|因此|然而|[そこ][れの]|しかし)",
    re.IGNORECASE,
)


def leans_back(part: Part) -> bool:
    """Whether a sentence opens with a pronoun or a link to the one before it."""
    return part.is_prose and bool(_LEANS_BACK.match(part.text))


class Relevance:
    """`own` scores each part's own words. `scores` adds those that it is read with."""

    def __init__(
        self,
        blocks: Sequence[Block],
        parts: Sequence[Part],
        term_weights: Mapping[str, float],
        question: str,
        language: str,
        context: str,
    ) -> None:
        self._blocks = blocks
        self._parts = parts
        self._language = language
        self._wanted = set(term_weights)
        sequences = [tokenizer.terms(part.text, language) for part in parts]
        self._held = [self._wanted.intersection(terms) for terms in sequences]
        spread = Counter(term for terms in self._held for term in terms)
        known = self._matches(context)
        # Within a passage too, a term tells less the more parts hold it.
        self._weights = {
            term: weight * (CONTEXT_SHARE if term in known else 1) / max(spread[term], 1) ** 0.5
            for term, weight in term_weights.items()
        }
        phrases = set(pairwise(tokenizer.terms(question, language)))
        self.own = [
            self._weigh(held)
            + PHRASE_BONUS * self._weigh(held & set().union(*phrases.intersection(pairwise(terms))))
            for held, terms in zip(self._held, sequences, strict=True)
        ]
        self.scores = [self._score(place) for place in range(len(parts))]
        if _ASKS_FOR_NUMBER.search(question):
            self._prefer_numbers(question)

    def _matches(self, text: str) -> set[str]:
        return self._wanted.intersection(tokenizer.terms(text, self._language))

    def _weigh(self, terms: set[str]) -> float:
        # Sorted, so that rounding breaks ties alike in every process.
        return sum(self._weights[term] for term in sorted(terms))

    def _score(self, place: int) -> float:
        part, held = self._parts[place], self._held[place]
        announced = self._announced(place) - held
        nearby = self._held[place - 1] - held - announced if place and part.is_prose else set()
        nearby_share = NEARBY_SHARE * (2 if leans_back(part) else 1)
        return (
            self.own[place]
            + ANNOUNCED_SHARE * self._weigh(announced)
            + nearby_share * self._weigh(nearby)
        )

    def _announced(self, place: int) -> set[str]:
        """The terms of the table's header, and of the labels or lead-in just before."""
        part = self._parts[place]
        terms = self._matches(table_head(self._blocks[part.block])) if part.role == "row" else set()
        while not part.is_prose and place and self._parts[place - 1].block == part.block:
            place -= 1
        while place and self._parts[place - 1].announces:
            place -= 1
            terms |= self._held[place]
        return terms

    def _prefer_numbers(self, question: str) -> None:
        given = stated_numbers(question)
        # So that a number also decides between parts that match no term.
        floor = max(self.scores, default=0) / 10 or 1
        for place, part in enumerate(self._parts):
            if stated_numbers(part.text) - given:
                self.scores[place] += NUMBER_BONUS * (self.scores[place] + floor)
