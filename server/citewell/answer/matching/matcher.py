"""Decides whether two questions ask the same thing, so that one short answer would satisfy both.

Similarity alone cannot tell: "ship to Canada" is nearer to "ship to Mexico" than to most of its
paraphrases. So it only picks the candidates. Word rules reject some, and a logistic model screens
the rest. In English, an inference model then reads the likeliest two, to see whether each question
implies the other. It takes most of the time, and most questions never reach it.
"""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import regex

from citewell.answer.matching import features
from citewell.answer.matching.features import Features, chance_of
from citewell.answer.matching.tidying import Tidier
from citewell.answer.matching.wording import OPPOSITES, Wording, conflict, read
from citewell.errors import ModelUnavailableError
from citewell.models.base import Embedder, Endpoint, Vectors
from citewell.models.defaults import ENGLISH, INFERENCE, PARAPHRASES
from citewell.models.library import ModelLibrary
from citewell.models.vectors import unit_rows
from citewell.settings import Provider
from citewell.text.languages import detect

# The chance that a match needs. A wrong one gives a visitor another question's answer, hides a
# gap, or only costs the owner a click.
ANSWERING_CHANCE, GROUPING_CHANCE, SUGGESTING_CHANCE = 0.6, 0.5, 0.2
# The log-odds that a match loses for each unit of similarity to another answer, past the harmless.
_RIVAL_WEIGHT, _HARMLESS_RIVAL_SIMILARITY = 4, 0.35

_CANDIDATES, _INFERRED_CANDIDATES = 5, 2
# The inference model seldom lifts a pair that screening gives a lower chance.
_MIN_SCREENED_CHANCE = 0.15
_SURE_CHANCE = 0.9
_MIN_SIMILARITY, _MULTILINGUAL_MIN_SIMILARITY = 0.25, 0.65
# Longer questions hold several things, and match only when repeated. Both limits bound the time.
_MAX_LENGTH = 400
_MAX_OWN_WORDS = 16
_NOT_LATIN = regex.compile(r"[^\p{Latin}\p{Common}\p{Inherited}]")


class Match(NamedTuple):
    place: int  # In the questions that it was compared with.
    chance: float


