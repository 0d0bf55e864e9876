"""A question as the two searches take it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from citewell.answer.markers import without_markers
from citewell.answer.values import Question
from citewell.search import tokenizer
from citewell.store.tables import SearchIndex

# The last message of each side steers a follow-up. Gluing them onto the question ranks worse than
# ignoring them. The reply weighs more, because it names what the question before it left unsaid.
HISTORY_WEIGHTS = {"user": 0.15, "assistant": 0.35}
HISTORY_CHARACTERS = 400
MAX_LANGUAGES = 4

# Word search reads the rarest terms' chunks up to about this many, however large the project is.
POSTINGS_BUDGET = 4_000


@dataclass(frozen=True)
class Text:
    text: str
    weight: float
    terms: Sequence[str]  # In order, in the question's language.
    all_terms: Collection[str]  # Also as each of the content's languages stems them.


def texts_of(question: Question, index: SearchIndex) -> list[Text]:
    """The question, then whatever history steers it."""
    recent = {} if question.rewriting else {turn.role: turn.text for turn in question.history}
    weighted = [(question.query, 1.0)] + [
        (without_markers(text[:HISTORY_CHARACTERS]), HISTORY_WEIGHTS[role])
        for role, text in recent.items()
        if text[:HISTORY_CHARACTERS].strip()
    ]
    others = [
        language
        for language in list(index.languages)[:MAX_LANGUAGES]
        if language != question.language
    ]
    texts = []
    for text, weight in weighted:
        terms = tokenizer.terms(text, question.language)
        restemmed = [term for language in others for term in tokenizer.terms(text, language)]
        texts.append(Text(text, weight, terms, dict.fromkeys([*terms, *restemmed])))
    return texts


def rarest(terms: Collection[str], frequencies: Mapping[str, int]) -> dict[str, int]:
    chosen: dict[str, int] = {}
    postings = 0
    for term in sorted(filter(frequencies.__contains__, terms), key=frequencies.__getitem__):
        postings += frequencies[term]
        if chosen and postings > POSTINGS_BUDGET:
            break
        chosen[term] = frequencies[term]
    return chosen
