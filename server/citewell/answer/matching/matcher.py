"""Decides whether two questions ask the same thing, so that one short answer would satisfy both.

Similarity alone cannot tell: "ship to Canada" is nearer to "ship to Mexico" than to most of its
paraphrases. So word rules reject some pairs first. A logistic model, fitted by `bench/gaps.py`,
then weighs which words cause the distance and whether each question implies the other. A wrong
match hides a gap, while a miss only lists it twice.
"""

import math
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
import regex

from citewell.answer.matching.wording import OPPOSITES, Wording, conflict, read
from citewell.models.base import Classifier, Embedder, Endpoint, Vectors
from citewell.models.defaults import ENGLISH, INFERENCE, PARAPHRASES
from citewell.models.library import ModelLibrary
from citewell.models.vectors import unit_rows
from citewell.settings import Provider
from citewell.text.languages import detect


class PairFeatures(NamedTuple):
    """The features of one pair of questions. The model's weights use the same type."""

    closeness: float
    # How far a word that only one question has lies along the difference between the two.
    # Another subject pulls hard. A synonym does not, since the other question holds its meaning.
    pull: float
    opposition: float  # How far the difference runs between a pair of opposites.
    asks_otherwise: float  # "When" against "how much".
    shared_terms: float
    shared_words: float  # Closeness that comes from the same phrasing says little.
    # An inference model's log-probabilities, summed over both directions. Only in English.
    contradiction: float
    entailment: float
    constant: float = 1


WEIGHTS = PairFeatures(1.31, -3.89, -7.24, -2.25, -4.33, -6.28, -0.23, 0.23, 3.39)
# Fitted on English pairs too, with a stricter constant. Other languages are only lightly measured.
MULTILINGUAL_WEIGHTS = PairFeatures(1.23, -4.88, -3.18, -4.08, -0.62, -4.49, 0, 0, 0.69)

_CANDIDATES = 5
_CACHED_WORDS = 2048
# The model is fitted on related questions, and knows nothing of others.
_MIN_SIMILARITY, _MULTILINGUAL_MIN_SIMILARITY = 0.35, 0.65
_MAX_SIMILARITY = 0.98
# Longer questions hold several things, and match only when repeated. Both limits bound the time.
_MAX_LENGTH = 400
_MAX_OWN_WORDS = 12
_NOT_LATIN = regex.compile(r"[^\p{Latin}\p{Common}\p{Inherited}]")


class QuestionMatcher:
    """Matches questions by meaning. Its models load on first use."""

    def __init__(self, library: ModelLibrary, multilingual: bool) -> None:
        self.model: str = PARAPHRASES if multilingual else ENGLISH.embedder
        self._library = library
        self._multilingual = multilingual
        self._weights = MULTILINGUAL_WEIGHTS if multilingual else WEIGHTS
        # Embedding words takes most of the time, and the same ones keep coming.
        self._word_vector = lru_cache(_CACHED_WORDS)(lambda word: self.embed([word])[0])

    def embed(self, questions: Sequence[str]) -> Vectors:
        return self._embedder.embed_passages(questions)

    def closest(
        self, question: str, vector: Vectors, others: Sequence[str], vectors: Vectors
    ) -> int | None:
        """Returns the index in `others` of a question that asks the same thing, if any does."""
        if question in others:
            return others.index(question)
        if not others:
            return None
        similarities = vectors @ vector.ravel()
        best, best_odds = None, 0.0
        for index in map(int, np.argsort(-similarities)[:_CANDIDATES]):
            facts = self.evidence(question, vector.ravel(), others[index], vectors[index])
            if facts and (odds := float(np.dot(facts, self._weights))) > best_odds:
                best, best_odds = index, odds
        return best

    def evidence(
        self, question: str, vector: Vectors, other: str, other_vector: Vectors
    ) -> PairFeatures | None:
        """Returns the pair's features, or None if a match is ruled out."""
        similarity = float(vector @ other_vector)
        least = _MULTILINGUAL_MIN_SIMILARITY if self._multilingual else _MIN_SIMILARITY
        if similarity < least or max(len(question), len(other)) > _MAX_LENGTH:
            return None
        language = detect(f"{question} {other}") if self._multilingual else "en"
        first, second = read(question, language), read(other, language)
        own, others_own = first.own_words(second), second.own_words(first)
        if not self._can_judge(first, second, own + others_own) or conflict(first, second):
            return None
        difference = vector - other_vector
        contradiction, entailment = self._inferred(question, other)
        return PairFeatures(
            closeness=-math.log(1 - min(similarity, _MAX_SIMILARITY)),
            pull=self._pull(own, difference) + self._pull(others_own, -difference),
            opposition=float(np.abs(self._opposites @ difference).max()),
            asks_otherwise=bool(first.asks and second.asks and first.asks != second.asks),
            shared_terms=_share(set(first.terms), set(second.terms)),
            shared_words=_share(set(first.words), set(second.words)),
            contradiction=contradiction,
            entailment=entailment,
        )

    def _can_judge(self, first: Wording, second: Wording, own_words: list[str]) -> bool:
        # To the English model, most words in another script are one and the same unknown token.
        is_legible = self._multilingual or not any(map(_NOT_LATIN.search, own_words))
        has_terms = bool(first.terms and second.terms)
        return is_legible and has_terms and len(own_words) <= _MAX_OWN_WORDS

    def _inferred(self, question: str, other: str) -> tuple[float, float]:
        if self._multilingual:
            return 0, 0
        model = self._classifier
        logits = np.vstack([model.logits(question, [other]), model.logits(other, [question])])
        log_probabilities = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        contradiction, entailment, _ = log_probabilities.sum(axis=0).tolist()
        return contradiction, entailment

    def _pull(self, words: list[str], direction: Vectors) -> float:
        return max([0, *(float(self._word_vector(word) @ direction) for word in words)])

    # Not cached: before Python 3.12, all instances would wait behind one that is loading.
    @property
    def _embedder(self) -> Embedder:
        return self._library.embedder(Endpoint(Provider.LOCAL), self.model)

    @property
    def _classifier(self) -> Classifier:
        return self._library.classifier(INFERENCE)

    @cached_property
    def _opposites(self) -> Vectors:
        return unit_rows([np.subtract(*self.embed(pair)) for pair in OPPOSITES])


def _share(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second)