class QuestionMatcher:
    """Matches questions by meaning. It costs nothing to make, and its models load on first use.

    By default it serves a waiting visitor: its models do not queue behind indexing, and it does
    without the inference model if that is missing. `for_grouping` is for background jobs. It gives
    way to visitors, needs every model, and has a lower bar. Pass `library.prepared_only()` wherever
    a visitor can start the work.
    """

    def __init__(
        self, library: ModelLibrary, multilingual: bool, *, for_grouping: bool = False
    ) -> None:
        self.model: str = PARAPHRASES if multilingual else ENGLISH.embedder
        self._library = library
        self.is_multilingual = multilingual
        self._for_grouping = for_grouping

    def embed(self, questions: Sequence[str]) -> Vectors:
        return self.embed_as_typed(list(map(self._tidy, questions)))

    def closest(
        self,
        question: str,
        vector: Vectors,
        others: Sequence[str],
        vectors: Vectors,
        answer_of: Callable[[str], object] | None = None,
    ) -> int | None:
        """Returns the index in `others` of a question that asks the same thing, if any does.

        `answer_of` tells which of them share an answer. A match must then be surer if the question
        is also near another answer's wording, as one that only shares the site's words is.
        """
        least = GROUPING_CHANCE if self._for_grouping else ANSWERING_CHANCE
        match = self.best(question, vector, others, vectors, least)
        if match is None or answer_of is None or question in others:
            return match.place if match else None
        similarities, answer = _similarities(vectors, vector), answer_of(others[match.place])
        near = (place for place in np.argsort(-similarities) if answer_of(others[place]) != answer)
        rival = next((float(similarities[place]) for place in near), 0)
        doubt = math.exp(_RIVAL_WEIGHT * max(0, rival - _HARMLESS_RIVAL_SIMILARITY))
        is_sure = match.chance * (1 - least) >= doubt * least * (1 - match.chance)
        return match.place if is_sure else None

    def best(
        self, question: str, vector: Vectors, others: Sequence[str], vectors: Vectors, least: float
    ) -> Match | None:
        """Returns the likeliest match in `others`, if its chance is at least `least`."""
        if question in others:
            return Match(others.index(question), 1)
        if not others:
            return None
        vector = vector.ravel()
        stage: features.Stage = "multilingual" if self.is_multilingual else "screening"
        evidence = {}
        for place in map(int, np.argsort(-_similarities(vectors, vector))[:_CANDIDATES]):
            if facts := self.evidence(question, vector, others[place], vectors[place]):
                evidence[place] = facts
        matches = [Match(place, chance_of(facts, stage)) for place, facts in evidence.items()]
        matches.sort(key=lambda match: -match.chance)
        if not self.is_multilingual:
            matches = list(self._judged(question, others, matches, evidence))
        best = max(matches, key=lambda match: match.chance, default=None)
        return best if best and best.chance >= least else None

    def evidence(
        self, question: str, vector: Vectors, other: str, other_vector: Vectors
    ) -> Features | None:
        """Returns the features that need no inference model, or None if a match is ruled out."""
        pair = self.comparable(question, vector, other, other_vector)
        if pair is None or conflict(*pair):
            return None
        return self.pair_features(*pair, vector, other_vector)

    def comparable(
        self, question: str, vector: Vectors, other: str, other_vector: Vectors
    ) -> tuple[Wording, Wording] | None:
        """Reads both questions, unless they are too far apart or too long to be judged."""
        least = _MULTILINGUAL_MIN_SIMILARITY if self.is_multilingual else _MIN_SIMILARITY
        if vector @ other_vector < least or max(len(question), len(other)) > _MAX_LENGTH:
            return None
        language = detect(f"{question} {other}") if self.is_multilingual else "en"
        first, second = (read(self._tidy(one), language) for one in (question, other))
        return (first, second) if self._can_judge(first, second) else None

    def pair_features(
        self, first: Wording, second: Wording, vector: Vectors, other_vector: Vectors
    ) -> Features:
        own_words, embed = (first.own_words(second), second.own_words(first)), self.embed_as_typed
        return features.word_features(first, second) | features.vector_features(
            (vector, other_vector), own_words, embed, _opposites(embed)
        )

    def inferred(self, question: str, other: str) -> Features:
        """Returns the inference model's features of two English questions."""
        model, pair = self._library.classifier(INFERENCE), (self._tidy(question), self._tidy(other))
        rows = [
            model.logits(premise, [hypothesis], urgent=not self._for_grouping)
            for premise, hypothesis in (pair, pair[::-1])
        ]
        return features.inference_features(np.vstack(rows))

    def _judged(
        self,
        question: str,
        others: Sequence[str],
        screened: list[Match],
        evidence: Mapping[int, Features],
    ) -> Iterator[Match]:
        """Yields the likeliest matches as the inference model rates them, until one is sure."""
        for place, chance in screened[:_INFERRED_CANDIDATES]:
            if chance < _MIN_SCREENED_CHANCE:
                return
            try:
                facts = evidence[place] | self.inferred(question, others[place])
                match = Match(place, chance_of(facts, "english"))
            except ModelUnavailableError:
                if self._for_grouping:
                    raise
                match = Match(place, chance)
            yield match
            if match.chance >= (GROUPING_CHANCE if self._for_grouping else _SURE_CHANCE):
                return

    def _can_judge(self, first: Wording, second: Wording) -> bool:
        own_words = first.own_words(second) + second.own_words(first)
        # To the English model, most words in another script are one and the same unknown token.
        is_legible = self.is_multilingual or not any(map(_NOT_LATIN.search, own_words))
        has_terms = bool(first.terms and second.terms)
        return is_legible and has_terms and len(own_words) <= _MAX_OWN_WORDS

    def _tidy(self, question: str) -> str:
        if self.is_multilingual or len(question) > _MAX_LENGTH:
            return question
        return _tidier(self._embedder.count_tokens).tidy(question)

    @property
    def embed_as_typed(self) -> Callable[[Sequence[str]], Vectors]:
        # Neither model has a prompt, so the two differ only in their priority.
        embedder = self._embedder
        return embedder.embed_passages if self._for_grouping else embedder.embed_queries

    # Not cached: before Python 3.12, all instances would wait behind one that is loading.
    @property
    def _embedder(self) -> Embedder:
        return self._library.embedder(Endpoint(Provider.LOCAL), self.model)


def _similarities(vectors: Vectors, vector: Vectors) -> Vectors:
    # For a product this large BLAS starts threads, which then spin for longer than all the rest.
    similarities: Vectors = np.einsum("ij,j->i", vectors, vector.ravel())
    return similarities


@cache
def _tidier(count_tokens: Callable[[str], int]) -> Tidier:
    return Tidier(count_tokens)


@cache
def _opposites(embed: Callable[[Sequence[str]], Vectors]) -> Vectors:
    """Returns the direction between each pair of opposites."""
    return unit_rows([np.subtract(*embed(pair)) for pair in OPPOSITES])
